// What a site says about itself in its settings: see docs/waste.md.
#pragma once

#include <map>
#include <string>
#include <vector>

#include "model/meter.h"
#include "model/partition.h"
#include "settings/settings_file.h"

namespace effarchive {

using DatedHardware = std::map<std::int64_t, Hardware>;  // By the wall time from which each holds.

struct PartitionSettings {
  Number cpus, gpus;  // Of all its nodes.
  Number mem_per_cpu_bytes, threads_per_core;
  NodeLimits limits;
  Rates rates;
  Meter meter;
  DatedHardware capacity;
};

// Of a cluster's cores, or of a type of GPU.
struct WorthSettings {
  Real weight;  // What one counts for, in cores.
  Rates rates;
};

struct ClusterSettings : WorthSettings {
  Meter meter;
  DatedHardware capacity;
};

struct Downtime {
  std::int64_t from, until;                       // On a wall clock.
  std::vector<std::string> clusters, partitions;  // Empty for all.
};

// A workload that the site has looked at, and does not hold against its user.
struct Acceptance {
  std::string reason;
  std::int64_t last_day = 0;  // On a wall clock.
};

// Who is ranked. The rest are listed after those who are, with the reason.
struct RankingSettings {
  std::vector<std::string> exempt_partitions{"debug", "interactive"};
  double min_core_hours = 100;
  // The largest user leaves the most idle even at 90%, so a small share is no reason to be ranked.
  double min_reclaimable_percent = 25;
};

struct SiteSettings {
  std::map<std::string, PartitionSettings, std::less<>> partitions;  // By `name` or `cluster/name`.
  std::map<std::string, std::string, std::less<>> department_of_account;
  std::map<std::string, ClusterSettings, std::less<>> clusters;
  std::map<std::string, WorthSettings, std::less<>> gpus;  // By `type` or `cluster/type`.
  // By user, and then by workload. `*` stands for all of a user's.
  std::map<std::string, std::map<std::string, Acceptance, std::less<>>, std::less<>> accepted;
  Real gib_per_core, cores_per_gpu;  // For partitions that nothing else describes.
  RankingSettings ranking;
  Rates rates;  // Of a partition without its own.
  std::string currency;
  Meter meter;
  std::vector<Downtime> downtimes;
};

// Throws an Error for a setting that cannot be used.
SiteSettings SiteSettingsOf(const SettingsFile& file);

}  // namespace effarchive
