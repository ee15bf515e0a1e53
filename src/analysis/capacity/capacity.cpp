#include "analysis/capacity/capacity.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <numeric>

#include "analysis/capacity/occupancy.h"
#include "base/error.h"
#include "query/group/periods.h"

namespace effarchive {
namespace {

using enum Occupancy::Amount;
constexpr std::size_t kResources = kHardwareResources.size();
constexpr std::array kResourceNames{"cores", "memory", "GPUs", "other"};

// One hour of a partition or of a cluster.
struct PoolHour {
  Occupancy occupancy;
  double counted = 0;                      // The part of the hour that counts.
  std::array<double, kResources> sizes{};  // NaN where unknown.

  PoolHour(const Occupancy& amounts, Window hour, std::span<const CapacitySpan> capacity, Window period)
      : occupancy(amounts) {
    const Window part = hour.Within(period);
    for (const CapacitySpan& span : SpansDuring(part.since, part.until, capacity)) {
      counted += static_cast<double>(part.Within({span.since, span.until}).Seconds()) / kHour;
      sizes = {OrNan(span.hardware.cpus), OrNan(span.hardware.mem_bytes, kGiB), OrNan(span.hardware.gpus)};
    }
    // At the period's ends, the amounts are of the part within it alone.
    occupancy = {};
    if (part.Seconds() > 0) occupancy.Add(amounts, kHour / static_cast<double>(part.Seconds()));
  }

  // How full a resource would be with one more job of those that wait. NaN if they want none of it.
  double PressureOn(std::size_t resource, const Occupancy& queue) const {
    const double wanted = queue.Of(resource, kWanted) / queue.values[Occupancy::kWaitingJobs];
    return wanted > 0 && sizes.at(resource) > 0 ? (occupancy.Of(resource, kAllocated) + wanted) / sizes.at(resource)
                                                : NAN;
  }
};

struct CapacitySums {
  Occupancy hours;  // Each amount times the hours.
  std::array<double, kResources> capacity{};
  double counted_hours = 0;
  std::int64_t last_hour = -1;
  // The hours that jobs waited, by what was exhausted; last, where nothing was.
  std::array<double, kResources + 1> waits{};
  std::array<double, kResources> judged_waits{}, wasted_waits{};

  void AddPool(const PoolHour& pool, std::int64_t hour) {
    for (std::size_t i = 0; i < kResources; ++i)
      capacity.at(i) += pool.counted * (i == 2 && std::isnan(pool.sizes[i]) ? 0 : pool.sizes.at(i));
    if (std::exchange(last_hour, hour) != hour) counted_hours += pool.counted;
  }

