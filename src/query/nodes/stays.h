// A stay is the time for which one run of a job held one node.
#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "query/filter/window.h"

namespace effarchive {

// Empty where the run's start or end is not known.
Window StayOf(const RunShare& run);
// Empty where its list of hosts is absent or cannot be read.
std::vector<std::string> HostsOf(const RunShare& run);

// The spans in which exactly one stay is under way, in order. None reaches over the start or the end of a stay.
std::vector<Window> SpansOfOneStay(std::span<const Window> stays);
// The spans in which some of `own`, and no other of `all`, are under way. `all` includes `own`.
std::vector<Window> SpansOfOnly(std::span<const Window> own, std::span<const Window> all);

std::int64_t SecondsOf(std::span<const Window> spans);

}  // namespace effarchive
