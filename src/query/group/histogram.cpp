#include "query/group/histogram.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "base/error.h"

namespace effarchive {

Weight ParseWeight(std::string_view name) {
  const auto* found =
      std::ranges::find_if(kWeightNames, [&](std::string_view known) { return IsSameColumnName(known, name); });
  if (found == kWeightNames.end()) throw UnknownName("weight", name, kWeightNames);
  return static_cast<Weight>(found - kWeightNames.begin());
}

Heading HeadingOf(Weight weight) {
  if (weight == Weight::kJobs) return {"jobs", "Jobs", Unit::kCount};
  return FindJobColumn(kWeightNames.at(static_cast<std::size_t>(weight))).heading;
}

Real Histograms::AmountOf(const Histogram::Bar& bar) const {
  return weight == Weight::kJobs || bar.jobs == 0 ? static_cast<double>(bar.jobs)
         : bar.weight_ms                          ? *bar.weight_ms / (1000.0 * kHour)
                                                  : Real();
}

HistogramMaker::HistogramMaker(const JobSource& source, Window window, GroupKeys keys, const JobColumn& column,
                               Weight weight)
    : column_(column),
      key_count_(keys.size()),
      work_memory_(source.work_memory()),
      common_{column.heading, weight},
      slots_(column.heading.unit == Unit::kStamp ? std::vector<Bin>() : BinsFor(column.heading.unit, 0, HUGE_VAL)),
      values_(source,
              {.keys = std::move(keys),
               .window = window,
               .fields = column.needs | (weight == Weight::kGpuHours ? &Job::gpus : FieldSet()),
               .bytes_per_group = 400,
               .bytes_per_job = 16},
              {this, source.zone()}) {
  if (!column.IsNumeric()) {
    throw Error(fmt::format("{} is not a number, so it has no histogram", column.heading.name),
                "to count jobs by a text, use `effarchive report --by`");
  }
}

void HistogramMaker::Values::Add(std::span<const GroupMember> members) {
  constexpr std::size_t kAtOnce = 64;
  const bool is_by_gpus = maker->common_.weight == Weight::kGpuHours, is_by_days = maker->slots_.empty();
  std::array<const Job*, kAtOnce> jobs;
  std::array<double, kAtOnce> values;
  std::array<std::int64_t, kAtOnce> slots;
  for (std::size_t count = 0; !members.empty(); members = members.subspan(count)) {
    count = std::min(kAtOnce, members.size());
    std::ranges::transform(members.first(count), jobs.begin(), &GroupMember::job);
    maker->column_.read_numbers(std::span(jobs).first(count), values.data());
    for (std::size_t i = 0; i < count; ++i) slots[i] = maker->slot_finder_.Find(values[i]);
    for (std::size_t i = 0; i < count; ++i) {
      if (is_by_gpus && jobs[i]->gpus <= 0) continue;
      const Number weight_ms = is_by_gpus ? members[i].share.gpu_ms : members[i].share.core_ms;
      if (std::isnan(values[i])) {
        ++unknown_jobs;
        unknown_ms += weight_ms;
      } else if (is_by_days) {
        const std::int64_t wall = zone.ToWall(static_cast<std::int64_t>(values[i]));
        known.Add(wall / kDay, static_cast<double>(wall), weight_ms);
      } else {
        known.Add(slots[i], values[i], weight_ms);
      }
    }
  }
}

void HistogramMaker::Values::operator+=(Values&& other) {
  known.Take(std::move(other.known));
  unknown_jobs += other.unknown_jobs;
  unknown_ms += other.unknown_ms;
}

// The key, the median and p95, the unknown's jobs and weight, and then each slot's number, jobs and weight.
Row HistogramMaker::RowOf(Row key, const Values& values) const {
  Row row = std::move(key);
  const bool is_weighted = common_.weight != Weight::kJobs;
  for (const double fraction : {0.5, 0.95}) {
    row.push_back(ToCell(is_weighted || column_.heading.unit == Unit::kCode
                             ? values.known.FirstValueAt(fraction, is_weighted)
                             : values.known.QuantileOfJobs(fraction)));
  }
  row.insert(row.end(), {values.unknown_jobs, ToCell(values.unknown_ms.In(1))});
  for (const auto& [number, slot] : values.known.Slots())
    row.insert(row.end(), {number, slot->jobs, ToCell(slot->weight_ms.In(1))});
  return row;
}

const Histograms& HistogramMaker::Finish(std::size_t top) {
  SortedRows& rows = rows_.emplace(top, work_memory_);
  std::mutex mutex;
  values_.ForEach([&](GroupId&& id, Values&& values) {
    const auto slots = values.known.Slots();
    if (slots.empty() && values.unknown_jobs == 0) return;
    Sum whole = common_.weight == Weight::kJobs ? Sum(values.unknown_jobs) : values.unknown_ms + Number(0);
    for (const auto& [number, slot] : slots)
      whole += common_.weight == Weight::kJobs ? Sum(slot->jobs) : slot->weight_ms;
    rows.Add(SortKey().Add(ToCell(whole.In(1)), /*descends=*/true).AddNames(id.cells),
             [&] { return RowOf(id.cells, values); });
    const bool needs_ends = slots_.empty() && !slots.empty();
    const Real first = needs_ends ? values.known.QuantileOfJobs(0) : Real(),
               last = needs_ends ? values.known.QuantileOfJobs(1) : Real();

    const std::lock_guard lock(mutex);
    ++common_.groups;
    for (const auto& [number, slot] : slots) bin_of_slot_.try_emplace(number);
    lowest_ = std::min(lowest_, first.value_or(lowest_));
    highest_ = std::max(highest_, last.value_or(highest_));
  });
  ChooseBins();
  return common_;
}

void HistogramMaker::ChooseBins() {
  const Unit unit = column_.heading.unit;
  std::vector<Bin>& bins = common_.bins;
  // A percentage keeps all its tens, so that its histograms all look alike.
  if (unit == Unit::kPercent) bins = slots_;
  if (bin_of_slot_.empty()) return;
  const std::int64_t first = unit == Unit::kPercent ? 0 : bin_of_slot_.begin()->first;
  if (unit == Unit::kStamp) {
    bins = BinsFor(unit, lowest_, highest_);
    const BinFinder finder(bins);
    for (auto& [day, bin] : bin_of_slot_) bin = finder.Find(static_cast<double>(day * kDay));
  } else if (unit == Unit::kCode) {
    for (auto& [slot, bin] : bin_of_slot_) {
      bin = bins.size();
      bins.push_back(slots_[slot]);
    }
  } else {
    if (bins.empty()) bins.assign(slots_.begin() + first, slots_.begin() + bin_of_slot_.rbegin()->first + 1);
    for (auto& [slot, bin] : bin_of_slot_) bin = slot - first;
  }
}

void HistogramMaker::Drain(const std::function<void(const Histogram&)>& take) {
  rows_.value().Drain([&](const Row& row) {
    auto cell = row.begin() + static_cast<std::ptrdiff_t>(key_count_);
    const auto add_bar = [&](Histogram::Bar& bar) {
      bar.jobs += std::get<std::int64_t>(*cell++);
      if (const Real weight_ms = AsReal(*cell++)) bar.weight_ms = bar.weight_ms.value_or(0) + *weight_ms;
    };
    Histogram histogram{{row.begin(), cell}, std::vector<Histogram::Bar>(common_.bins.size())};
    histogram.median = AsReal(*cell++);
    histogram.p95 = AsReal(*cell++);
    add_bar(histogram.unknown);
    while (cell != row.end()) add_bar(histogram.bars[bin_of_slot_.at(std::get<std::int64_t>(*cell++))]);
    take(histogram);
  });
}

}  // namespace effarchive
