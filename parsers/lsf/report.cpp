// The report that LSF adds to a job's output, or mails. A log can hold many, with any output between them.
#include <algorithm>
#include <array>

#include "base/quantity.h"
#include "base/strings.h"
#include "base/values.h"
#include "parsers/joblog/layout.h"
#include "parsers/lsf/job.h"
#include "parsers/text/cells.h"
#include "parsers/text/lines.h"

namespace effarchive {
namespace {

constexpr std::string_view kLsfSubject = "Subject: Job ";
constexpr auto kLsfReportMarks = std::to_array<std::string_view>({"subject: job "});

// What stands in the brackets of `in queue <short>`. The last counts, since a job's name comes first and can be
// anything.
std::string_view BracketedAfter(std::string_view line, std::string_view opening) {
  const std::size_t at = line.rfind(opening);
  if (at == std::string_view::npos) return {};
  line.remove_prefix(at + opening.size());
  return TakeUntil(line, '>');
}

// `Subject: Job 7: <fit> in cluster <c> Done`. A job's script may mail a subject of its own.
std::size_t FindLsfSubject(std::string_view text, std::size_t from) {
  for (; (from = text.find(kLsfSubject, from)) != std::string_view::npos; ++from) {
    const std::string_view line = Trim(FirstLine(text.substr(from + kLsfSubject.size())));
    if (Contains(line, ": <") && IsDigit(line.front()) && (line.ends_with(" Done") || line.ends_with(" Exited"))) break;
  }
  return from;
}

class LsfReportReader {
 public:
  LsfReportReader(std::string_view text, Log& log) : text_(text), rest_(text), log_(log), texts_(log.sink.texts()) {}

  void Read() {
    std::string_view subject = TakeLine(rest_).substr(kLsfSubject.size());
    const std::optional<JobId> id = TakeJobId(subject, texts_);
    subject = Trim(subject);
    if (!id || !subject.starts_with(": <")) return;
    job_.id = *id;
    job_.state = subject.ends_with(" Done") ? State::kCompleted : State::kFailed;
    const bool is_whole = ReadUpToOutcome();
    ReadUsage();
    const std::string_view report = text_.substr(0, text_.size() - rest_.size());
    log_.claimed.push_back(report);
    if (!is_whole) return log_.sink.Reject(report, "LSF's report does not say how the job ended; it may be cut short");
    if (!is_sound_) return log_.sink.Reject(report, "LSF's report has a time or a figure that cannot be read");
    hosts_.MoveTo(job_, texts_);
    // Its `Run time` counts from the job's dispatch, and so can be longer.
    job_.elapsed_s = MinKnown(job_.elapsed_s, job_.end >= job_.start ? job_.end - job_.start : Number());
    // bsub's own -W wins over the script's, which shows when the run was longer, or was killed sooner.
    const Number overrun_s = job_.elapsed_s - job_.time_limit_s;
    if (overrun_s > 15 * kMinute || (job_.state == State::kTimeout && overrun_s < -5 * kMinute)) job_.time_limit_s = {};
    log_.sink.Accept(job_);
  }

 private:
  Number Checked(Number value) {
    is_sound_ &= bool{value};
    return value;
  }
  Number Stamp(std::string_view text) { return Checked(log_.stamps.Read(WithoutTrailing(text, ". "))); }

  bool ReadUpToOutcome() {
    while (!rest_.empty()) {
      std::string_view line = Trim(TakeLine(rest_));
      if (line.starts_with("Job <")) ReadSubmission(line);
      if (line.starts_with("Job was executed on ")) ReadHosts(line);
      if (line == "Your job looked like:") ReadScript();
      if (Consume(line, "Started at ")) job_.start = Stamp(line);
      if (Consume(line, "Terminated at ") || Consume(line, "Results reported at ") ||
          Consume(line, "Results reported on "))
        job_.end = job_.end.Or(Stamp(line));
      if (Consume(line, "TERM_") && job_.state != State::kCompleted) job_.state = StateOfLsfExit(TakeUntil(line, ':'));
      if (line == "Successfully completed.") job_.exit_code = 0;
      if (std::string_view code = line; Consume(code, "Exited with exit code ")) job_.exit_code = TakeDigits(code);
      if (job_.exit_code || line.starts_with("Exited")) return true;
    }
    return false;
  }

