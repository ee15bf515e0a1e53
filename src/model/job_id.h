#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "base/number.h"
#include "base/text.h"

namespace effarchive {

// The archive stores these numbers: append, never reorder.
enum class IdForm : std::uint8_t {
  kPlain,         // 123
  kRaw,           // 123, from a source that shows Slurm's raw ids: it may be an array task's or a component's
  kArrayTask,     // 123_4
  kHetComponent,  // 123+1
  kPbsArrayTask,  // 123[4], under PBS and LSF
  kArrayRange,    // 123_[5-99%4], the tasks that have not started
  kGridTask,      // 123.4, under Grid Engine
  kLast = kGridTask,
};

// A job's id as its scheduler shows it.
struct JobId {
  Number number;  // The leading number, always known.
  IdForm form = IdForm::kPlain;
  Number index;  // Of the task or component.
  Text range;    // What stands between the brackets of a kArrayRange. It ends in "..." where it was cut short.

  bool IsArray() const { return form == IdForm::kArrayTask || form >= IdForm::kPbsArrayTask; }
  std::string ToString() const;
  friend auto operator<=>(const JobId&, const JobId&) = default;
};

// Removes an id of any form but kRaw from the front of `text`, leaving a step's or a server's suffix.
std::optional<JobId> TakeJobId(std::string_view& text, TextPool& texts);
// The same for what follows the leading number, such as `_4`, if anything does. False if it is malformed.
bool TakeIdIndex(std::string_view& text, TextPool& texts, JobId& id);
// The id as one of a task of Grid Engine's, if it is plain and `rest` is like `.4`. That could also be a step of
// Slurm's.
JobId WithGridTask(JobId id, std::string_view rest);

}  // namespace effarchive
