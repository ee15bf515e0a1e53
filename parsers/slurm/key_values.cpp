#include "parsers/slurm/key_values.h"

#include "base/strings.h"
#include "model/rules/repeated_hour.h"
#include "parsers/slurm/labels.h"

namespace effarchive {
namespace {

// Such as `NtasksPerN:B:S:C=0`. Base64 may end in `=` too, but only after far more than any key's length.
bool OpensWithKey(std::string_view text) {
  constexpr std::size_t kLongestKey = 24;
  const std::string_view start = text.substr(0, kLongestKey + 1);
  return start.find('=') < start.find(' ');
}

// A value may hold blanks, as a stamp does under SLURM_TIME_FORMAT, or the group `domain users`.
std::size_t SizeUpToNextKey(std::string_view text) {
  std::size_t blank = text.find(' ');
  while (blank != std::string_view::npos && !OpensWithKey(text.substr(blank + 1))) blank = text.find(' ', blank + 1);
  return blank;
}

void ReadControllerIds(NamedValues& values, TextPool& texts, Record& record) {
  record.raw_id = values.Count("JobId");
  values.Expect(static_cast<bool>(record.raw_id), "JobId", "a whole number");
  record.id = {.number = record.raw_id};

  const bool says_pack = values.Has("PackJobId");  // The name of a heterogeneous job before Slurm 20.02.
  if (const Number array = values.Count("ArrayJobId")) {
    const std::string_view tasks = values.Plain("ArrayTaskId");
    const bool is_valid = !tasks.empty() && tasks.find_first_not_of("0123456789,-:%.") == std::string_view::npos;
    values.Expect(is_valid, "ArrayTaskId", "a number or a range");
    const Number index = ParseInteger(tasks);
    record.id = index ? JobId{.number = array, .form = IdForm::kArrayTask, .index = index}
                      : JobId{.number = array, .form = IdForm::kArrayRange, .range = texts.Intern(tasks)};
  } else if (const Number leader = values.Count(says_pack ? "PackJobId" : "HetJobId")) {
    const std::string_view key = says_pack ? "PackJobOffset" : "HetJobOffset";
    record.id = {.number = leader, .form = IdForm::kHetComponent, .index = values.Count(key)};
    values.Expect(static_cast<bool>(record.id.index), key, "a whole number");
  }
}

}  // namespace

void SplitKeyValues(std::string_view line, std::span<const FreeTextKey> free_texts, NamedValues& values) {
  // A write that a full disk cut short is followed by the next, with no line break.
  if (const std::size_t first = line.find(" UserId=");
      first != std::string_view::npos && Contains(line.substr(first + 1), " UserId=")) {
    values.Spoil(line, "two jobs run together in one line");
  }
  for (line = Trim(line); !line.empty(); line = Trim(line)) {
    if (!OpensWithKey(line)) {
      line.remove_prefix(std::min(SizeUpToNextKey(line), line.size()));
      continue;
    }
    const std::string_view key = TakeUntil(line, '=');
    const auto free_text = std::ranges::find(free_texts, key, &FreeTextKey::key);
    const bool is_free_text = free_text != free_texts.end();
    const std::string_view value = line.substr(0, is_free_text ? line.rfind(free_text->next) : SizeUpToNextKey(line));
    values.Add(key, is_free_text ? value : Trim(value));
    line.remove_prefix(value.size());
  }
}

Tres ReadControllerTres(NamedValues& values, std::string_view key, TextPool& texts, Text& stored) {
  const std::string_view list = values.Plain(key);
  if (list.empty()) return {};
  const std::optional<Tres> tres = ParseTres(list);
  values.Expect(tres.has_value(), key, "a list such as cpu=8,mem=16G");
  stored = texts.Intern(list);
  return tres.value_or(Tres{});
}

Record ReadControllerJob(NamedValues& values, StampReader& stamps, TextPool& texts) {
  Record record;
  ReadControllerIds(values, texts, record);
  record.state = values.JobState("JobState");
  record.name = texts.Intern(values.Raw(values.Has("JobName") ? "JobName" : "Name"));
  record.user = texts.Intern(values.Plain("UserId"));
  record.group = texts.Intern(values.Plain("GroupId"));
  record.account = texts.Intern(values.Plain("Account"));
  record.partition = texts.Intern(values.Plain("Partition"));
  record.qos = texts.Intern(values.Plain("QOS"));
  const auto either = [&](const char* of_scontrol, const char* of_jobcomp) {
    return values.Plain(values.Has(of_scontrol) ? of_scontrol : of_jobcomp);
  };
  SetLabels({either("Reservation", "ReservationName"), either("WCKey", "WcKey"), values.Plain("Reason")}, texts,
            record);
  record.node_list = texts.Intern(values.Plain("NodeList"));
  record.submit = values.Stamp("SubmitTime", stamps);
  record.eligible = values.Stamp("EligibleTime", stamps);
  // The controller gives a start to a job that never had a node: a forecast, or the time it was cancelled.
  if (record.node_list) record.start = values.Stamp("StartTime", stamps);
  record.end = values.Stamp("EndTime", stamps);
  NoteRepeats(stamps, record, texts);
  values.ReadExitCode("ExitCode", record);
  return record;
}

}  // namespace effarchive