  void ReadSubmission(std::string_view line) {
    const std::size_t name_end = line.rfind("> was submitted from host <");
    if (name_end == std::string_view::npos) return;
    job_.name = texts_.Intern(line.substr(0, name_end).substr(line.find('<') + 1));
    line.remove_prefix(name_end);
    job_.user = texts_.Intern(BracketedAfter(line, "by user <"));
    job_.cluster = texts_.Intern(BracketedAfter(line, "in cluster <"));
    if (line.remove_prefix(line.rfind('>')); Consume(line, "> at ")) job_.submit = Stamp(line);
  }

  void ReadHosts(std::string_view line) {
    job_.partition = texts_.Intern(BracketedAfter(line, "in queue <"));
    hosts_.Add(BracketedAfter(line, "host(s) <"));
    for (std::string_view next = Trim(FirstLine(rest_)); next.starts_with('<') && next.ends_with('>');
         next = Trim(FirstLine(rest_))) {
      hosts_.Add(BracketedAfter(TakeLine(rest_), "<"));
    }
  }

  // A script can hold secrets, and lines that look like the report's. Only two of its options are taken.
  void ReadScript() {
    const std::string rule(60, '-');
    for (int rules = 0; rules < 2 && !rest_.empty();) {
      std::string_view line = Trim(TakeLine(rest_));
      rules += line == rule;
      if (!Consume(line, "#BSUB")) continue;
      Cells words;
      SplitWords(TakeUntil(line, '#'), words);
      for (std::size_t i = 1; i < words.size(); ++i) {
        std::string_view value = words[i];
        if (Consume(value, "\"") || Consume(value, "'")) value = WithoutTrailing(value, "\"'");
        if (words[i - 1] == "-P") job_.account = texts_.Intern(value);
        if (words[i - 1] != "-W") continue;
        Number minutes = TakeDigits(value);
        if (Consume(value, ":")) minutes = minutes * 60 + TakeDigits(value);
        job_.time_limit_s = value.empty() ? (minutes * kMinute).IfPositive() : Number();
      }
    }
  }

  void ReadUsage() {
    constexpr std::string_view kTitle = "Resource usage summary:";
    if (Trim(FirstFilledLine(rest_)) != kTitle) return;
    rest_ = Trim(rest_.substr(rest_.find(kTitle) + kTitle.size()));
    while (Contains(FirstLine(rest_), ":")) {
      std::string_view value = TakeLine(rest_);
      const std::string_view label = Trim(TakeUntil(value, ':'));
      if (value = Trim(value); value == "-") continue;
      const auto milliseconds = [&] {
        return Checked(value.ends_with(" sec.") ? WholeAmount(OrNan(ParseReal(TakeUntil(value, ' '))) * 1000)
                                                : Number());
      };
      const auto bytes = [&] { return Checked(value.ends_with('B') ? ParseSize(value) : Number()).IfPositive(); };
      if (label == "CPU time") job_.cpu_ms = milliseconds();
      if (label == "Run time") job_.elapsed_s = milliseconds() / 1000;
      if (label == "Max Memory") job_.sum_rss_bytes = bytes();
      if (label == "Total Requested Memory") job_.mem_alloc_bytes = bytes();
    }
  }

  std::string_view text_, rest_;
  Log& log_;
  TextPool& texts_;
  Record job_{.source = Source::kLsfReport};
  LsfHosts hosts_;
  bool is_sound_ = true;
};

void ReadLsfReports(std::string_view text, std::size_t first_mark, Log& log) {
  for (std::size_t start = FindLsfSubject(text, first_mark); start != std::string_view::npos;) {
    const std::size_t next = FindLsfSubject(text, start + 1);
    LsfReportReader(text.substr(0, next).substr(start), log).Read();
    start = next;
  }
}

}  // namespace

extern const LogLayout kLsfReportLayout{kLsfReportMarks, ReadLsfReports, kLsfSubject};

}  // namespace effarchive
