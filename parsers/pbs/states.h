#pragma once

#include <optional>
#include <string_view>

#include "base/number.h"
#include "model/state.h"

namespace effarchive {

// The state that a job_state letter stands for. That of a finished job is kUnknown, since the letter does not say
// how it went. Nothing if it is no such letter.
std::optional<State> ParsePbsStateLetter(std::string_view letter);

// What is known of a finished job.
struct PbsEnding {
  bool is_pro = false;
  bool never_started = false;
  bool reached_time_limit = false;
  Number exit_status, substate;
};

State JudgeEnding(const PbsEnding& ending);

}  // namespace effarchive
