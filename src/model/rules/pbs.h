// Where PBS's records need rules of their own. PBS keeps a job's submit time when it starts the job again, so runs
// are told apart by their start, and its accounting log tells of one run in several lines.
#pragma once

#include <deque>
#include <optional>
#include <span>

#include "model/rules/fit.h"
#include "model/rules/runs.h"

namespace effarchive {

// A job that waits to run again can be deleted long after its last run.
inline constexpr std::int64_t kLongestPbsWait = 60 * kDay;

constexpr bool IsPbs(const Record& record) { return Describe(record.source).scheduler == Scheduler::kPbs; }

// PBS can show that a job has ended without saying how, and then its state is unknown.
constexpr bool IsFinishedInPbs(const Record& record) {
  return IsPbs(record) && !IsLive(record.state) && Describe(record.source).trust != Trust::kHint;
}

// Nothing where the rules of every scheduler apply.
std::optional<Fit> PbsFit(const Record& allocation, const Record& run);

// The GPUs that Torque's exec_gpus names among a record's notes, as node usage without figures; empty if it names none.
Text GpusGivenByTorque(Text notes, TextPool& texts);

// Reads each of one id's runs, which are in order of time, in the light of the others. Moves those that count to the
// front, and says how many they are. Records that it has to change are copied to `storage`.
std::size_t SettlePbsRuns(std::span<Run> runs, std::deque<Record>& storage);

}  // namespace effarchive
