#include "analysis/verdict/partition_survey.h"

#include <algorithm>

namespace effarchive {

Number WeightedMedian::Get() const {
  __int128 all = 0, below = 0;
  for (const auto& [value, weight] : weights_) all += weight;
  for (const auto& [value, weight] : weights_) {
    below += weight;
    if (2 * below >= all) return value;
  }
  return {};
}

void PartitionSurvey::Add(const Job& job, const Share& /*share*/) {
  days.Add(job);
  // A job that waits or runs may have the times that the scheduler expects, and a wrong clock gives any.
  const Number ran_until = job.state == State::kPending ? Number() : job.start + job.elapsed_s.Or(0);
  for (const Number moment : {job.submit, IsLive(job.state) ? ran_until : job.end.Or(ran_until)}) {
    if (moment <= now) last_moment = std::max(last_moment, moment);
  }
  if (job.elapsed_s <= 0) return;

  // Only what ran within the month, which is all that a dump at its end can have.
  const std::size_t month = calendar->Of(job);
  const Number seconds = MinKnown(job.elapsed_s, calendar->EndOf(month) - job.start);
  Month& of_month = months[month];
  of_month.mebibytes_per_cpu.Add(job.mem_alloc_bytes / job.cpus / kMiB, seconds * job.cpus);
  if (job.gpus > 0) of_month.milli_cpus_per_gpu.Add(job.cpus * kMilli / job.gpus, seconds * job.gpus);

  const auto per_node = [&](Number amount) { return job.nodes > 1 ? amount / job.nodes : amount; };
  const NodeLimits had{per_node(job.cpus), per_node(job.mem_alloc_bytes), per_node(job.gpus), job.time_limit_s};
  for (const auto limit : kNodeLimits) most.*limit = std::max(most.*limit, had.*limit);
  fewest_cpus = MinKnown(fewest_cpus, had.cpus);
  ++jobs;
}

void PartitionSurvey::operator+=(const PartitionSurvey& other) {
  for (const auto& [month, theirs] : other.months) {
    months[month].mebibytes_per_cpu += theirs.mebibytes_per_cpu;
    months[month].milli_cpus_per_gpu += theirs.milli_cpus_per_gpu;
  }
  for (const auto limit : kNodeLimits) most.*limit = std::max(most.*limit, other.most.*limit);
  fewest_cpus = MinKnown(fewest_cpus, other.fewest_cpus);
  last_moment = std::max(last_moment, other.last_moment);
  jobs += other.jobs;
  days += other.days;
}

}  // namespace effarchive
