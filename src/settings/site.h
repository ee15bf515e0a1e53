// What a site says about itself in its settings: see docs/waste.md.
#pragma once

#include <map>
#include <string>
#include <vector>

#include "model/partition.h"
#include "settings/settings_file.h"

namespace effarchive {

struct PartitionSettings {
  Number cpus, gpus;  // Of all its nodes.
  Number mem_per_cpu_bytes, threads_per_core;
  NodeLimits limits;
  Rates rates;
};

// Of a cluster's cores, or of a type of GPU.
struct WorthSettings {
  Real weight;  // What one counts for, in cores.
  Rates rates;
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
  std::map<std::string, WorthSettings, std::less<>> clusters, gpus;  // GPUs by `type` or `cluster/type`.
  // By user, and then by workload. `*` stands for all of a user's.
  std::map<std::string, std::map<std::string, Acceptance, std::less<>>, std::less<>> accepted;
  Real gib_per_core, cores_per_gpu;  // For partitions that nothing else describes.
  RankingSettings ranking;
  Rates rates;  // Of a partition without its own.
  std::string currency;
};

// Throws an Error for a setting that cannot be used.
SiteSettings SiteSettingsOf(const SettingsFile& file);

}  // namespace effarchive
