#include "model/state.h"

#include <array>

#include "base/strings.h"

namespace effarchive {
namespace {

struct StateSpelling {
  State state;
  std::string_view name;
  std::string_view code;
};

// A state's own spelling comes before its phases', and the common states first.
constexpr auto kStateSpellings = std::to_array<StateSpelling>({
    {State::kCompleted, "COMPLETED", "CD"},
    {State::kCancelled, "CANCELLED", "CA"},
    {State::kFailed, "FAILED", "F"},
    {State::kTimeout, "TIMEOUT", "TO"},
    {State::kOutOfMemory, "OUT_OF_MEMORY", "OOM"},
    {State::kRunning, "RUNNING", "R"},
    {State::kPending, "PENDING", "PD"},
    {State::kRequeued, "REQUEUED", "RQ"},
    {State::kPreempted, "PREEMPTED", "PR"},
    {State::kNodeFail, "NODE_FAIL", "NF"},
    {State::kBootFail, "BOOT_FAIL", "BF"},
    {State::kDeadline, "DEADLINE", "DL"},
    {State::kSuspended, "SUSPENDED", "S"},
    {State::kResizing, "RESIZING", "RS"},
    {State::kRevoked, "REVOKED", "RV"},
    {State::kRunning, "COMPLETING", "CG"},
    {State::kRunning, "CONFIGURING", "CF"},
    {State::kRunning, "STAGE_OUT", "SO"},
    {State::kRunning, "SIGNALING", "SI"},
    {State::kSuspended, "STOPPED", "ST"},
    {State::kRequeued, "SPECIAL_EXIT", "SE"},
    {State::kRequeued, "REQUEUE_FED", "RF"},
    {State::kRequeued, "REQUEUE_HOLD", "RH"},
    {State::kPending, "RESV_DEL_HOLD", "RD"},
    {State::kPending, "EXPEDITING", "EXPEDITING"},
});

}  // namespace

std::string_view StateName(State state) {
  const auto* found = std::ranges::find(kStateSpellings, state, &StateSpelling::state);
  return found == kStateSpellings.end() ? "" : found->name;
}

std::vector<std::string_view> StateNames() {
  std::vector<std::string_view> names;
  for (const StateSpelling& spelling : kStateSpellings) {
    if (StateName(spelling.state) == spelling.name) names.push_back(spelling.name);
  }
  return names;
}

State ParseState(std::string_view text) {
  const std::string_view word = TakeUntil(text, ' ');
  for (const StateSpelling& spelling : kStateSpellings) {
    if (EqualsIgnoringCase(word, spelling.name) || EqualsIgnoringCase(word, spelling.code)) return spelling.state;
  }
  return State::kUnknown;
}

State ParseCutState(std::string_view prefix) {
  prefix = TakeUntil(prefix, ' ');
  State found = State::kUnknown;
  for (const std::string_view name : StateNames()) {
    if (!EqualsIgnoringCase(name.substr(0, prefix.size()), prefix)) continue;
    if (found != State::kUnknown) return State::kUnknown;
    found = ParseState(name);
  }
  return found;
}

}  // namespace effarchive
