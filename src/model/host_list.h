#pragma once

#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/number.h"

namespace effarchive {

// Several times the nodes of the largest machine.
inline constexpr std::int64_t kMaxHostsInList = 1'000'000;

// How many hosts a list names, without making their names. Unknown if it is malformed, or they are past counting.
Number CountHosts(std::string_view list);

// The hosts of `n[01-03,07],gpu5` or of the product `r[1-2]n[1-4]`, in order.
// Nothing if the list is malformed or names more than kMaxHostsInList.
std::optional<std::vector<std::string>> ExpandHostList(std::string_view list);

// How many those are; 0 for nothing.
std::int64_t CountExpandableHosts(std::string_view list);
// The same hosts by their bare names, one at a time, so that the list is never held expanded.
void ForEachBareHost(std::string_view list, const std::function<void(std::string_view host)>& visit);

// The name by which sources are matched: in lower case and without its domain. An address stays whole.
std::string BareHost(std::string_view host);

}  // namespace effarchive
