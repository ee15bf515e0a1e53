// The one table of findings. The column, the notes, the ranking, the settings and the help all come from it.
#pragma once

#include <array>
#include <bitset>
#include <cstdint>
#include <span>
#include <string>
#include <string_view>

#include "analysis/findings/thresholds.h"
#include "analysis/verdict/evidence.h"
#include "result/table.h"

namespace effarchive {

enum class FindingKind : std::uint8_t {
  // Causes of waste, by what they leave idle.
  kIdleJob,
  kIdleGpus,
  kIdleCores,
  kIdleMemory,
  kOtherWaste,

  kLoss,  // Work that was done, and thrown away.
  kRisk,  // Work that was nearly lost.
  kHint,  // It would start or end sooner another way.
};
constexpr bool IsWaste(FindingKind kind) { return kind <= FindingKind::kOtherWaste; }
// `waste`, `loss`, `risk` or `hint`.
std::string_view NameOf(FindingKind kind);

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

// For a request, `advise` gives the lines.
enum class Cure : std::uint8_t { kProgram, kRequest };
// A very short job has had too few samples.
enum class Shown : std::uint8_t { kBySamples, kAtOnce };

struct FindingRule {
  std::string_view id;
  std::string_view summary;  // In words that anyone knows.
  FindingKind kind;
  RuleTest test;
  // How large it is by its own measure, whatever it cost. Null where that is its cost.
  struct {
    std::string_view unit;
    double (*of)(const Evidence& job);
  } hours;
  std::string (*describe)(const Evidence& job);
  std::string_view cure;
  Cure cured_by = Cure::kProgram;
  Shown shown = Shown::kBySamples;

  std::string Advice(const Evidence& job) const { return describe(job).append(" ").append(cure); }
};

// A cause stands before its symptoms.
std::span<const FindingRule> FindingRules();
using RuleSet = std::bitset<32>;               // By their places there.
inline constexpr std::size_t kOtherRule = 23;  // The last: waste that no other explains.
// Its place among them. An unknown id is an Error that suggests the nearest.
std::size_t FindFindingRule(std::string_view id);
RuleSet FindFindingRules(std::string_view comma_separated);
RuleSet RulesOfKind(FindingKind kind);
// Separated by `;`.
std::string IdsOf(RuleSet rules);

}  // namespace effarchive
