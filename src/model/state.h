#pragma once

#include <cstdint>
#include <string_view>
#include <vector>

namespace effarchive {

// Slurm's states, used for every scheduler. The archive stores these numbers: append, never reorder.
enum class State : std::uint8_t {
  kUnknown,
  kPending,
  kRunning,
  kSuspended,
  kResizing,
  kRequeued,
  kPreempted,
  kNodeFail,
  kBootFail,
  kRevoked,
  kDeadline,
  kCancelled,
  kFailed,
  kTimeout,
  kOutOfMemory,
  kCompleted,
  kLast = kCompleted,
};

// `COMPLETED`; empty for kUnknown.
std::string_view StateName(State state);
std::vector<std::string_view> StateNames();

// Reads a name or a code (`TO`) in any case. `CANCELLED by 501` is CANCELLED, and the passing states of live tools
// (COMPLETING, REQUEUE_HOLD) give the state that they are a phase of. Anything else is kUnknown.
State ParseState(std::string_view text);
// The one state whose name starts with `prefix`, for a cell that was cut short.
State ParseCutState(std::string_view prefix);

// The job had not ended when the record was written.
constexpr bool IsLive(State state) {
  return state == State::kPending || state == State::kRunning || state == State::kSuspended;
}
// The scheduler may start the job again under the same id.
constexpr bool IsRequeueing(State state) { return state >= State::kRequeued && state <= State::kBootFail; }
// The job ended badly, by no one's choice.
constexpr bool IsFailure(State state) {
  return (state >= State::kFailed && state <= State::kOutOfMemory) || state == State::kNodeFail ||
         state == State::kBootFail || state == State::kDeadline;
}

}  // namespace effarchive
