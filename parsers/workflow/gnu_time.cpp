// What `time -v` prints after a command, anywhere in a log.
#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "base/strings.h"
#include "base/values.h"
#include "model/notes.h"
#include "parsers/joblog/layout.h"
#include "parsers/text/lines.h"
#include "parsers/workflow/task.h"

namespace effarchive {
namespace {

constexpr std::string_view kTimedOpening = "Command being timed: ", kTimedClosing = "Exit status: ";
constexpr auto kTimedMarks = std::to_array<std::string_view>({"command being timed"});

bool IsInterpreter(std::string_view program) {
  return std::ranges::count(SplitList("python,Rscript,perl,bash,sh,julia,ruby,node"),
                            WithoutTrailing(program, "0123456789.")) > 0;
}

bool IsScript(std::string_view file) {
  return std::ranges::any_of(SplitList(".py,.R,.pl,.sh,.jl,.rb,.js"), [&](auto end) { return file.ends_with(end); });
}

// Arguments can hold secrets, so only the program is kept, or the script that an interpreter was given.
std::string_view ProgramOfCommand(std::string_view command) {
  Consume(command, "\"");
  std::string_view program;
  bool may_be_value = false;  // The command has lost its quotes, so the words after `KEY=a` may be more of its value.
  for (const std::string_view word : SplitList(WithoutTrailing(command, "\""), ' ')) {
    const std::string_view file = word.substr(word.rfind('/') + 1);
    if (word.starts_with('-')) continue;
    if (IsInterpreter(program)) return IsScript(file) && !Contains(word, "=") ? file : program;
    if (Contains(word, "=")) {
      may_be_value = !ParseInteger(word.substr(word.find('=') + 1));
    } else if (!may_be_value || word.starts_with("./") || IsInterpreter(file) || IsScript(file)) {
      program = file;
      if (program != "env" && !IsInterpreter(program)) break;
    } else {
      break;
    }
  }
  return program;
}

void ReadTimedBlock(std::string_view block, std::string_view line_above, std::size_t place, Log& log) {
  const std::string_view figures = block.substr(std::min(block.rfind("User time"), block.size()));
  // A CI's log puts a stamp before each line, and `srun -l` a rank.
  const auto value_of = [&](std::string_view label) {
    const std::string_view line = Trim(FirstLine(figures.substr(std::min(figures.find(label), figures.size()))));
    return line.substr(line.rfind(' ') + 1);
  };
  const auto ms_of = [&](std::string_view label) { return WholeAmount(OrNan(ParseFigure(value_of(label))) * 1000); };
  const std::string_view clock = value_of("Elapsed");
  const Number elapsed_ms =
      ParseDurationMs(std::ranges::count(clock, ':') == 1 ? fmt::format("0:{:0>8}", clock) : std::string(clock));
  Record job{.source = Source::kGnuTime,
             .elapsed_s = RunSeconds(Divide(elapsed_ms, 1000)),
             .user_cpu_ms = ms_of("User time"),
             .system_cpu_ms = ms_of("System time")};
  job.cpu_ms = job.user_cpu_ms + job.system_cpu_ms;
  job.sum_rss_bytes = (ParseInteger(value_of("Maximum resident set size")) * kKiB).IfPositive();
  job.sum_read_bytes = ParseInteger(value_of("File system inputs")) * 512;
  job.sum_write_bytes = ParseInteger(value_of("File system outputs")) * 512;
  job.exit_code = ParseInteger(value_of("Exit status"));
  // In a scheduler's log it is a part of that job, which may be accounted for elsewhere.
  const bool is_within_job = log.name.job && log.name.is_default;
  if (!Contains(clock, ":") || !job.elapsed_s || !job.cpu_ms || !job.exit_code) {
    const std::string cause = "the figures of `time -v` are cut short, or are not those of GNU's time";
    return is_within_job ? log.sink.Warn(cause) : log.sink.Reject(block, cause);
  }
  // The block of a command that was killed says that it exited with 0.
  constexpr std::string_view kKilled = "Command terminated by signal ";
  if (Contains(line_above, kKilled))
    job.exit_signal = ParseInteger(Trim(line_above.substr(line_above.find(kKilled) + kKilled.size())));
  job.exit_code = (job.exit_signal + 128).Or(job.exit_code);
  job.state = job.exit_signal == 9 ? State::kOutOfMemory : job.exit_code == 0 ? State::kCompleted : State::kFailed;
  TextPool& texts = log.sink.texts();
  job.name = texts.Intern(ProgramOfCommand(FirstLine(block).substr(kTimedOpening.size())));
  MarkAsTask(fmt::format("{}\n{}\n{}", place, job.name.view(), figures), 1, texts, job);
  if (is_within_job) {
    job.id = *log.name.job;
    if (job.id.form == IdForm::kRaw) job.id.form = IdForm::kPlain;
    job.notes = WithNote(job.notes, note::kWithinJob, 1, texts);
  }
  log.sink.Accept(job);
}

void ReadTimedCommands(std::string_view text, std::size_t /*first_mark*/, Log& log) {
  // A summary of the whole job has counted them.
  if (!log.claimed.empty()) return;
  for (std::size_t start = text.find(kTimedOpening), count = 0; start != std::string_view::npos;) {
    const std::size_t next = text.find(kTimedOpening, start + 1),
                      closing = text.substr(0, next).find(kTimedClosing, start);
    const std::size_t above = LineAboveStart(text, start);
    const std::string_view block =
        text.substr(start, NextLineStart(text, closing == std::string_view::npos ? start : closing) - start);
    ReadTimedBlock(block, text.substr(above, LineStart(text, start) - above), count++, log);
    log.claimed.push_back(block);
    start = next;
  }
}

}  // namespace

extern const LogLayout kGnuTimeLayout{kTimedMarks, ReadTimedCommands, kTimedOpening};

}  // namespace effarchive
