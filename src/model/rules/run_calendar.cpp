#include "model/rules/run_calendar.h"

#include <algorithm>

namespace effarchive {
namespace {

// Each is unknown if the record sets no bound on that side. A damaged record's stamps may be in any order.
std::pair<Number, Number> BoundsOf(const Record& record) {
  Number first, last;
  for (const Number moment :
       {record.submit, record.start, record.end, record.start + record.elapsed_s, record.end - record.elapsed_s}) {
    first = MinKnown(first, moment);
    last = std::max(last, moment);
  }
  return {record.start || (record.submit && record.end) ? first : Number(), record.end ? last : Number()};
}

}  // namespace

void RunCalendar::Add(std::size_t run, const Record& record) {
  const auto [first, last] = BoundsOf(record);
  if (const Number length_s = last - first) {
    bounded_.emplace(first, last, run);
    longest_s_ = std::max(longest_s_, length_s);
  } else {
    unbounded_.insert(run);
  }
}

std::vector<std::size_t> RunCalendar::Near(const Record& record, std::int64_t leeway_s) const {
  const auto [own_first, own_last] = BoundsOf(record);
  const Number from = own_first - leeway_s, until = own_last + leeway_s;
  std::vector<std::size_t> runs;
  for (auto entry = bounded_.lower_bound({from - longest_s_, Number(), 0}); entry != bounded_.end(); ++entry) {
    const auto [first, last, run] = *entry;
    if (until && first > until) break;
    if (last >= from) runs.push_back(run);
  }
  std::ranges::sort(runs);
  const auto first_unbounded = runs.insert(runs.end(), unbounded_.begin(), unbounded_.end());
  std::inplace_merge(runs.begin(), first_unbounded, runs.end());
  runs.erase(std::unique(runs.begin(), runs.end()), runs.end());
  return runs;
}

}  // namespace effarchive
