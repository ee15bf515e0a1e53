// What Slurm's `seff` prints, and `smail` sends:
//
//   Job ID: 124
//   Cluster: alder
//   User/Group: u0001/physics
//   State: COMPLETED (exit code 0)
//   Cores: 1
//   CPU Utilized: 01:56:13
//   CPU Efficiency: 97.18% of 01:59:35 core-walltime
//   Job Wall-clock time: 01:59:35
//   Memory Utilized: 22.50 GB
//   Memory Efficiency: 93.75% of 24.00 GB

#include "model/strings.h"
#include "parsers/joblog/layout.h"
#include "parsers/text/lines.h"
#include "parsers/text/named_values.h"
#include "parsers/text/values.h"

namespace effarchive {
namespace {

// `93.75% of 24.00 GB`
struct SeffShare {
  explicit SeffShare(std::string_view text) : percent_milli(ParsePercentMilli(TakeUntil(text, ' '))) {
    if (Consume(text, "of ")) whole = text;
  }
  Number percent_milli;
  std::string_view whole;
};

void ReadSeffIdentity(NamedValues& values, TextPool& texts, Record& record) {
  values.Expect(ReadSummaryId(values.Plain("Job ID"), texts, record), "Job ID", "a job's number");
  // The array's own waiting record has no task, which seff prints as a number too.
  if (const std::string_view task = values.Plain("Array Job ID"); !task.empty() && !task.ends_with("_4294967294")) {
    values.Expect(ReadSummaryId(task, texts, record), "Array Job ID", "an id such as 123_4");
  }
  record.cluster = texts.Intern(values.Plain("Cluster"));
  std::string_view owner = values.Raw("User/Group");
  record.user = texts.Intern(TakeUntil(owner, '/'));
  record.group = texts.Intern(owner);

  record.state = values.JobState("State");
  std::string_view remark = values.Raw("State");
  TakeUntil(remark, '(');
  if (Consume(remark, "exit code ")) record.exit_code = TakeDigits(remark);
}

void ReadSeffCpu(NamedValues& values, Record& record) {
  std::string_view whole = SeffShare(values.Plain("CPU Efficiency")).whole;
  const Number core_seconds = ParseDuration(TakeUntil(whole, ' '));
  values.Expect(core_seconds && !whole.empty(), "CPU Efficiency", "a share such as 50.00% of 04:00:00 core-walltime");

  const bool has_one_core = values.Has("Cores");
  record.nodes = values.Count("Nodes").Or(values.Count("Cores") == 1 ? 1 : Number());
  record.cpus = has_one_core ? values.Count("Cores") : record.nodes * values.Count("Cores per node");
  // The wall-clock line is missing before Slurm 17.11. Cores per node are rounded down, so it tells the true count.
  record.elapsed_s = values.Seconds("Job Wall-clock time").Or(core_seconds / record.cpus);
  if (const Number cpus = core_seconds / record.elapsed_s; cpus > 0 && cpus * record.elapsed_s == core_seconds) {
    record.cpus = cpus;
  }
  record.cpu_ms = values.Seconds("CPU Utilized") * kMilli;
}

void ReadSeffMemory(NamedValues& values, Record& record) {
  const SeffShare share(values.Plain("Memory Efficiency"));
  const Number allocated = ParseSize(share.whole);
  values.Expect(allocated && share.whole.ends_with('B'), "Memory Efficiency", "a share such as 25.00% of 16.00 GB");
  record.mem_alloc_bytes = allocated.IfPositive();
  record.sum_rss_bytes = values.Size("Memory Utilized").IfPositive();  // Zero where no sample was taken.
  record.rounded_cells = 2;

  // Both figures have two decimals, so the larger is the more exact: 51.75% says more than 3.03 GB.
  std::string_view used = values.Plain("Memory Utilized");
  if (record.mem_alloc_bytes && record.sum_rss_bytes && share.percent_milli > ParsePercentMilli(TakeUntil(used, ' '))) {
    record.sum_rss_bytes = (allocated * share.percent_milli / (100 * kMilli)).Or(record.sum_rss_bytes);
  }
}

void TakeSeff(std::string_view& text, Log& log) {
  const std::string_view start = text;
  NamedValues values;
  while (const auto line = TakeLabelledLine(text)) {
    values.Add(line->label, line->value);
    if (line->label == "Memory Efficiency") break;
    // Mail programs and web pages may set the lines apart.
    while (!text.empty() && Trim(FirstLine(text)).empty()) TakeLine(text);
    if (IsJobIdLine(FirstLine(text))) break;
  }
  if (!values.Has("User/Group")) return;

  Record record{.source = Source::kSeff};
  ReadSeffIdentity(values, log.sink.texts(), record);
  if (record.state != State::kPending) {
    ReadSeffCpu(values, record);
    ReadSeffMemory(values, record);
  }
  // Of a running job, seff sees only the steps that have ended.
  if (IsLive(record.state)) record.cpu_ms = record.sum_rss_bytes = {};
  values.Deliver(record, start, log.sink);
}

}  // namespace

extern const LogLayout kSeffLayout{LogLayout::Kind::kReport, {"User/Group: "}, IsJobIdLine, TakeSeff};

}  // namespace effarchive
