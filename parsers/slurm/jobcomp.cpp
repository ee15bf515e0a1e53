#include "parsers/slurm/jobcomp.h"

#include <array>

#include "base/strings.h"
#include "parsers/slurm/key_values.h"
#include "parsers/slurm/tres.h"
#include "parsers/text/lines.h"
#include "parsers/text/splitters.h"

namespace effarchive {
namespace {

constexpr std::array kJobcompFreeTexts{FreeTextKey{"Name", " JobState="}, FreeTextKey{"WorkDir", " ReservationName="}};

bool IsJobcompLine(std::string_view line) {
  line = Trim(line);
  return Consume(line, "JobId=") && TakeDigits(line) && line.starts_with(" UserId=");
}

void ReadJobcompResources(NamedValues& values, TextPool& texts, Record& record) {
  // Tres is the request, and the only word on memory and GPUs.
  const Tres requested = ReadControllerTres(values, "Tres", texts, record.req_tres);
  record.nodes = values.Count("NodeCnt").IfPositive().Or(requested.nodes);
  record.cpus = values.Count("ProcCnt").IfPositive().Or(requested.cpus);
  record.gpus = requested.gpus.Or(values.Has("Gres") ? CountGresGpus(values.Raw("Gres")) : Number());
  record.req_mem_bytes = requested.mem_bytes;
}

Record ReadJobcompJob(NamedValues& values, StampReader& stamps, TextPool& texts) {
  // A line ends with WorkDir up to Slurm 17.02, and with ExitCode since.
  values.Expect(values.Has("WorkDir"), "WorkDir", "a path");
  values.Expect(!values.Has("ReservationName") || Contains(values.Raw("ExitCode"), ":"), "ExitCode",
                "a status such as 0:0");

  Record record = ReadControllerJob(values, stamps, texts);
  record.source = Source::kJobcomp;
  // A requeued job is already waiting again when its line is written.
  if (record.state == State::kPending) record.state = State::kRequeued;
  record.cluster = texts.Intern(values.Plain("Cluster"));
  record.time_limit_s = values.Count("TimeLimit") * kMinute;
  record.elapsed_s = record.node_list ? record.end - record.start : 0;
  const bool awaits_its_hour = record.node_list && (stamps.RepeatOf(record.start) || stamps.RepeatOf(record.end));
  if (record.elapsed_s < 0 || awaits_its_hour) record.elapsed_s = {};
  ReadJobcompResources(values, texts, record);
  return record;
}

void ParseJobcomp(std::string_view text, StampReader stamps, RecordSink& sink) {
  NamedValues values;
  while (!text.empty()) {
    const std::string_view line = Trim(TakeLine(text));
    if (line.empty()) continue;
    if (!IsJobcompLine(line)) {
      sink.LeaveUnread(line, "a line of a jobcomp log should start with JobId= and UserId=");
      continue;
    }
    values.Clear();
    SplitKeyValues(line, kJobcompFreeTexts, values);
    values.Deliver(ReadJobcompJob(values, stamps, sink.texts()), line, sink);
  }
}

std::unique_ptr<Splitter> OpenJobcomp(const InputHead& head) {
  const StampReader stamps(head.options.zone, head.options.date_order);
  return SplitBetweenRecords(
      LinesThat(IsJobcompLine), WholeLinesSize,
      [stamps](std::string_view text, bool, RecordSink& sink) { ParseJobcomp(text, stamps, sink); });
}

}  // namespace

const Format kJobcompFormat{"jobcomp", {"jobid="}, OpensWith<IsJobcompLine>, OpenJobcomp};

}  // namespace effarchive
