#include "query/nodes/stays.h"

#include <algorithm>

#include "model/host_list.h"

namespace effarchive {
namespace {

// Calls `visit` for each span between two ends of stays, with the numbers of `own` and of `all` that are under way.
void SweepStays(std::span<const Window> own, std::span<const Window> all, const auto& visit) {
  struct Change {
    std::int64_t moment;
    int own, all;
  };
  std::vector<Change> changes;
  changes.reserve(2 * (own.size() + all.size()));
  for (const Window stay : own) changes.insert(changes.end(), {{stay.since, 1, 0}, {stay.until, -1, 0}});
  for (const Window stay : all) changes.insert(changes.end(), {{stay.since, 0, 1}, {stay.until, 0, -1}});
  std::ranges::sort(changes, {}, &Change::moment);

  Change now{};
  for (const Change& change : changes) {
    if (now.all > 0 && change.moment > now.moment) visit(Window{now.moment, change.moment}, now.own, now.all);
    now = {change.moment, now.own + change.own, now.all + change.all};
  }
}

}  // namespace

Window StayOf(const RunShare& run) {
  return run.start && run.end > run.start ? Window{*run.start, *run.end} : Window{0, 0};
}

std::vector<std::string> HostsOf(const RunShare& run) {
  std::vector<std::string> hosts;
  ForEachBareHost(run.node_list, [&](std::string_view host) { hosts.emplace_back(host); });
  return hosts;
}

std::vector<Window> SpansOfOneStay(std::span<const Window> stays) {
  std::vector<Window> spans;
  SweepStays({}, stays, [&](Window span, int, int under_way) {
    if (under_way == 1) spans.push_back(span);
  });
  return spans;
}

std::vector<Window> SpansOfOnly(std::span<const Window> own, std::span<const Window> all) {
  std::vector<Window> spans;
  SweepStays(own, all, [&](Window span, int own_under_way, int under_way) {
    if (own_under_way != under_way) return;
    if (!spans.empty() && spans.back().until == span.since) {
      spans.back().until = span.until;
    } else {
      spans.push_back(span);
    }
  });
  return spans;
}

std::int64_t SecondsOf(std::span<const Window> spans) {
  std::int64_t seconds = 0;
  for (const Window span : spans) seconds += span.Seconds();
  return seconds;
}

}  // namespace effarchive
