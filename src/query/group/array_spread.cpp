#include "query/group/array_spread.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "base/statistics.h"
#include "model/rules/task_set.h"

namespace effarchive {
namespace {

struct SpreadPoint {
  std::string_view name;
  double fraction;
  int drop_order;
};
constexpr auto kSpreadPoints =
    std::to_array<SpreadPoint>({{"min", 0, 4}, {"median", 0.5, 1}, {"p95", 0.95, 3}, {"max", 1, 2}});

}  // namespace

void ArraySpread::Add(const Job& task) {
  const std::optional<TaskSet> range = task.id.range ? TaskSet::Parse(task.id.range.view()) : std::nullopt;
  tasks_ += range ? range->size() : 1;
  failed_tasks_ += IsFailure(task.state);
  if (IsLive(task.state)) return;
  if (task.elapsed_s > 0 || (task.elapsed_s && task.start)) elapsed_s_.push_back(*task.elapsed_s);
  if (task.mem_peak_bytes) peak_bytes_.push_back(*task.mem_peak_bytes);
}

ArraySpread& ArraySpread::operator+=(const ArraySpread& other) {
  tasks_ += other.tasks_;
  failed_tasks_ += other.failed_tasks_;
  elapsed_s_.insert(elapsed_s_.end(), other.elapsed_s_.begin(), other.elapsed_s_.end());
  peak_bytes_.insert(peak_bytes_.end(), other.peak_bytes_.begin(), other.peak_bytes_.end());
  return *this;
}

FieldSet ArraySpread::Fields() { return {&Job::id, &Job::state, &Job::start, &Job::elapsed_s, &Job::mem_peak_bytes}; }

void ArraySpread::AppendHeadings(std::vector<Heading>& headings) {
  for (Heading& heading : headings) heading.drop_order += heading.drop_order > 0 ? 10 : 0;
  headings.push_back({"tasks", "Tasks", Unit::kCount});
  headings.push_back({"failed_tasks", "Failed", Unit::kCount});
  for (const auto& [name, fraction, drop_order] : kSpreadPoints) {
    headings.push_back(
        {fmt::format("elapsed_{}_s", name), fmt::format("Time {}", name), Unit::kSeconds, Ideal::kNone, drop_order});
  }
  for (const auto& [name, fraction, drop_order] : kSpreadPoints) {
    headings.push_back(
        {fmt::format("mem_peak_{}_bytes", name), fmt::format("Peak {}", name), Unit::kBytes, Ideal::kNone, drop_order});
  }
}

void ArraySpread::AppendCells(Row& row) {
  row.emplace_back(tasks_);
  row.emplace_back(failed_tasks_);
  for (std::vector<std::int64_t>* values : {&elapsed_s_, &peak_bytes_}) {
    std::ranges::sort(*values);
    for (const SpreadPoint& point : kSpreadPoints) row.push_back(ToCell(Quantile(*values, point.fraction)));
  }
}

}  // namespace effarchive
