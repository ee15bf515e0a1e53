#include "analysis/capacity/occupancy.h"

#include <cmath>

#include "analysis/verdict/judge.h"
#include "model/totals.h"

namespace effarchive {
namespace {

constexpr double kPartsOfAmount = 1e6;

// What a job holds and uses at any moment of a run. One that was suspended is spread over all its time.
Occupancy OccupancyOfRun(const Job& job, const RunShare& run, double seconds) {
  using enum Occupancy::Amount;
  const std::array held{OrNan(run.core_s) / seconds, OrNan(job.mem_alloc_bytes, kGiB) * OrNan(run.elapsed_s) / seconds,
                        OrNan(run.gpu_s) / seconds};
  const std::array percents{CpuEfficiency(job), MemoryEfficiency(job), Divide(job.gpu_eff_milli, kMilli)};
  Occupancy amounts;
  for (std::size_t i = 0; i < held.size(); ++i) {
    amounts.values.at(Occupancy::PlaceOf(i, kAllocated)) = held.at(i);
    amounts.values.at(Occupancy::PlaceOf(i, kMeasured)) = percents.at(i) ? held.at(i) : 0;
    amounts.values.at(Occupancy::PlaceOf(i, kUsed)) = held.at(i) * percents.at(i).value_or(0) / 100;
  }
  const double core_hours = OrNan(HoursOf("core_ms", job));
  amounts.values[Occupancy::kJudged] = held[0] * OrNan(HoursOf("judged_held_ms", job)) / core_hours;
  amounts.values[Occupancy::kWasted] = held[0] * OrNan(HoursOf("wasted_ms", job)) / core_hours;
  return amounts;
}

Occupancy OccupancyOfWait(const Job& job) {
  Occupancy amounts;
  for (std::size_t i = 0; const double size : {OrNan(job.cpus), OrNan(job.mem_alloc_bytes, kGiB), OrNan(job.gpus)})
    amounts.values.at(Occupancy::PlaceOf(i++, Occupancy::kWanted)) = size;
  amounts.values[Occupancy::kWaitingJobs] = 1;
  return amounts;
}

}  // namespace

void OccupancyTimeline::Add(Window span, const Occupancy& amounts) {
  if (span.Seconds() == 0) return;
  Change rates{};
  for (std::size_t i = 0; i < rates.size(); ++i) {
    const double amount = amounts.values.at(i);
    rates.at(i) = amount > 0 && amount < 1e9 ? std::llrint(amount * kPartsOfAmount) : 0;
  }
  const std::lock_guard lock(mutex_);
  for (const auto& [moment, sign] : {std::pair(span.since - origin_, 1), {span.until - origin_, -1}}) {
    Change &this_hour = ChangeAt(moment / kHour), &next_hour = ChangeAt(moment / kHour + 1);
    for (std::size_t i = 0; i < rates.size(); ++i) {
      this_hour[i] += rates[i] * static_cast<std::uint64_t>(sign * (kHour - moment % kHour));
      next_hour[i] += rates[i] * static_cast<std::uint64_t>(sign * (moment % kHour));
    }
  }
}

Occupancy OccupancyTimeline::TakeHour() {
  const auto chunk = chunks_.find(next_hour_ / kHoursInChunk);
  Occupancy hour;
  for (std::size_t i = 0; i < level_.size(); ++i) {
    if (chunk != chunks_.end()) level_.at(i) += chunk->second.at(next_hour_ % kHoursInChunk).at(i);
    hour.values.at(i) = static_cast<double>(level_.at(i)) / (kPartsOfAmount * kHour);
  }
  ++next_hour_;
  return hour;
}

OccupancyTimelines TraceOccupancy(const AnalysedArchive& archive, Window period, std::int64_t origin) {
  constexpr MeasureSet kOfWaste = SetOf({"core_ms", "judged_held_ms", "wasted_ms"});
  OccupancyTimelines timelines;
  for (const PartitionProfile& partition : archive.site().partitions()) timelines.try_emplace(&partition, origin);
  const auto scan = [&](Window window, FieldSet fields,
                        const std::function<void(const Job&, OccupancyTimeline&)>& add) {
    Filter filter;
    filter.window = window;
    archive.source.Scan(filter, fields | &Job::profile | &Job::mem_alloc_bytes, [&] {
      return [&](std::span<const Job* const> jobs) {
        for (const Job* job : jobs) add(*job, timelines.at(job->profile));
      };
    });
  };
  scan(period, FieldsOf(kOfWaste) | accounting::kOfCpu | accounting::kOfMemory | &Job::gpu_eff_milli,
       [&](const Job& job, OccupancyTimeline& timeline) {
         for (const RunShare& run : RunsOf(job)) {
           if (run.start && run.end > run.start)
             timeline.Add(period.Within({*run.start, *run.end}), OccupancyOfRun(job, run, OrNan(run.end - run.start)));
         }
       });
  scan({.since = period.since}, {&Job::wait_s, &Job::cpus, &Job::gpus},
       [&](const Job& job, OccupancyTimeline& timeline) {
         if (job.start && job.wait_s > 0)
           timeline.Add(period.Within({*job.start - *job.wait_s, *job.start}), OccupancyOfWait(job));
       });
  return timelines;
}

}  // namespace effarchive
