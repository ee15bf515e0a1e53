// What a site says about itself in its settings: see docs/fair-rankings.md.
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
  Rates rates;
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
  RankingSettings ranking;
  Rates rates;  // Of a partition without its own.
  std::string currency;
};

// Reads [partitions], [departments], [ranking] and [rates]. Throws an Error for a setting that cannot be used.
SiteSettings SiteSettingsOf(const SettingsFile& file);

}  // namespace effarchive