  // Partitions may share nodes, so a full cluster holds up each.
  void AddJobs(const PoolHour& own, const PoolHour& cluster) {
    constexpr double kExhausted = 0.95;
    hours.Add(own.occupancy, own.counted);
    const double waited = own.counted * own.occupancy.values[Occupancy::kWaitingJobs];
    if (waited <= 0 || std::isnan(own.sizes[0])) return;
    std::size_t cause = kResources;
    double most = kExhausted;
    const Occupancy* holders = nullptr;
    for (const PoolHour* pool : {&own, &cluster}) {
      for (std::size_t i = 0; i < kResources; ++i) {
        // Where jobs take memory in step with cores, it is the cores that count.
        if (const double pressure = pool->PressureOn(i, own.occupancy); pressure > most + (holders ? 0.02 : 0))
          std::tie(cause, most, holders) = std::tuple(i, pressure, &pool->occupancy);
      }
    }
    waits.at(cause) += waited;
    if (!holders || holders->values[Occupancy::kJudged] <= 0) return;
    judged_waits.at(cause) += waited;
    wasted_waits.at(cause) += waited * holders->values[Occupancy::kWasted] / holders->values[Occupancy::kJudged];
  }
};

Cell Finite(double value) { return std::isfinite(value) ? Cell(value) : Cell(); }

std::vector<Heading> CapacityHeadings() {
  using enum Unit;
  using enum Ideal;
  return {{"counted_hours", "Hours counted", kHours, kNone, 9},
          {"capacity_core_hours", "Capacity core-h", kHours, kNone, 7},
          {"core_hours", "Core-hours", kHours, kNone, 6},
          {"allocated", "Cores allocated", kPercent},
          {"cores_used", "Cores used", kPercent},
          {"memory_allocated", "Memory allocated", kPercent, kNone, 1},
          {"memory_used", "Memory used", kPercent, kNone, 4},
          {"gpus_allocated", "GPUs allocated", kPercent, kNone, 2},
          {"gpus_used", "GPUs used", kPercent, kNone, 5},
          {"waiting_jobs", "Jobs waiting", kNumber},
          {"waiting_cpus", "CPUs waiting", kNumber, kNone, 8},
          {"wait_hours", "Hours waited", kHours, kNone, 8},
          {"waited_for_cores", "For cores", kPercent, kNone, 9},
          {"waited_for_memory", "For memory", kPercent, kNone, 9},
          {"waited_for_gpus", "For GPUs", kPercent, kNone, 9},
          {"waited_for_other", "For other causes", kPercent, kNone, 9},
          {"bottleneck", "Waited for"},
          {"bottleneck_share", "Of the waits", kPercent, kNone, 3},
          {"bottleneck_waste", "Wasted then", kPercent}};
}

Row CapacityRow(Row row, const CapacitySums& sums) {
  const Occupancy& hours = sums.hours;
  row.insert(row.end(), {sums.counted_hours, Finite(sums.capacity[0]), hours.Of(0, kAllocated)});
  for (std::size_t i = 0; i < kResources; ++i) {
    const double allocated = 100 * hours.Of(i, kAllocated) / sums.capacity.at(i);
    row.insert(row.end(), {Finite(allocated),
                           Finite(allocated == 0 ? 0 : allocated * hours.Of(i, kUsed) / hours.Of(i, kMeasured))});
  }
  const double waited = hours.values[Occupancy::kWaitingJobs],
               placed = std::reduce(sums.waits.begin(), sums.waits.end());
  row.insert(row.end(),
             {Finite(waited / sums.counted_hours), Finite(hours.Of(0, kWanted) / sums.counted_hours), waited});
  for (const double part : sums.waits) row.push_back(Finite(100 * part / placed));
  const std::size_t cause = std::ranges::max_element(sums.waits) - sums.waits.begin();
  row.insert(row.end(),
             {placed > 0 ? kResourceNames.at(cause) : Cell(), Finite(100 * sums.waits.at(cause) / placed),
              cause < kResources ? Finite(100 * sums.wasted_waits.at(cause) / sums.judged_waits.at(cause)) : Cell()});
  return row;
}

class CapacityTable {
 public:
  explicit CapacityTable(GroupKeys keys) : keys_(std::move(keys)) {
    for (const GroupKey* key : keys_) {
      const std::string& name = key->heading().name;
      if (key->period || name == "cluster" || name == "partition" || name == "all") continue;
      throw Error(fmt::format("capacity cannot be divided by {}", name),
                  "its keys are cluster, partition, size, limit and those of time");
    }
  }

  // `cluster` has the size of the partitions that are chosen, and `whole` has all of them.
  void Add(std::int64_t hour, std::int64_t moment, Zone& zone, const PoolHour& cluster, const PoolHour& whole,
           std::span<const std::pair<const PartitionProfile*, PoolHour>> partitions) {
    Row cells;
    for (const GroupKey* key : keys_) cells.push_back(key->period ? key->period->LabelAt(moment, zone) : "all");
    const bool is_by_partition = std::ranges::count(keys_, &Job::partition, &GroupKey::text) > 0;
    for (const auto& [partition, pool] : partitions) {
      for (std::size_t i = 0; i < keys_.size(); ++i) {
        if (keys_[i]->text) cells[i] = ToCell(keys_[i]->text == &Job::cluster ? partition->cluster : partition->name);
      }
      if (is_by_partition && pool.counted == 0) continue;
      CapacitySums& sums = rows_[cells];
      if (is_by_partition || partition == partitions.front().first)
        sums.AddPool(is_by_partition ? pool : cluster, hour);
      sums.AddJobs(pool, whole);
      total_.AddJobs(pool, whole);
    }
    total_.AddPool(cluster, hour);
  }

