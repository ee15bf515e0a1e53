#include "model/host_list.h"

#include <fmt/format.h>

#include "model/strings.h"

namespace effarchive {
namespace {

using HostNames = std::vector<std::string>;
constexpr std::size_t kMaxHostNameSize = 255;

// Each of `stems` followed by each number of `01-03,07`, padded as its range's first is.
std::optional<HostNames> AppendRanges(const HostNames& stems, std::string_view ranges, std::size_t room) {
  HostNames names;
  for (const std::string& stem : stems) {
    for (std::string_view range : SplitList(ranges)) {
      const std::size_t width = std::min(range.find('-'), range.size());
      const Number first = TakeDigits(range);
      const Number last = Consume(range, "-") ? TakeDigits(range) : first;
      if (!range.empty() || !first || last < first) return std::nullopt;
      if (static_cast<std::size_t>(*last - *first) >= room - names.size()) return std::nullopt;
      for (std::int64_t n = *first; n <= *last; ++n) names.push_back(fmt::format("{}{:0{}}", stem, n, width));
    }
  }
  return names.empty() ? std::nullopt : std::optional(std::move(names));
}

}  // namespace

std::optional<HostNames> ExpandHostList(std::string_view list) {
  HostNames hosts;
  while (!list.empty()) {
    std::optional<HostNames> names = HostNames(1);
    while (!list.empty() && !Consume(list, ",")) {
      if (Consume(list, "[")) {
        if (!Contains(list, "]")) return std::nullopt;
        names = AppendRanges(*names, TakeUntil(list, ']'), kMaxHostsInList - hosts.size());
        if (!names) return std::nullopt;
      }
      const std::string_view letters = list.substr(0, list.find_first_of(",["));
      if (names->front().size() + letters.size() > kMaxHostNameSize) return std::nullopt;
      for (std::string& name : *names) name += letters;
      list.remove_prefix(letters.size());
    }
    if (hosts.size() + names->size() > kMaxHostsInList) return std::nullopt;
    if (!names->front().empty()) std::ranges::move(*names, std::back_inserter(hosts));
  }
  return hosts;
}

std::string BareHost(std::string_view host) {
  const bool is_address = std::ranges::all_of(host, [](char c) { return IsDigit(c) || c == '.'; });
  return Lowercase(is_address ? host : TakeUntil(host, '.'));
}

}  // namespace effarchive
