// What `jobinfo` prints. Sites have changed its labels, and some name the job only in a banner above it:
//
//   Job 125 for user 'u0001'
//   ...
//   Name                : relax
//   Cores               : 1
//   State               : COMPLETED
//   Reserved walltime   : 10:00:00
//   Used CPU time       : 00:00:05 (efficiency: 56.58%)
//   Mem reserved        : 10G/node

#include <array>

#include "model/notes.h"
#include "model/strings.h"
#include "parsers/joblog/layout.h"
#include "parsers/text/lines.h"
#include "parsers/text/named_values.h"
#include "parsers/text/opening.h"
#include "parsers/text/values.h"

namespace effarchive {
namespace {

struct JobinfoSynonym {
  std::string_view label, usual_label;
};

constexpr auto kJobinfoSynonyms = std::to_array<JobinfoSynonym>({
    {"Job name", "Name"},
    {"CPUs", "Cores"},
    {"ExitCode", "Exit code"},
    {"Submit time", "Submit"},
    {"Start time", "Start"},
    {"End time", "End"},
    {"Reserved memory", "Mem reserved"},
    {"Total memory reserved", "Mem reserved"},
    {"Max memory used", "Full Max Mem usage"},
    {"Maximum memory used", "Full Max Mem usage"},
    {"Max Mem (Node/step)", "Max Mem used"},
    {"Max disk read", "Max Disk Read"},
    {"Max disk write", "Max Disk Write"},
    {"Allocated GPUs", "GPUs"},
});

// The number in `Job 123 for user 'u0001'`.
Number JobOfBanner(std::string_view line) {
  line = Trim(line);
  const Number number = Consume(line, "Job ") ? TakeDigits(line) : Number();
  return line.starts_with(" for user ") ? number : Number();
}

bool StartsJobinfoDetails(std::string_view line) {
  if (IsJobIdLine(line)) return true;
  line = Trim(line);
  return Consume(line, "Name ") && Trim(line).starts_with(':');
}

bool OpensJobinfo(std::string_view line) { return JobOfBanner(line) || StartsJobinfoDetails(line); }

NamedValues TakeJobinfoDetails(std::string_view& text) {
  NamedValues values;
  while (const auto line = TakeLabelledLine(text)) {
    const auto* synonym = std::ranges::find(kJobinfoSynonyms, line->label, &JobinfoSynonym::label);
    values.Add(synonym == kJobinfoSynonyms.end() ? line->label : synonym->usual_label, line->value);
    const std::string_view next = FirstLine(text);
    if (IsJobIdLine(next) || (values.Has("Name") && StartsJobinfoDetails(next))) break;
  }
  return values;
}

// The line lists the states of the job and of its steps, such as `CANCELLED,TIMEOUT`. The most telling is the job's.
State ReadJobinfoState(NamedValues& values) {
  constexpr std::array kMostTellingFirst{State::kRunning,  State::kTimeout,     State::kNodeFail,  State::kPreempted,
                                         State::kRequeued, State::kOutOfMemory, State::kCancelled, State::kFailed};
  const std::vector<std::string_view> listed = SplitList(values.Plain("State"));
  for (const State state : kMostTellingFirst) {
    if (std::ranges::find(listed, state, ParseState) != listed.end()) return state;
  }
  return values.JobState("State");
}

// `2`, or by type, `a100=2`.
Number CountJobinfoGpus(std::string_view list) {
  Number gpus;
  for (const std::string_view item : SplitList(list)) {
    gpus = SumKnown(gpus, ParseCount(item.substr(item.find_last_of("=:") + 1)));
  }
  return gpus;
}

void ReadJobinfoAllocation(NamedValues& values, TextPool& texts, Record& record) {
  const bool counts_nodes = values.Has("Nodelist");
  record.node_list = texts.Intern(values.Plain(counts_nodes ? "Nodelist" : "Nodes"));
  record.nodes = values.Count(counts_nodes ? "Nodes" : "Number of Nodes");
  if (!record.nodes && record.node_list && record.node_list.view().find_first_of("[,") == std::string_view::npos) {
    record.nodes = 1;
  }
  record.cpus = values.Count("Cores");
  record.gpus = CountJobinfoGpus(values.Plain("GPUs"));

  std::string_view scope = values.Plain("Mem reserved");
  const std::string_view size = TakeUntil(scope, '/');
  values.Expect(values.Has("Mem reserved") && (size.empty() || size.ends_with('?') || ParseSize(size)), "Mem reserved",
                "a size such as 10G/node");
  record.req_mem_bytes = ParseSize(size).IfPositive();
  if (record.req_mem_bytes && !scope.empty()) {
    record.req_mem_scope = scope == "node" ? MemoryScope::kPerNode : MemoryScope::kPerCpu;
  }
}

// The time is cut to whole seconds, but the efficiency beside it was worked out with the fraction.
Number ReadJobinfoCpuMs(NamedValues& values, const Record& record) {
  const Number whole_ms = values.Seconds("Used CPU time") * kMilli;
  std::string_view percent = values.Plain("CPU efficiency");
  if (percent.empty()) {
    const std::string_view line = values.Raw("Used CPU time");
    percent = line.substr(line.rfind(' ') + 1);
    percent = percent.substr(0, percent.find(')'));
  }
  const Number exact_ms = record.elapsed_s * record.cpus * ParsePercentMilli(percent) / 100;
  return whole_ms && exact_ms >= whole_ms && exact_ms < whole_ms + kMilli ? exact_ms : whole_ms;
}

void ReadJobinfoUsage(NamedValues& values, TextPool& texts, Record& record) {
  record.cpu_ms = ReadJobinfoCpuMs(values, record);
  // Zero where no sample was taken.
  record.max_rss_bytes = values.Size("Max Mem used").IfPositive();
  record.sum_rss_bytes = values.Size("Full Max Mem usage").IfPositive();
  record.max_read_bytes = values.Size("Max Disk Read");
  record.max_write_bytes = values.Size("Max Disk Write");
  record.sum_read_bytes = values.Size("Total Disk Read");
  record.sum_write_bytes = values.Size("Total Disk Write");
  record.sum_gpu_peak_milli = ParsePercentMilli(values.Plain("Max GPU utilization"));
  record.sum_gpu_mem_bytes = ParseSize(values.Plain("Max GPU memory used"));
  record.notes = WithNote(record.notes, note::kGpuEff, ParsePercentMilli(values.Plain("Average GPU usage")), texts);
  record.rounded_cells = 2;
}

Record ReadJobinfoJob(NamedValues& values, Log& log) {
  TextPool& texts = log.sink.texts();
  Record record{.source = Source::kJobinfo, .state = ReadJobinfoState(values)};
  record.name = texts.Intern(values.Raw("Name"));
  record.user = texts.Intern(values.Plain("User"));
  record.account = texts.Intern(values.Plain("Account"));
  record.cluster = texts.Intern(values.Plain("Cluster"));
  record.partition = texts.Intern(values.Plain("Partition"));
  record.submit = values.Stamp("Submit", log.stamps);
  record.start = values.Stamp("Start", log.stamps);
  record.time_limit_s = values.Seconds("Reserved walltime");
  record.elapsed_s = values.Seconds("Used walltime");
  ReadJobinfoAllocation(values, texts, record);
  if (IsLive(record.state)) return record;
  record.end = values.Stamp("End", log.stamps);
  values.ReadExitCode("Exit code", record);
  ReadJobinfoUsage(values, texts, record);
  return record;
}

void TakeJobinfo(std::string_view& text, Log& log) {
  const Number banner_job = JobOfBanner(FirstLine(text));
  if (banner_job) {
    TakeLine(text);
    const std::string_view details = FromOpeningLine(text, OpensJobinfo).value_or("");
    if (!StartsJobinfoDetails(FirstLine(details))) return;
    text = details;
  }
  const std::string_view start = text;
  NamedValues values = TakeJobinfoDetails(text);
  if (!values.Has("Reserved walltime")) return;

  // Its last lines are on the disk. A value before them that ends the file may have lost its end.
  if (text.empty() && !start.ends_with('\n') && !values.Has("Max Disk Write") && !values.Has("Total Disk Read")) {
    values.Spoil(start.substr(start.size()), "the report is cut short");
  }
  Record record = ReadJobinfoJob(values, log);
  if (values.Has("Job ID")) {
    values.Expect(ReadSummaryId(values.Plain("Job ID"), log.sink.texts(), record), "Job ID", "a job's number");
  } else if (banner_job || log.name.job) {
    record.id = banner_job ? JobId{banner_job, IdForm::kRaw} : *log.name.job;
  } else {
    log.sink.Reject(start, "this jobinfo report names no job: put the id in the file's name, as in jobinfo-123.out");
    return;
  }
  record.raw_id = record.id.form == IdForm::kRaw ? record.id.number : banner_job;
  values.Deliver(record, start, log.sink);
}

}  // namespace

extern const LogLayout kJobinfoLayout{LogLayout::Kind::kReport, {"Reserved walltime"}, OpensJobinfo, TakeJobinfo};

}  // namespace effarchive
