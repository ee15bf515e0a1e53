// What PBS sites' epilogues append to a log, and the server's e-mail at a job's end. Each site words its own, but all
// are labelled values below the job's id:
//
//   Job ID:    123.head                    Job Id:          123.gadi-pbs      PBS Job Id: 123.head
//   Limits:    nodes=1:ppn=8,...           NCPUs Requested: 16                Exit_status=0
//   Resources: cput=00:00:21,...           CPU Time Used:   00:00:21          resources_used.cput=00:00:21

#include "parsers/joblog/pbs_epilogue.h"

#include <array>

#include "model/strings.h"
#include "parsers/joblog/layout.h"
#include "parsers/pbs/job_reader.h"
#include "parsers/pbs/qstat_full.h"
#include "parsers/pbs/states.h"
#include "parsers/pbs/values.h"
#include "parsers/text/lines.h"

namespace effarchive {
namespace {

// What a label stands for: an attribute's name, or the start of the names in a list of resources.
struct EpilogueLabel {
  std::string_view label, attribute;
};

constexpr std::string_view kAskedList = "Resource_List.", kUsedList = "resources_used.", kEitherList = "?.";

constexpr auto kEpilogueLabels = std::to_array<EpilogueLabel>({
    {"User", "user"},
    {"User ID", "user"},
    {"Username", "user"},
    {"Group", "group"},
    {"Group ID", "group"},
    {"Job Name", "jobname"},
    {"Queue", "queue"},
    {"Queue Name", "queue"},
    {"Account", "account"},
    {"Account String", "account"},
    {"Project", "project"},
    {"Exec host", "exec_host"},
    {"Exit Status", "Exit_status"},
    {"Exit Code", "Exit_status"},
    {"Job Exit Value", "Exit_status"},
    {"Limits", kAskedList},
    {"Resource List", kAskedList},
    {"Resources Requested", kAskedList},
    {"Asked Resources", kAskedList},
    {"Resources Used", kUsedList},
    {"Used Resources", kUsedList},
    {"Rsrc Used", kUsedList},
    {"Resources", kEitherList},
    {"NCPUs Requested", "Resource_List.ncpus"},
    {"NGPUs Requested", "Resource_List.ngpus"},
    {"Memory Requested", "Resource_List.mem"},
    {"Walltime Requested", "Resource_List.walltime"},
    {"CPU Time Used", "resources_used.cput"},
    {"Memory Used", "resources_used.mem"},
    {"Walltime Used", "resources_used.walltime"},
});

// The time in a title above the id: `Resource Usage on 2025-06-02 00:24:42:`, `Begin PBS Epilogue DATE [EPOCH]`.
std::optional<std::string_view> StampOfEpilogueTitle(std::string_view line) {
  line = Trim(line);
  if (Consume(line, "Resource Usage on ")) return line.substr(0, line.rfind(':'));
  if (!Consume(line, "Begin PBS Epilogue ")) return std::nullopt;
  const std::string_view last_word = line.substr(line.rfind(' ') + 1);
  return last_word.size() == 10 && ParseInteger(last_word) ? last_word : line;
}

// `cput=00:00:21,mem=4160kb`
void ReadResourceList(std::string_view kind, std::string_view list, PbsAttributes& attributes) {
  if (kind == kEitherList) {
    const bool is_usage = Contains(list, "cput=") && Contains(list, "vmem=") && !Contains(list, "nodes=");
    kind = is_usage ? kUsedList : kAskedList;
  }
  for (std::string_view value : SplitList(list)) {
    const std::string name = std::string(kind).append(TakeUntil(value, '='));
    attributes.Add(name, value);
  }
}

// Reads `name=value`, or `Label: value` as often as the line has it. Says whether it was either.
bool ReadEpilogueLine(std::string_view line, PbsAttributes& attributes) {
  line = Trim(line);
  if (line.starts_with("Exit_status=") || line.starts_with(kUsedList)) {
    const std::string_view name = TakeUntil(line, '=');
    attributes.Add(name, line);
    return true;
  }
  const bool is_labelled = Contains(line, ":");
  while (Contains(line, ":")) {
    const std::string_view label = Trim(TakeUntil(line, ':'));
    line = Trim(line);
    const std::string_view value = line.substr(0, line.find_first_of(" \t"));
    line.remove_prefix(value.size());
    const auto* known =
        std::ranges::find_if(kEpilogueLabels, [&](const auto& one) { return EqualsIgnoringCase(one.label, label); });
    if (known == kEpilogueLabels.end()) continue;
    if (known->attribute.ends_with('.')) {
      ReadResourceList(known->attribute, value, attributes);
    } else {
      attributes.Add(known->attribute, value);
    }
  }
  return is_labelled;
}

bool OpensEpilogue(std::string_view line) {
  // Just so, an id more likely heads qstat's listing, which must not be taken for a log.
  return StampOfEpilogueTitle(line) || (!line.starts_with(kQstatJobHeading) && IdOfPbsEpilogue(line));
}

void TakeEpilogueBody(std::string_view& text, PbsAttributes& attributes) {
  constexpr int kMostOtherLines = 3;
  for (int other_lines = 0; !text.empty() && other_lines <= kMostOtherLines;) {
    std::string_view rest = text;
    const std::string_view line = TakeLine(rest);
    if (StampOfEpilogueTitle(line) || IdOfPbsEpilogue(line) || line.starts_with("End PBS ")) return;
    text = rest;
    if (ReadEpilogueLine(line, attributes)) {
      other_lines = 0;
    } else if (attributes.Has(PbsAttribute::kUsedTime) && !Trim(line).empty()) {
      return;
    } else {
      ++other_lines;
    }
  }
}

void TakeEpilogue(std::string_view& text, Log& log) {
  using enum PbsAttribute;
  std::string_view line = TakeLine(text);
  const std::optional<std::string_view> stamp = StampOfEpilogueTitle(line);
  if (stamp) line = TakeLine(text);
  const std::optional<std::string_view> id = IdOfPbsEpilogue(line);
  if (!id) return;

  PbsJobReader reader(Source::kPbsEpilogue, log.stamps, log.sink);
  PbsAttributes& attributes = reader.Begin(*id, line);
  TakeEpilogueBody(text, attributes);
  if (!attributes.Has(kUsedTime)) {  // Prologues look alike, but show no usage.
    if (attributes.Has(kUsedCpuTime)) log.sink.Reject(line, "this job's summary is cut short before its walltime");
    return;
  }
  std::optional<Record> record = reader.Finish(State::kUnknown);
  if (!record) return;
  record->end = log.stamps.Read(stamp.value_or(""));
  record->rounded_cells = Contains(attributes[kMemory], ".") || Contains(attributes[kUsedMemory], ".") ? 1 : 0;
  log.sink.Accept(*record);
}

// `qstat -f $PBS_JOBID`, as scripts print it, or an epilogue that starts as it does.
void TakeQstatEcho(std::string_view& text, Log& log) {
  std::string_view rest = text;
  const std::string_view heading = TakeLine(rest);
  PbsJobReader reader(Source::kQstat, log.stamps, log.sink);
  PbsAttributes& attributes = reader.Begin(Trim(heading.substr(kQstatJobHeading.size())), heading);
  for (std::string_view next = rest; TakeQstatLine(next, attributes);) rest = next;
  const std::optional<State> state = ParsePbsStateLetter(attributes[PbsAttribute::kState]);
  if (!state) return TakeEpilogue(text, log);

  text = rest;
  std::optional<Record> record = reader.Finish(*state);
  if (!record) return;
  // That a job had just begun when it said so is no news, and must not leave it running for ever.
  if (IsLive(record->state) && record->elapsed_s <= 0) {
    record->source = Source::kPbsLogPath;
    record->state = State::kUnknown;
    record->elapsed_s = record->cpu_ms = record->sum_rss_bytes = {};
  }
  log.sink.Accept(*record);
}

bool OpensQstatEcho(std::string_view line) { return line.starts_with(kQstatJobHeading) && IdOfPbsEpilogue(line); }

}  // namespace

std::optional<std::string_view> IdOfPbsEpilogue(std::string_view line) {
  line = Trim(line);
  Consume(line, "PBS ");
  const std::string_view label = Trim(TakeUntil(line, ':'));
  if (!EqualsIgnoringCase(label, "Job ID") && !EqualsIgnoringCase(label, "JobID")) return std::nullopt;
  // The server's name tells it from an id of Slurm's, whose sites print the same labels.
  const std::string_view id = Trim(line);
  const bool names_server = Contains(id, ".") && std::ranges::any_of(id, IsLetter) && !id.ends_with(".batch");
  if (!names_server || id.find_first_of(" |=") != std::string_view::npos || !ParsePbsId(id)) return std::nullopt;
  return id;
}

extern const LogLayout kPbsEpilogueLayout{
    LogLayout::Kind::kFooter, {"Resource Usage on ", "cput="}, OpensEpilogue, TakeEpilogue};
extern const LogLayout kQstatEchoLayout{LogLayout::Kind::kEcho, {kQstatJobHeading}, OpensQstatEcho, TakeQstatEcho};

}  // namespace effarchive
