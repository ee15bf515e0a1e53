// The usage footer, which an epilogue appends to every log at the centres of Norway's Sigma2 and at others:
//
//   Starting job 123 on c2-[21-22] at Thu Jun 27 15:11:23 CEST 2019
//   ...
//   Task and CPU usage stats:       a table from sacct, as are the next two
//   Memory usage stats:
//   Disk usage stats:
//   GPU usage stats:                a table from NVIDIA's dcgmi for each GPU
//   Job 123 completed at Thu Jun 27 15:48:31 CEST 2019

#include "parsers/joblog/footer.h"

#include <array>

#include "base/strings.h"
#include "base/values.h"
#include "model/node_usage.h"
#include "parsers/joblog/footer_billing.h"
#include "parsers/joblog/footer_tables.h"
#include "parsers/slurm/usage_names.h"
#include "parsers/text/lines.h"
#include "parsers/text/scan.h"

namespace effarchive {
namespace {

constexpr std::string_view kStartingJob = "Starting job ";

bool IsFirstFooterTitle(std::string_view line) {
  return line.ends_with("Task and CPU usage stats:") || line.ends_with("Job script resource usage:");
}

bool IsFooterTitle(std::string_view line) {
  return line.ends_with(" usage stats:") || line.ends_with(" resource usage:");
}

bool IsLaterFooterTitle(std::string_view line) {
  return line == "Memory usage stats:" || line == "Disk usage stats:" || line == "Job step resource usage:" ||
         line == "Task and CPU statistics:" || line.starts_with("Memory statistics, in ");
}

bool IsStartingLine(std::string_view line) {
  return Consume(line, kStartingJob) && TakeDigits(line) && Contains(line, " at ");
}

bool IsCompletedLine(std::string_view line) {
  return Consume(line, "Job ") && TakeDigits(line) && Contains(line, " completed ") && Contains(line, " at ");
}

bool OpensFooter(std::string_view line) {
  line = Trim(line);
  return IsStartingLine(line) || IsFirstFooterTitle(line) || BillingFooter::Opens(line);
}

// A row starts with the job's raw id, or with its array's, which was given out a little earlier.
bool IsLastRowOfFooter(std::string_view row, std::string_view next_line) {
  if (!IsCompletedLine(next_line)) return false;
  TakeUntil(next_line, ' ');
  const Number raw_id = TakeDigits(next_line);
  const Number number = TakeDigits(row);
  return number <= raw_id && number * 2 > raw_id && (row.starts_with('.') || row.starts_with('_'));
}

// Spares nearly every log a walk through its lines.
bool MayEndInFooter(std::string_view text) {
  constexpr std::size_t kLastLinesSize = 256;
  if (text.empty()) return false;
  return HoldsLiteral(text, " usage stats:") || HoldsLiteral(text, " statistics, in ") ||
         Contains(text.substr(text.size() - std::min(text.size(), kLastLinesSize)), " completed ");
}

// `date` speaks the user's language: `ma. 13. mai 08:41:14 +0200 2019`.
Number ReadFooterStamp(std::string_view text, StampReader& stamps) {
  if (const Number stamp = stamps.Read(text)) return stamp;
  TakeUntil(text, ' ');
  std::string english(text);
  constexpr auto kNorwegianMonths = std::to_array<std::pair<std::string_view, std::string_view>>(
      {{"mars", "Mar"}, {"mai", "May"}, {"juni", "Jun"}, {"juli", "Jul"}, {"okt", "Oct"}, {"des", "Dec"}});
  for (const auto& [norwegian, month] : kNorwegianMonths) {
    if (const std::size_t at = english.find(norwegian); at != std::string::npos) {
      english.replace(at, norwegian.size(), month);
    }
  }
  return stamps.Read(english);
}

// The first or the last line, which give the raw id: `... 123 ("name") on c15-34 at STAMP`.
struct FooterEvent {
  FooterEvent() = default;
  FooterEvent(std::string_view line, StampReader& stamps) {
    const std::size_t at = line.rfind(" at ");
    stamp = ReadFooterStamp(line.substr(at + 4), stamps);
    line = line.substr(0, at);
    line.remove_prefix(std::ranges::find_if(line, IsDigit) - line.begin());
    raw_id = TakeDigits(line);
    line = line.substr(line.rfind("\")") + 1);
    if (const std::size_t on = line.find(" on "); on != std::string_view::npos) {
      line.remove_prefix(on + 4);
      hosts = TakeUntil(line, ' ');
    }
  }

  Number raw_id, stamp;
  std::string_view hosts;
};

// `| SM Utilization (%)    | Avg: 50, Max: 100, Min: 0    |`
void ReadDcgmLine(std::string_view line, std::vector<GpuUsage>& gpus) {
  if (!Consume(line, "| ")) return;
  std::string_view label = Trim(TakeUntil(line, '|'));
  std::string_view value = Trim(TakeUntil(line, '|'));
  if (Consume(label, "GPU ID: ") && IsUsageName(label)) {
    gpus.push_back({.index = std::string(label)});
  } else if (!gpus.empty() && label == "SM Utilization (%)" && Consume(value, "Avg: ")) {
    gpus.back().eff_milli = ParsePercentMilli(TakeUntil(value, ','));
  } else if (!gpus.empty() && label == "Max GPU Memory Used (bytes)") {
    gpus.back().mem_peak_bytes = ParseInteger(value);
  }
}

// One job's stretch of a log.
class UsageFooter {
 public:
  explicit UsageFooter(Log& log) : log_(log), tables_(log), billing_(log) {}

