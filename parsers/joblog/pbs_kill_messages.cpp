// What PBS's node daemon writes into the log of a job that it kills. It may stand anywhere in a line, and has no id:
//
//   =>> PBS: job killed: walltime 3630 exceeded limit 3600
//   =>> PBS: job killed: mem 2097152kb exceeded limit 1048576kb

#include "base/strings.h"
#include "parsers/joblog/layout.h"
#include "parsers/pbs/values.h"
#include "parsers/summary/summaries.h"
#include "parsers/text/lines.h"

namespace effarchive {
namespace {

constexpr std::string_view kPbsKillMark = "=>> PBS: job killed: ";

State StateOfPbsKill(std::string_view resource) {
  if (resource == "walltime" || resource == "cput") return State::kTimeout;
  if (resource.ends_with("mem") || resource == "swap") return State::kOutOfMemory;
  return resource == "node" ? State::kNodeFail : State::kFailed;
}

// The job that the log is named after, or that its epilogue names.
std::optional<JobId> KilledPbsJob(const LogName& name, std::string_view following) {
  constexpr std::size_t kFarthestEpilogue = 16 * 1024;
  if (name.is_default && name.scheduler == Scheduler::kPbs) return name.job;
  if (const std::optional<JobId> id = FirstPbsJobNamed(following.substr(0, kFarthestEpilogue))) return id;
  return name.job ? ParsePbsId(name.job->ToString()) : std::nullopt;
}

void ReadPbsKillMessage(std::string_view message, std::string_view following, Log& log) {
  message.remove_prefix(message.find(kPbsKillMark) + kPbsKillMark.size());
  if (!Contains(message, " exceeded limit ") && !Contains(message, " requested job ")) return;
  const std::optional<JobId> id = KilledPbsJob(log.name, following);
  if (!id || IsArrayParent(*id)) {
    return log.sink.Warn("PBS killed a job, but nothing in the log or its name says which");
  }

  const std::string_view resource = TakeUntil(message, ' ');
  Record record{.id = *id, .source = Source::kPbsEpilogue, .state = StateOfPbsKill(resource)};
  if (resource == "walltime") {
    record.elapsed_s = TakeDigits(message);
    if (Consume(message, " exceeded limit ")) record.time_limit_s = TakeDigits(message);
  }
  log.sink.Accept(record);
}

constexpr Marks kPbsKillMarks{"pbs: job killed"};

void ReadPbsKillMessages(std::string_view text, std::size_t first_mark, Log& log) {
  for (text.remove_prefix(LineStart(text, first_mark)); !text.empty();) {
    if (const std::string_view line = TakeLine(text); Contains(line, kPbsKillMark)) ReadPbsKillMessage(line, text, log);
  }
}

}  // namespace

extern const LogLayout kPbsKillMessageLayout{kPbsKillMarks, ReadPbsKillMessages};

}  // namespace effarchive
