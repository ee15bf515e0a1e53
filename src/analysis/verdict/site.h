// What is known of each partition: from the settings, else from a listing of nodes, else estimated from its jobs.
#pragma once

#include <cstdint>
#include <map>
#include <span>
#include <unordered_map>
#include <vector>

#include "analysis/verdict/months.h"
#include "analysis/verdict/worth.h"
#include "settings/site.h"

namespace effarchive {

class Site {
 public:
  // Reads every job of the source, so that an estimate is the same whatever a report selects.
  Site(const JobSource& source, SiteSettings settings);

  const SiteSettings& settings() const { return settings_; }
  const Months& months() const { return months_; }
  // Each that has had a job, in order of cluster and name.
  std::span<const PartitionProfile> partitions() const { return partitions_; }
  // From the archive's first moment to just after its last; empty if no job is dated.
  Window span() const { return span_; }
  // Capacity is counted while there is an archive to count against, and never in the future.
  Window CountedPart(Window window) const;
  // For the jobs that started in the month which holds the moment.
  Worth WorthAt(const PartitionProfile& partition, std::int64_t moment) const;

  const PartitionProfile& PartitionOf(const Job& job) const;
  Worth WorthOf(const Job& job) const;
  Number GpuRateOf(const Job& job) const;
  // Null unless the site accepts the job's workload, and did so when it started.
  const Acceptance* AcceptanceOf(const Job& job) const;
  // RUNNING, though by its cluster's last moment its time limit had long passed. Either the scheduler's database lost
  // its end, or the dump that holds the end is missing.
  bool IsStuck(const Job& job) const;
  // What those five read.
  static constexpr FieldSet kFields =
      Months::kFields | FieldSet(&Job::cluster, &Job::partition, &Job::user, &Job::name, &Job::gpus, &Job::gpu_type,
                                 &Job::state, &Job::time_limit_s, &Job::runs);

 private:
  WorthSettings GpuSettingsOf(const Job& job) const;
  Worth WorthIn(const PartitionProfile& partition, std::size_t month) const;

  // Beside each profile.
  struct Estimates {
    struct Month {
      Real bytes_per_cpu, cpus_per_gpu;
    };
    std::map<std::size_t, Month> months;
    Number last_moment_of_cluster;
  };

  SiteSettings settings_;
  Months months_;
  std::vector<PartitionProfile> partitions_;
  std::vector<Estimates> estimates_;
  std::unordered_map<std::uint64_t, std::size_t> index_;
  PartitionProfile unknown_partition_;
  std::map<const Acceptance*, std::int64_t> accepted_until_;
  Window span_{0, 0};
};

// Fills Job::profile, is_stuck and gpu_hour_rate. `site` is called only by a scan that wants them.
Enricher SiteEnricher(std::function<const Site&()> site);

}  // namespace effarchive
