// The one table of findings. The column, the notes, the ranking, the settings and the help all come from it.
#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "analysis/findings/evidence.h"
#include "result/table.h"

namespace effarchive {

// What a finding's hours are hours of.
enum class CostKind : std::uint8_t {
  kIdleCores,  // Several rules may explain the same idle cores. A ranking gives them to the first.
  kCores,
  kMemory,
  kGpus,
  kAtRisk,    // Core-hours that were not lost, this time.
  kReserved,  // Core-hours that the scheduler planned for, and the job never held.
};

std::string_view NameOfHours(CostKind kind);
// What a job's `hours` count for in a ranking.
double CostInCoreHours(CostKind kind, double hours, const Evidence& job, const Thresholds& thresholds);

struct ThresholdSetting {
  std::string_view name;
  Unit unit;
  double Thresholds::*value;
};

struct FindingRule {
  std::string_view id;
  std::string_view summary;
  std::vector<ThresholdSetting> settings;
  bool (*fires)(const Evidence& job, const Thresholds& limit);
  CostKind cost_kind;
  double (*hours)(const Evidence& job);
  std::string (*advice)(const Evidence& job);
};

// At most 32, with a cause before its symptoms.
std::span<const FindingRule> FindingRules();
// Its place among them. An unknown id is an Error that suggests the nearest.
std::size_t FindFindingRule(std::string_view id);

}  // namespace effarchive