  // Up to the job's last line, or to the next job's first.
  void Take(std::string_view& text) {
    const std::string_view first = Trim(IsStartingLine(Trim(FirstLine(text))) ? TakeLine(text) : log_.first_line);
    if (IsStartingLine(first)) start_ = FooterEvent(first, log_.stamps);
    bool has_tables = false;
    while (!text.empty() && !end_.raw_id) {
      const std::string_view line = Trim(FirstLine(text));
      if (IsStartingLine(line) || (OpensFooter(line) && (has_tables || billing_.HasTables()))) return;
      TakeLine(text);
      if (IsCompletedLine(line)) {
        end_ = FooterEvent(line, log_.stamps);
      } else if (IsFooterTitle(line)) {
        has_tables = true;
        tables_.Take(text);
      } else if (has_tables || billing_.HasTables()) {
        ReadDcgmLine(line, gpus_);
      }
      billing_.Read(line);
      if (figures_.empty() && OpensFooter(line)) figures_ = line;
      const bool is_own = end_.raw_id || IsFooterTitle(line) || line.starts_with('|') || billing_.IsInTable();
      if (is_own && !figures_.empty()) figures_ = {figures_.data(), text.data()};
    }
  }

  void Deliver() {
    if (!figures_.empty()) log_.claimed.push_back(figures_);
    std::vector<Record> records = tables_.Finish();
    if (const std::optional<Record> job = billing_.job()) records.push_back(*job);
    for (Record& record : records) {
      record.source = Source::kUsageFooter;
      if (!record.IsStep()) AddEvents(record);
      log_.sink.Accept(record);
    }
  }

 private:
  void AddEvents(Record& job) const {
    // The first line may be another job's, if the middle of a log that was appended to has not been read.
    const bool is_renamed = job.id.form > IdForm::kRaw;
    const Number raw_id = is_renamed ? end_.raw_id : job.id.number;
    if (is_renamed) job.raw_id = raw_id;
    if (raw_id && end_.raw_id == raw_id) job.end = end_.stamp;
    if (raw_id && start_.raw_id == raw_id) {
      job.start = job.start.Or(start_.stamp);
      job.node_list = log_.sink.texts().Intern(start_.hosts);
    }
    if (gpus_.empty()) return;

    // The epilogue sees the GPUs of one node only.
    const std::string_view hosts = job.node_list.view();
    if (!IsUsageName(hosts) || hosts.find_first_of("[,") != std::string_view::npos) return;
    job.gpus = std::ssize(gpus_);
    job.node_usage =
        EncodeNodeUsage(std::array{NodeUsage{.host = std::string(hosts), .gpus = gpus_}}, log_.sink.texts());
  }

  Log& log_;
  FooterEvent start_, end_;
  std::string_view figures_;  // From its first title to its last line.
  FooterTables tables_;
  BillingFooter billing_;
  std::vector<GpuUsage> gpus_;
};

constexpr auto kFooterMarks = std::to_array<std::string_view>(
    {"usage stats:", "resource usage:", "cpu statistics:", "statistics, in ", "completed at "});

void ReadUsageFooters(std::string_view text, std::size_t /*first_mark*/, Log& log) {
  if (StartsWithinFooter(text)) {
    log.sink.Warn(
        "the first part of a usage footer is missing or was not read, so its job may lack steps and figures: the "
        "limit for a footer is 1 MiB");
  }
  while (!text.empty()) {
    if (!OpensFooter(FirstLine(text))) {
      TakeLine(text);
      continue;
    }
    UsageFooter footer(log);
    footer.Take(text);
    footer.Deliver();
  }
}

}  // namespace

bool StartsWithinFooter(std::string_view text) {
  if (!MayEndInFooter(text)) return false;
  for (std::string_view previous; !text.empty();) {
    const std::string_view line = Trim(TakeLine(text));
    if (IsFirstFooterTitle(line) || BillingFooter::Opens(line)) return false;
    const bool is_header = line.starts_with("JobID ") || line.starts_with("ID ");
    if ((is_header && IsLaterFooterTitle(previous)) || IsLastRowOfFooter(previous, line)) return true;
    if (!line.empty()) previous = line;
  }
  return false;
}

std::size_t UnfinishedFooterStart(std::string_view text) {
  if (!HoldsLiteral(text, " usage stats:") && !HoldsLiteral(text, " statistics:")) return 0;
  const std::size_t start = LastRecordStart(text, [](std::string_view line) {
    const bool opens_billing = line.starts_with("Job ") && BillingFooter::Opens(line);
    return IsCompletedLine(line) || IsFirstFooterTitle(Trim(line)) || opens_billing;
  });
  return IsCompletedLine(FirstLine(text.substr(start))) ? 0 : start;
}

bool TitlesFooterTable(std::string_view line) {
  return line.ends_with(':') && (IsFirstFooterTitle(line) || IsLaterFooterTitle(line));
}

extern const LogLayout kUsageFooterLayout{kFooterMarks, ReadUsageFooters};

}  // namespace effarchive
