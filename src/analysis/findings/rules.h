// The one table of findings. The column, the notes, the ranking, the settings and the help all come from it.
#pragma once

#include <array>
#include <bitset>
#include <cstdint>
#include <span>
#include <string>
#include <string_view>

#include "analysis/findings/evidence.h"
#include "analysis/findings/thresholds.h"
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

// Where a rule draws a line, unless the settings move it with `findings.RULE.NAME`.
struct Threshold {
  std::string_view name;  // `RULE.NAME` borrows that of another rule.
  Unit unit = Unit::kNumber;
  double usual = 0;
};

inline constexpr std::size_t kMostThresholds = 4;
using RuleLimits = std::array<double, kMostThresholds>;  // The values of one rule's thresholds.

struct RuleTest {
  std::array<Threshold, kMostThresholds> thresholds;  // Those that are not needed have no name.
  bool (*holds)(const Evidence& job, const RuleLimits& limits);
};

struct FindingRule {
  std::string_view id;
  std::string_view summary;
  RuleTest test;
  struct {
    CostKind kind;
    double (*hours)(const Evidence& job);
  } cost;
  std::string (*advice)(const Evidence& job);  // What was wrong, and the cure.
};

// A cause stands before its symptoms.
std::span<const FindingRule> FindingRules();
using RuleSet = std::bitset<32>;  // By their places there.
// Its place among them. An unknown id is an Error that suggests the nearest.
std::size_t FindFindingRule(std::string_view id);

}  // namespace effarchive
