// What slurmstepd writes into the log of a job that it kills. It may stand anywhere in a line, and its ids are raw:
//
//   slurmstepd: error: *** JOB 123 ON cn01 CANCELLED AT 2025-03-04T01:56:00 DUE TO TIME LIMIT ***
//   slurmstepd: error: Detected 1 oom_kill event in StepId=123.batch. Some of the step tasks have been OOM Killed.
//   slurmstepd: error: Job 123 exceeded memory limit (9 > 8), being killed

#include <array>
#include <map>
#include <optional>
#include <utility>
#include <vector>

#include "base/strings.h"
#include "parsers/joblog/layout.h"
#include "parsers/text/lines.h"

namespace effarchive {
namespace {

struct StepdMessage {
  enum class Kind { kSignalled, kOomKill, kOverMemoryLimit };
  Kind kind;
  Number job;             // Unknown in `Exceeded job memory limit`.
  std::string_view step;  // Empty for the job or its batch step.
  State state = State::kOutOfMemory;
  std::string_view stamp;
};

// Removes all up to the end of the first `marker`, if there is one.
bool SkipPast(std::string_view& text, std::string_view marker) {
  const std::size_t at = text.find(marker);
  if (at != std::string_view::npos) text.remove_prefix(at + marker.size());
  return at != std::string_view::npos;
}

// Removes `123`, `123.0` or `123.batch`.
void TakeStepdSubject(std::string_view& text, StepdMessage& message) {
  message.job = TakeDigits(text);
  if (!Consume(text, ".")) return;
  const std::string_view step = text.substr(0, text.find_first_of(" ."));
  text.remove_prefix(step.size());
  if (step != "batch" && step != "4294967294") message.step = step;  // The batch step's number in old versions.
}

std::optional<StepdMessage> ReadSignalMessage(std::string_view line) {
  constexpr auto kCauses = std::to_array<std::pair<std::string_view, State>>({
      {"DUE TO TIME LIMIT", State::kTimeout},
      {"DUE TO PREEMPTION", State::kPreempted},
      {"DUE TO JOB REQUEUE", State::kRequeued},
      {"DUE TO NODE ", State::kNodeFail},
      {"DUE TO TASK FAILURE", State::kFailed},
      {"DUE to SIGNAL", State::kCancelled},
      {"***", State::kCancelled},
  });
  if (!SkipPast(line, "*** JOB ") && !SkipPast(line, "*** STEP ")) return std::nullopt;
  StepdMessage message{.kind = StepdMessage::Kind::kSignalled, .state = State::kFailed};
  TakeStepdSubject(line, message);
  if (!message.job) return std::nullopt;
  if (Contains(line, " FAILED (non-zero exit code")) return message;
  if (!SkipPast(line, " CANCELLED AT ")) return std::nullopt;
  message.stamp = TakeUntil(line, ' ');
  // A line that was cut short before its cause says nothing.
  const auto* cause = std::ranges::find_if(kCauses, [&](const auto& one) { return line.starts_with(one.first); });
  if (cause == kCauses.end()) return std::nullopt;
  message.state = cause->second;
  return message;
}

std::optional<StepdMessage> ReadOomKillMessage(std::string_view line) {
  if (!SkipPast(line, " oom-kill event") && !SkipPast(line, " oom_kill event")) return std::nullopt;
  if (!SkipPast(line, " in StepId=") && !SkipPast(line, " in step ")) return std::nullopt;
  StepdMessage message{.kind = StepdMessage::Kind::kOomKill};
  TakeStepdSubject(line, message);
  return message.job && !line.empty() ? std::optional(message) : std::nullopt;
}

std::optional<StepdMessage> ReadMemoryLimitMessage(std::string_view line) {
  StepdMessage message{.kind = StepdMessage::Kind::kOverMemoryLimit};
  // With "at some point" after it, the limit was only touched.
  if (Trim(line).ends_with(": Exceeded job memory limit")) return message;
  const std::size_t at = std::min(line.find(" exceeded memory limit ("), line.find(" exceeded virtual memory limit ("));
  if (at == std::string_view::npos) return std::nullopt;
  std::string_view subject = line.substr(0, at);
  subject.remove_prefix(subject.find_last_of(" =") + 1);
  TakeStepdSubject(subject, message);
  return message.job ? std::optional(message) : std::nullopt;
}

std::optional<StepdMessage> ReadStepdMessage(std::string_view line) {
  // From Slurm 25.05 a time stamp stands in place of the daemon's name, or with LogTimeFormat=omit nothing does.
  if (!Contains(line, "slurmstepd") && !Contains(line, "error: ") && !Contains(line, "slurmd[")) return std::nullopt;
  for (const auto read : {ReadSignalMessage, ReadOomKillMessage, ReadMemoryLimitMessage}) {
    if (auto message = read(line)) return message;
  }
  return std::nullopt;
}

// Weighs the messages about one job.
class JobEndings {
 public:
  void Add(const StepdMessage& message, Number stamp) {
    // These causes strike a whole job, even where only a step tells of them.
    const bool is_of_job = message.step.empty() || IsRequeueing(message.state);
    if (message.kind == StepdMessage::Kind::kOverMemoryLimit) is_over_limit_ = true;
    if (!is_of_job) {
      steps_.try_emplace(message.step, Ending{message.state, stamp});
    } else if (message.kind != StepdMessage::Kind::kSignalled) {
      is_out_of_memory_ = true;
    } else if (endings_.empty() || (IsRequeueing(endings_.back().state) && IsLaterAttempt(stamp))) {
      endings_.push_back({message.state, stamp});
    }
  }

