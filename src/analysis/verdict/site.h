// What is known of each partition: from the settings, else from a listing of nodes, else estimated from its jobs.
#pragma once

#include <cstdint>
#include <span>
#include <unordered_map>
#include <vector>

#include "query/scan/scan.h"
#include "settings/site.h"

namespace effarchive {

class Site {
 public:
  // Reads every job of the source, so that an estimate is the same whatever a report selects.
  Site(const JobSource& source, SiteSettings settings);

  const SiteSettings& settings() const { return settings_; }
  // Each that has had a job, in order of cluster and name.
  std::span<const PartitionProfile> partitions() const { return partitions_; }
  const PartitionProfile& PartitionOf(const Job& job) const {
    return partitions_[index_.at(KeyOf(job.cluster.hash(), job.partition.hash()))];
  }
  // From the archive's first moment to just after its last; empty if no job is dated.
  Window span() const { return span_; }

  // RUNNING, though by the archive's last moment its time limit had long passed. Either the scheduler's database lost
  // its end, or the dump that holds the end is missing.
  bool IsStuck(const Job& job) const;
  // What PartitionOf and IsStuck read.
  static FieldSet Fields() {
    return {&Job::cluster, &Job::partition, &Job::state, &Job::start, &Job::time_limit_s, &Job::runs};
  }

 private:
  static std::uint64_t KeyOf(std::uint64_t cluster_hash, std::uint64_t name_hash) {
    return 3 * cluster_hash + name_hash;
  }

  SiteSettings settings_;
  std::vector<PartitionProfile> partitions_;
  std::unordered_map<std::uint64_t, std::size_t> index_;
  Window span_{0, 0};
};

// Fills Job::department. `settings` must outlive it.
Enricher DepartmentEnricher(const SiteSettings& settings);

}  // namespace effarchive
