#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>

#include "result/document.h"

namespace effarchive {

// From the best to the worst. A regression that is certain outranks a doubt elsewhere.
enum class Outcome : std::uint8_t { kPassed, kNotMeasured, kImproved, kNew, kCannotTell, kRegressed };

std::string_view OutcomeName(Outcome outcome);

// The answer to one question about one stage, or about the whole run.
struct Check {
  std::string stage;
  std::string subject;  // A metric, a rule as it was written, or kWholeStage.
  Outcome outcome = Outcome::kPassed;
  std::string detail;  // For people. It holds the figures below.

  Real baseline, value, limit;
  std::string worst_job;
  bool is_under_floor = false;       // It passed only because the change is smaller than the absolute floor.
  bool is_below_first_runs = false;  // By more than the tolerance.
};

inline constexpr std::string_view kWholeStage = "stage";  // The subject where a stage is new or missing.

Outcome WorstOutcome(std::span<const Check> checks);

// For programs: a row for each.
Table CheckTable(std::span<const Check> checks);
// For people: the outcome, a line for each check that is not a plain pass, and each stage's changes.
Document CheckPage(std::span<const Check> checks, std::string subtitle);

}  // namespace effarchive