  void Deliver(Record record, RecordSink& sink) {
    const bool has_ended = !endings_.empty() && !IsRequeueing(endings_.back().state);
    // The check of memory limits kills a job by cancelling it.
    if (has_ended && is_over_limit_ && endings_.back().state == State::kCancelled) {
      endings_.back().state = State::kOutOfMemory;
    }
    if (!has_ended && is_out_of_memory_) endings_.push_back({State::kOutOfMemory});

    const auto accept = [&](const Ending& ending, std::string_view step) {
      record.step = sink.texts().Intern(step);
      record.state = ending.state;
      record.end = ending.stamp;
      sink.Accept(record);
    };
    for (const Ending& ending : endings_) accept(ending, {});
    if (!endings_.empty()) return;
    // The job may have gone on after its steps were killed.
    accept({}, {});
    for (const auto& [step, ending] : steps_) accept(ending, step);
  }

 private:
  struct Ending {
    State state = State::kUnknown;
    Number stamp;
  };

  // A job and its steps are told of one kill within moments.
  bool IsLaterAttempt(Number stamp) const { return !stamp || stamp - endings_.back().stamp > 10; }

  std::vector<Ending> endings_;  // One for each attempt, where the log was appended to.
  std::map<std::string_view, Ending> steps_;
  bool is_over_limit_ = false, is_out_of_memory_ = false;
};

constexpr Marks kKillMarks{"cancelled at ", "kill event", "memory limit", "failed (non-zero"};

void ReadKillMessages(std::string_view text, std::size_t first_mark, Log& log) {
  text.remove_prefix(LineStart(text, first_mark));
  const std::optional<JobId>& named = log.name.job;
  std::map<Number, JobEndings> jobs;
  std::optional<StepdMessage> of_no_job;  // It is of the job that the next message names.
  bool follows_memory_kill = false;
  while (!text.empty()) {
    const std::optional<StepdMessage> message = ReadStepdMessage(TakeLine(text));
    if (!message) continue;
    if (!message->job) {
      if (!follows_memory_kill) of_no_job = message;
      continue;
    }
    if (!jobs.contains(message->job)) follows_memory_kill = false;
    follows_memory_kill |= message->kind == StepdMessage::Kind::kOverMemoryLimit;
    JobEndings& job = jobs[message->job];
    if (of_no_job) job.Add(*std::exchange(of_no_job, std::nullopt), {});
    job.Add(*message, log.stamps.Read(message->stamp));
  }

  // The log of an array task joins its two names.
  const bool is_of_task = jobs.size() == 1 && log.name.is_default && named->form == IdForm::kArrayTask;
  for (auto& [number, job] : jobs) {
    const JobId id = is_of_task ? *named : JobId{number, IdForm::kRaw};
    job.Deliver({.id = id, .raw_id = number, .source = Source::kKillMessage}, log.sink);
  }
}

}  // namespace

extern const LogLayout kKillMessageLayout{kKillMarks, ReadKillMessages};

}  // namespace effarchive
