#include "model/rules/run_calendar.h"

#include <algorithm>

namespace effarchive {
namespace {

// A damaged record's stamps may be in any order.
std::pair<Number, Number> KnownMomentsOf(const Record& record, Number over_by = {}) {
  Number first, last;
  for (const Number moment : {record.submit, record.start, record.end, over_by, record.start + record.elapsed_s,
                              record.end - record.elapsed_s}) {
    first = MinKnown(first, moment);
    last = std::max(last, moment);
  }
  return {first, last};
}

bool HasKnownBeginning(const Record& record) { return record.start || (record.submit && record.end); }

}  // namespace

void RunCalendar::Add(std::size_t run, const Record& record, Number over_by) {
  const auto [first, last] = KnownMomentsOf(record, over_by);
  const Number length_s = last - first;
  if (!length_s || !HasKnownBeginning(record)) {
    unbounded_.insert(run);
    return;
  }
  Shelf& shelf = !record.start ? without_start_ : record.end || over_by ? ended_ : without_end_;
  shelf.runs.emplace(first, last, run);
  shelf.longest_s = std::max(shelf.longest_s, length_s);
}

void RunCalendar::Shelf::Collect(Number from, Number until, std::vector<std::size_t>& found) const {
  for (auto entry = runs.lower_bound({from - longest_s, Number(), 0}); entry != runs.end(); ++entry) {
    const auto [first, last, run] = *entry;
    if (until && first > until) break;
    if (last >= from) found.push_back(run);
  }
}

std::vector<std::size_t> RunCalendar::Near(const Record& record, std::int64_t leeway_s) const {
  const auto [first, last] = KnownMomentsOf(record);
  const Number from = HasKnownBeginning(record) ? first - leeway_s : Number(), until = last + leeway_s;
  // Two runs that both have a start are compared by their stamps alone, and a step by its start. Else one that has no
  // end may go on for long.
  const bool is_started_run = record.start && !record.IsStep(), is_started_step = record.start && record.IsStep();
  std::vector<std::size_t> runs(unbounded_.begin(), unbounded_.end());
  ended_.Collect(from, record.end || record.start ? until : Number(), runs);
  without_end_.Collect(is_started_run ? from : Number(), record.end || record.start ? until : Number(), runs);
  without_start_.Collect(from, record.end || is_started_step ? until : Number(), runs);
  std::ranges::sort(runs);
  runs.erase(std::unique(runs.begin(), runs.end()), runs.end());
  return runs;
}

}  // namespace effarchive