  Table Finish() const {
    Table table;
    for (const GroupKey* key : keys_) table.headings.push_back(key->heading());
    std::ranges::copy(CapacityHeadings(), std::back_inserter(table.headings));
    for (const auto& [cells, sums] : rows_) table.rows.push_back(CapacityRow(cells, sums));
    std::ranges::stable_sort(table.rows, {}, [&](const Row& row) { return OrderByKeys(keys_, row); });
    Row label(keys_.size(), "");
    label.front() = "Total";
    if (rows_.size() > 1) table.total = CapacityRow(label, total_);
    return table;
  }

 private:
  GroupKeys keys_;
  std::map<Row, CapacitySums> rows_;
  CapacitySums total_;
};

class CapacityMeter {
 public:
  CapacityMeter(const AnalysedArchive& archive, const CapacityRequest& request)
      : request_(request),
        zone_(archive.archive.zone()),
        period_(archive.site().CountedPart(request.period)),
        origin_(period_.since - (zone_.ToWall(period_.since) % kHour + kHour) % kHour) {
    if (period_.Seconds() > 0) timelines_ = TraceOccupancy(archive, period_, origin_);
    for (const auto& [partition, timeline] : timelines_) {
      if (IsChosen(request.clusters, partition->cluster)) clusters_[partition->cluster].push_back(partition);
    }
  }

  void Fill(std::span<CapacityTable> tables) {
    for (std::int64_t hour = 0; !clusters_.empty() && origin_ + hour * kHour < period_.until; ++hour) {
      for (const auto& [name, partitions] : clusters_) AddHour(hour, partitions, tables);
    }
  }

 private:
  static bool IsChosen(const std::vector<std::string>& names, const std::string& name) {
    return names.empty() || std::ranges::count(names, name) > 0;
  }

  void AddHour(std::int64_t hour, std::span<const PartitionProfile* const> partitions,
               std::span<CapacityTable> tables) {
    const Window span{origin_ + hour * kHour, origin_ + (hour + 1) * kHour};
    std::vector<std::pair<const PartitionProfile*, PoolHour>> chosen;
    Occupancy all;
    for (const PartitionProfile* partition : partitions) {
      const Occupancy own = timelines_.at(partition).TakeHour();
      all.Add(own);
      const bool is_real = partition->jobs_seen > 0 || partition->cpus;
      if (is_real && IsChosen(request_.partitions, partition->name))
        chosen.emplace_back(partition, PoolHour(own, span, partition->capacity, period_));
    }
    const PoolHour whole(all, span, *partitions.front()->capacity_of_cluster, period_);
    if (whole.counted == 0 || chosen.empty()) return;
    PoolHour cluster = whole;
    for (std::size_t i = 0; i < kResources && !request_.partitions.empty(); ++i) {
      cluster.sizes.at(i) = 0;
      for (const auto& [partition, pool] : chosen)
        cluster.sizes.at(i) += pool.sizes.at(i) * pool.counted / whole.counted;
    }
    for (CapacityTable& table : tables)
      table.Add(hour, std::max(span.since, period_.since), zone_, cluster, whole, chosen);
  }

  const CapacityRequest& request_;
  Zone zone_;
  Window period_;
  std::int64_t origin_;
  OccupancyTimelines timelines_;
  std::map<std::string, std::vector<const PartitionProfile*>> clusters_;
};

}  // namespace

std::vector<Table> MeasureCapacity(const AnalysedArchive& archive, const CapacityRequest& request,
                                   std::span<const GroupKeys> groupings) {
  std::vector<CapacityTable> sums(groupings.begin(), groupings.end());
  CapacityMeter(archive, request).Fill(sums);
  std::vector<Table> tables(sums.size());
  std::ranges::transform(sums, tables.begin(), &CapacityTable::Finish);
  return tables;
}

}  // namespace effarchive
