// What became of the workloads that letters spoke of.
#pragma once

#include <span>
#include <string>
#include <vector>

#include "analysis/analysed_archive.h"
#include "analysis/letters/log.h"

namespace effarchive {

struct FollowUp {
  enum class Outcome : std::uint8_t { kCured, kBetter, kSame, kStopped, kUnmeasured, kTooEarly };

  LoggedWorkload before;
  Window after;
  Outcome outcome = Outcome::kTooEarly;
  // Of the jobs that started in `after`.
  std::int64_t jobs = 0;
  Real held_hours, wasted_hours, explained_share;
  // What the work that they did would have wasted in the old way, less what it did waste.
  Real won_back_hours;
};

// Each letter is followed until the next about the same workload, within the filter's window.
std::vector<FollowUp> FollowUpLetters(const AnalysedArchive& archive, const Filter& filter,
                                      std::span<const LoggedWorkload> log);

Table FollowUpTable(std::span<const FollowUp> results, Zone zone);
// "Of 5 workloads, 1 is cured ..."
std::string SumUpFollowUps(std::span<const FollowUp> results);

}  // namespace effarchive
