#include "parsers/joblog/footer_billing.h"

#include <fmt/format.h>

#include "base/strings.h"
#include "base/values.h"
#include "parsers/text/cells.h"

namespace effarchive {
namespace {

// `4.8 CPU minutes`, `78.0 s`
Number SpelledDurationMs(std::string_view amount, std::string_view unit) {
  const Number thousandths = ParsePercentMilli(amount);
  if (unit.starts_with('s')) return thousandths;
  if (unit.starts_with('m')) return thousandths * kMinute;
  if (unit.starts_with('h')) return thousandths * kHour;
  if (unit.starts_with('d')) return thousandths * kDay;
  return {};
}

Number SpelledDurationMs(std::string_view text) {
  text = Trim(text);
  const std::string_view amount = TakeUntil(text, ' ');
  Consume(text, "CPU ");
  return SpelledDurationMs(amount, text);
}

// The id in `Job 123 consumed ...`.
std::string_view JobOfBillingLine(std::string_view line) {
  if (!Consume(line, "Job ")) return {};
  const std::string_view id = TakeUntil(line, ' ');
  return line.starts_with("consumed ") && Contains(line, " billing hours") ? id : std::string_view();
}

}  // namespace

bool BillingFooter::Opens(std::string_view line) {
  return !JobOfBillingLine(line).empty() || (line.starts_with("Submitted ") && Contains(line, "; waited "));
}

void BillingFooter::Read(std::string_view line) {
  if (read_row_ != nullptr && !line.empty() && IsDigit(line.front())) {
    (this->*read_row_)(line);
  } else if (line.starts_with("Task and CPU statistics:")) {
    read_row_ = &BillingFooter::ReadCpuRow;
  } else if (Consume(line, "Memory statistics, in ")) {
    memory_unit_ = TakeUntil(line, ':');
    read_row_ = &BillingFooter::ReadMemoryRow;
  } else if (!line.starts_with("ID ")) {
    read_row_ = nullptr;
    ReadSentence(line);
  }
}

void BillingFooter::ReadSentence(std::string_view line) {
  if (const std::string_view id = JobOfBillingLine(line); !id.empty()) {
    ReadSummaryId(id, log_.sink.texts(), job_);
    std::string_view project = line.substr(line.rfind(' ') + 1);
    if (Contains(line, " from project ") && project.ends_with('.')) {
      job_.account = log_.sink.texts().Intern(project.substr(0, project.size() - 1));
    }
  } else if (Opens(line)) {
    Consume(line, "Submitted ");
    job_.submit = log_.stamps.Read(TakeUntil(line, ';'));
  } else if (Consume(line, "Requested wallclock time:")) {
    job_.time_limit_s = SpelledDurationMs(line) / kMilli;
  } else if (Consume(line, "Used CPU time:") && Contains(line, " CPU ")) {
    job_.cpu_ms = SpelledDurationMs(line);
  } else if (line == "Job exited normally.") {
    job_.state = State::kCompleted;
  }
}

// Only the job's own row: those of its steps bear names in place of ids.
void BillingFooter::ReadCpuRow(std::string_view line) {
  Cells words;
  SplitWords(line, words);
  if (Contains(words.front(), ".")) return;
  const auto start = std::ranges::find(words, "%") - words.begin() + 1;
  if (start + 3 >= std::ssize(words) || !ReadSummaryId(words.front(), log_.sink.texts(), job_)) {
    log_.sink.Reject(line, "a job's row should have its id, CPUs, use, start, run time and exit status");
    return;
  }
  job_.cpus = ParseCount(words[1]);
  job_.start = log_.stamps.Read(words[start]);
  job_.elapsed_s = SpelledDurationMs(words[start + 1], words[start + 2]) / kMilli;
  job_.exit_code = TakeDigits(words[start + 3]);
}

void BillingFooter::ReadMemoryRow(std::string_view line) {
  Cells words;
  SplitWords(line, words);
  const auto size = [&](std::size_t column) {
    // A figure without its decimal was cut short.
    const bool is_whole = column < words.size() && Contains(words[column], ".");
    return is_whole ? ParseSize(fmt::format("{}{}", words[column], memory_unit_)).IfPositive() : Number();
  };
  if (!Contains(words.front(), ".")) job_.mem_alloc_bytes = size(1);
  job_.sum_rss_bytes = std::max(job_.sum_rss_bytes, size(2));
}

}  // namespace effarchive
