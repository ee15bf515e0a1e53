// What `time -v` prints after a command, anywhere in a log.
#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <map>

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

// Arguments can hold secrets, so only the program is kept, or the script that an interpreter was given.
std::string_view ProgramOfCommand(std::string_view command) {
  Consume(command, "\"");
  std::string_view program;
  for (std::string_view word : SplitList(WithoutTrailing(command, "\""), ' ')) {
    if (Contains(word, "=") && (program.empty() || program == "env")) continue;
    word.remove_prefix(word.rfind('/') + 1);
    const bool is_script = word.size() > 2 && !word.starts_with('-') &&
                           std::ranges::any_of(SplitList(".py,.R,.pl,.sh,.jl,.rb,.js"),
                                               [&](auto ending) { return word.ends_with(ending); });
    if (!program.empty() && program != "env") return is_script ? word : program;
    program = word;
    if (std::ranges::count(SplitList("env,python,Rscript,perl,bash,sh,julia,ruby,node"),
                           WithoutTrailing(word, "0123456789.")) == 0)
      break;
  }
  return program;
}

void ReadTimedBlock(std::string_view block, std::string_view line_above, std::size_t place, Log& log) {
  std::map<std::string_view, std::string_view> values;
  for (const std::string_view line : SplitList(block, '\n')) {
    if (const std::size_t colon = line.rfind(": "); colon != std::string_view::npos)
      values[line.substr(0, std::min(colon, line.find(" (")))] = line.substr(colon + 2);
  }
  const auto ms_of = [&](std::string_view name) { return WholeAmount(OrNan(ParseFigure(values[name])) * 1000); };
  const std::string_view clock = values["Elapsed"];
  const Number elapsed_ms =
      ParseDurationMs(std::ranges::count(clock, ':') == 1 ? fmt::format("0:{:0>8}", clock) : std::string(clock));
  Record job{.source = Source::kGnuTime,
             .elapsed_s = RunSeconds(Divide(elapsed_ms, 1000)),
             .user_cpu_ms = ms_of("User time"),
             .system_cpu_ms = ms_of("System time")};
  job.cpu_ms = job.user_cpu_ms + job.system_cpu_ms;
  job.sum_rss_bytes = (ParseInteger(values["Maximum resident set size"]) * kKiB).IfPositive();
  job.sum_read_bytes = ParseInteger(values["File system inputs"]) * 512;
  job.sum_write_bytes = ParseInteger(values["File system outputs"]) * 512;
  job.exit_code = ParseInteger(values["Exit status"]);
  if (!job.elapsed_s || !job.cpu_ms || !job.exit_code)
    return log.sink.Reject(block, "the times of `time -v` cannot be read");
  // The block of a command that was killed says that it exited with 0.
  constexpr std::string_view kKilled = "Command terminated by signal ";
  if (Contains(line_above, kKilled))
    job.exit_signal = ParseInteger(Trim(line_above.substr(line_above.find(kKilled) + kKilled.size())));
  job.exit_code = (job.exit_signal + 128).Or(job.exit_code);
  job.state = job.exit_signal == 9 ? State::kOutOfMemory : job.exit_code == 0 ? State::kCompleted : State::kFailed;
  TextPool& texts = log.sink.texts();
  job.name = texts.Intern(ProgramOfCommand(FirstLine(block).substr(kTimedOpening.size())));
  MarkAsTask(fmt::format("{}\n{}\n{}", place, job.name.view(), block.substr(block.rfind("User time"))), 1, texts, job);
  // In a scheduler's log it is a part of that job, which may be accounted for elsewhere.
  if (log.name.job && log.name.is_default) {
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
    if (closing != std::string_view::npos) {
      const std::size_t own_line = LineStart(text, start);
      const std::size_t above = LineStart(text, std::max<std::size_t>(own_line, 1) - 1);
      const std::string_view block = text.substr(start, NextLineStart(text, closing) - start);
      ReadTimedBlock(block, text.substr(above, own_line - above), count++, log);
      log.claimed.push_back(block);
    }
    start = next;
  }
}

}  // namespace

extern const LogLayout kGnuTimeLayout{kTimedMarks, ReadTimedCommands};

}  // namespace effarchive
