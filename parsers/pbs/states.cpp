#include "parsers/pbs/states.h"

#include <algorithm>
#include <array>

#include "base/strings.h"

namespace effarchive {
namespace {

// A negative exit status is the node daemon's reason for ending a job. The dialects number them differently.
struct DaemonReason {
  std::int64_t exit_status;
  State in_pro, in_torque;
};

constexpr auto kDaemonReasons = [] {
  using enum State;
  return std::to_array<DaemonReason>({
      {-3, kRequeued, kRequeued},
      {-4, kNodeFail, kNodeFail},
      {-10, kFailed, kOutOfMemory},
      {-11, kRequeued, kTimeout},
      {-12, kRequeued, kTimeout},
      {-13, kFailed, kRequeued},
      {-14, kNodeFail, kFailed},
      {-15, kRequeued, kFailed},
      {-16, kRequeued, kFailed},
      {-18, kRequeued, kFailed},
      // Torque has none of these, so they hold even where nothing tells the dialect.
      {-20, kNodeFail, kNodeFail},
      {-26, kOutOfMemory, kOutOfMemory},
      {-27, kOutOfMemory, kOutOfMemory},
      {-28, kTimeout, kTimeout},
      {-29, kTimeout, kTimeout},
  });
}();

constexpr std::int64_t kProDeleted = 91, kProSucceeded = 92;  // Substates.
constexpr std::int64_t kLowestSignalStatus = 129, kKilledStatus = 256 + 9, kTerminatedStatus = 256 + 15;

State StateOfExitStatus(std::int64_t exit_status, bool is_pro) {
  if (exit_status == 0) return State::kCompleted;
  if (exit_status == kKilledStatus || exit_status == kTerminatedStatus) return State::kCancelled;
  const auto* reason = std::ranges::find(kDaemonReasons, exit_status, &DaemonReason::exit_status);
  if (reason == kDaemonReasons.end()) return State::kFailed;
  return is_pro ? reason->in_pro : reason->in_torque;
}

}  // namespace

std::optional<State> ParsePbsStateLetter(std::string_view letter) {
  if (letter.size() != 1) return std::nullopt;
  if (Contains("QHWT", letter)) return State::kPending;
  if (Contains("REB", letter)) return State::kRunning;
  if (Contains("SU", letter)) return State::kSuspended;
  if (Contains("FXC", letter)) return State::kUnknown;
  if (letter == "M") return State::kRevoked;  // Moved to another server, which accounts for it.
  return std::nullopt;
}

State JudgeEnding(const PbsEnding& ending) {
  // Older servers keep nothing of a finished array task but this.
  if (!ending.exit_status && ending.substate == kProSucceeded) return State::kCompleted;
  if (ending.never_started) return State::kCancelled;
  if (ending.exit_status >= kLowestSignalStatus && ending.reached_time_limit) return State::kTimeout;

  const State state = ending.exit_status ? StateOfExitStatus(*ending.exit_status, ending.is_pro) : State::kUnknown;
  const bool broke_limit = state == State::kTimeout || state == State::kOutOfMemory;
  return ending.substate == kProDeleted && !broke_limit ? State::kCancelled : state;
}

}  // namespace effarchive
