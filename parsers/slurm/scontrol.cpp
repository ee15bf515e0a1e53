#include "parsers/slurm/scontrol.h"

#include <array>

#include "base/strings.h"
#include "base/values.h"
#include "parsers/limits.h"
#include "parsers/slurm/js1.h"
#include "parsers/slurm/key_values.h"
#include "parsers/slurm/tres.h"
#include "parsers/slurm/workflow_rule.h"
#include "parsers/text/lines.h"
#include "parsers/text/splitters.h"

namespace effarchive {
namespace {

constexpr std::array kScontrolFreeTexts{FreeTextKey{"JobName", " UserId="}, FreeTextKey{"Name", " UserId="}};

// A waiting job may ask for a range, such as `1-4`.
Number LeastOfRange(NamedValues& values, std::string_view key) {
  std::string_view range = values.Plain(key);
  const Number least = ParseCount(TakeUntil(range, '-'));
  values.Expect(least || values.Plain(key).empty(), key, "a whole number");
  return least.IfPositive();
}

// For clusters that do not count GPUs as a trackable resource.
Number CountScontrolGpus(const NamedValues& values, const Record& record) {
  if (values.Has("JOB_GRES") && record.start) return CountGresGpus(values.Raw("JOB_GRES"));
  if (values.Has("TresPerJob")) return CountGresGpus(values.Raw("TresPerJob"));
  const std::string_view per_node = values.Has("TresPerNode") ? "TresPerNode" : "Gres";
  return values.Has(per_node) ? CountGresGpus(values.Raw(per_node)) * record.nodes : Number();
}

void ReadScontrolResources(NamedValues& values, TextPool& texts, Record& record) {
  record.nodes = LeastOfRange(values, "NumNodes");
  record.cpus = LeastOfRange(values, "NumCPUs");

  // Up to Slurm 22.05 one list holds the request until the job starts, and then what it got.
  const bool has_one_list = values.Has("TRES");
  const Tres requested =
      ReadControllerTres(values, has_one_list && !record.start ? "TRES" : "ReqTRES", texts, record.req_tres);
  const Tres allocated =
      ReadControllerTres(values, has_one_list && record.start ? "TRES" : "AllocTRES", texts, record.alloc_tres);
  ApplyAllocatedTres(allocated, record);
  const Number listed_gpus = allocated.gpus.Or(requested.gpus);
  record.gpus = listed_gpus.IfPositive().Or(CountScontrolGpus(values, record)).Or(listed_gpus);

  record.req_mem_bytes = requested.mem_bytes;
  if (record.req_mem_bytes) return;
  const bool is_per_cpu = values.Has("MinMemoryCPU");
  record.req_mem_bytes = values.Size(is_per_cpu ? "MinMemoryCPU" : "MinMemoryNode").IfPositive();
  if (record.req_mem_bytes) record.req_mem_scope = is_per_cpu ? MemoryScope::kPerCpu : MemoryScope::kPerNode;
}

// With -o, these stand between the name and the user.
std::string_view WithoutTrailingIds(std::string_view name) {
  constexpr std::array kKeys{"HetJobIdSet=", "PackJobIdSet=", "SLUID=", "OriginalSLUID="};
  for (std::size_t blank = 0; (blank = name.rfind(' ')) != std::string_view::npos; name = name.substr(0, blank)) {
    if (std::ranges::none_of(kKeys, [&](const char* key) { return name.substr(blank + 1).starts_with(key); })) break;
  }
  return name;
}

Record ReadScontrolJob(NamedValues& values, StampReader& stamps, RecordSink& sink) {
  TextPool& texts = sink.texts();
  Record record = ReadControllerJob(values, stamps, texts);
  record.source = Source::kScontrol;
  values.Expect(values.Has("NumNodes"), "NumNodes", "a whole number");
  if (record.state == State::kPending) {
    record.start = {};
    record.node_list = {};
  }
  if (IsLive(record.state)) record.end = record.exit_code = record.exit_signal = {};  // A forecast, and zeros.
  record.elapsed_s = values.Seconds("RunTime");
  record.time_limit_s = values.Seconds("TimeLimit");
  ReadScontrolResources(values, texts, record);
  if (!ReadJs1(values.Raw("AdminComment"), texts, record)) WarnOfUnusableJs1(sink);
  record.name = texts.Intern(WithoutTrailingIds(record.name.view()));
  NameByWorkflowRule(values.Raw("Comment"), texts, record);
  return record;
}

// Pasted text may have lost its indentation, so a job's further lines are told by their first word.
bool ContinuesScontrolJob(std::string_view line) {
  line = Trim(line);
  const bool starts_with_key = Contains(line.substr(0, line.find(' ')), "=") && ToLower(line.front()) != line.front();
  return starts_with_key && !line.starts_with("JobId=") && !line.starts_with("NodeName=");
}

bool OpensScontrolJob(std::string_view line) {
  line = Trim(line);
  if (!Consume(line, "JobId=") || !TakeDigits(line)) return false;
  return !line.starts_with(" UserId=") && (Contains(line, " JobName=") || line.starts_with(" Name="));
}

Record TakeScontrolJob(std::string_view& text, NamedValues& values, StampReader& stamps, RecordSink& sink) {
  const bool may_be_cut = !text.ends_with('\n');
  do {
    SplitKeyValues(TakeLine(text), kScontrolFreeTexts, values);
  } while (ContinuesScontrolJob(FirstLine(text)));
  // All that is read comes before this key, or beside it.
  if (text.empty() && may_be_cut) values.Expect(values.Has("MinTmpDiskNode"), "MinTmpDiskNode", "a size");
  return ReadScontrolJob(values, stamps, sink);
}

void ParseScontrol(std::string_view text, StampReader stamps, RecordSink& sink) {
  NamedValues values;
  while (!text.empty()) {
    if (const std::string_view line = Trim(FirstLine(text)); line.starts_with("JobId=")) {
      values.Clear();
      values.Deliver(TakeScontrolJob(text, values, stamps, sink), line, sink);
    } else {
      TakeLine(text);  // A prompt, or the job's script.
    }
  }
}

std::unique_ptr<Splitter> OpenScontrol(const InputHead& head) {
  const StampReader stamps(head.options.zone, head.options.date_order);
  return SplitBetweenRecords(
      RecordsOfLines(OpensScontrolJob, ContinuesScontrolJob),
      [](std::string_view text) { return LastRecordStart(text, OpensScontrolJob); },
      [stamps](std::string_view text, bool, RecordSink& sink) { ParseScontrol(text, stamps, sink); });
}

}  // namespace

const Format kScontrolFormat{"scontrol", {"jobid="}, OpensWith<OpensScontrolJob>, OpenScontrol};

}  // namespace effarchive
