// `qstat -f`: a `Job Id:` line, then a line for each attribute, or with `-F dsv` all of a job on one line.

#include "base/strings.h"
#include "parsers/pbs/formats.h"
#include "parsers/pbs/job_reader.h"
#include "parsers/pbs/values.h"
#include "parsers/text/lines.h"
#include "parsers/text/splitters.h"

namespace effarchive {
namespace {

constexpr std::string_view kQstatJobHeading = "Job Id: ";

bool IsJobHeading(std::string_view line) { return line.starts_with(kQstatJobHeading); }
std::size_t MeasureListedJobs(std::string_view text) { return LastRecordStart(text, IsJobHeading); }

// Removes the `    name = ` that starts an attribute's line, and returns the name; empty if it is no such line.
// Values can hold raw line breaks, so nothing looser will do.
std::string_view TakeAttributeName(std::string_view& line) {
  constexpr std::string_view kIndent = "    ";
  if (!line.starts_with(kIndent)) return {};
  std::string_view rest = line.substr(kIndent.size());
  const std::string_view name = TakeUntil(rest, ' ');
  if (name.empty() || !Consume(rest, "=")) return {};
  Consume(rest, " ");
  line = rest;
  return name;
}

// qstat folds a long value anywhere, with a line break and a tab, which a pasted copy has as eight blanks.
bool ConsumeFold(std::string_view& text) { return Consume(text, "\t") || Consume(text, "        "); }

// Removes a line from below a job's heading, or more if it is a wanted attribute that is folded.
void TakeQstatLine(std::string_view& text, PbsAttributes& attributes) {
  std::string_view line = TakeLine(text);
  const std::string_view name = TakeAttributeName(line);
  if (name.empty()) return;
  const std::optional<PbsAttribute> attribute = attributes.Add(name, Trim(line));
  if (!attribute || !ConsumeFold(text)) return;
  attributes.Rewrite(*attribute, [&](std::string& value) {
    value = line;
    do {
      value += TakeLine(text);
    } while (ConsumeFold(text));
    value.erase(value.find_last_not_of(' ') + 1);
  });
}

void ReadQstatFull(std::string_view text, const Zone& zone, RecordSink& sink) {
  PbsJobReader reader(Source::kQstat, StampReader(zone), sink);
  const bool is_unterminated = !text.ends_with('\n');
  while (!text.empty()) {
    std::string_view heading = TakeLine(text);
    if (!Consume(heading, kQstatJobHeading)) continue;
    PbsAttributes& attributes = reader.Begin(Trim(heading), heading);
    while (!text.empty() && !IsJobHeading(text)) TakeQstatLine(text, attributes);
    if (!text.empty() || !is_unterminated || reader.KeepUnterminated()) reader.AcceptListed();
  }
}

bool OpensListedJob(std::string_view text) {
  if (!IsJobHeading(text)) return false;
  std::string_view line = FirstLine(AfterFirstLine(text));
  return !TakeAttributeName(line).empty();
}

bool ContinuesListedJob(std::string_view line) {
  const bool is_centred_title = line.starts_with("         ") && Contains(line, "Job ");
  return !Trim(line).empty() && !is_centred_title && (!TakeAttributeName(line).empty() || ConsumeFold(line));
}

// A job's environment and its arguments can hold raw line breaks. One of these always comes after them.
bool FollowsEnvironment(std::string_view line) {
  constexpr auto kLateNames =
      std::to_array<std::string_view>({"euser", "comment", "etime", "run_count", "project", "Exit_status",
                                       "exit_status", "start_time", "start_count", "fault_tolerant"});
  return std::ranges::count(kLateNames, TakeAttributeName(line)) > 0;
}

std::size_t MeasureListing(std::string_view text) {
  bool is_within = true;
  return MeasureLines(text, [&](std::string_view line) {
    if (is_within && ContinuesListedJob(line)) return true;
    is_within = !Trim(line).empty();
    // An epilogue may start as a job's listing does.
    return !is_within || OpensListedJob(text.substr(line.data() - text.data()));
  });
}

bool OpensQstatFull(const InputHead& head) { return OpensListedJob(head.text); }

std::unique_ptr<Splitter> OpenQstatFull(const InputHead& head) {
  return SplitBetweenRecords(
      {MeasureListing, FollowsEnvironment}, MeasureListedJobs,
      [zone = head.options.zone](std::string_view text, bool, RecordSink& sink) { ReadQstatFull(text, zone, sink); });
}

// What stands between a job's id and its name: a vertical bar, unless -D chose another. Empty if none does.
std::string_view DsvDelimiter(std::string_view line) {
  if (!Consume(line, kQstatJobHeading)) return {};
  const auto is_of_id = [](char c) { return IsLetter(c) || IsDigit(c) || Contains(".-_[]", std::string_view(&c, 1)); };
  const auto id_size = static_cast<std::size_t>(std::ranges::find_if_not(line, is_of_id) - line.begin());
  const std::size_t name = line.find("Job_Name=", id_size);
  return name == std::string_view::npos ? "" : line.substr(id_size, name - id_size);
}

// Removes the text up to the next delimiter that no backslash guards.
std::string_view TakeDsvField(std::string_view& line, std::string_view delimiter) {
  const auto is_guarded = [&](std::size_t at) { return (at - (line.substr(0, at).find_last_not_of('\\') + 1)) % 2; };
  std::size_t end = line.find(delimiter);
  while (end != std::string_view::npos && is_guarded(end)) end = line.find(delimiter, end + 1);
  const std::string_view field = line.substr(0, end);
  line.remove_prefix(field.size());
  Consume(line, delimiter);
  return field;
}

void ReadDsvFields(std::string_view line, std::string_view delimiter, PbsAttributes& attributes) {
  while (!line.empty()) {
    std::string_view value = TakeDsvField(line, delimiter);
    const std::string_view name = TakeUntil(value, '=');
    const std::optional<PbsAttribute> attribute = attributes.Add(name, Trim(value));
    if (!attribute || !Contains(value, "\\")) continue;
    attributes.Rewrite(*attribute, [&](std::string& plain) { AppendWithoutBackslashes(value, plain); });
  }
}

void ReadQstatDsv(std::string_view text, std::string_view delimiter, const Zone& zone, RecordSink& sink) {
  PbsJobReader reader(Source::kQstat, StampReader(zone), sink);
  const bool is_unterminated = !text.ends_with('\n');
  while (!text.empty()) {
    std::string_view line = TakeLine(text);
    if (!Consume(line, kQstatJobHeading)) continue;
    const std::string_view id = TakeDsvField(line, delimiter);
    ReadDsvFields(line, delimiter, reader.Begin(Trim(id), id));
    if (!text.empty() || !is_unterminated || reader.KeepUnterminated()) reader.AcceptListed();
  }
}

bool IsDsvLine(std::string_view line) { return !DsvDelimiter(line).empty(); }

std::unique_ptr<Splitter> OpenQstatDsv(const InputHead& head) {
  const std::string delimiter(DsvDelimiter(FirstLine(head.text)));
  const auto is_job = [delimiter](std::string_view line) { return DsvDelimiter(line) == delimiter; };
  return SplitBetweenRecords(LinesThat(is_job), MeasureListedJobs,
                             [delimiter, zone = head.options.zone](std::string_view text, bool, RecordSink& sink) {
                               ReadQstatDsv(text, delimiter, zone, sink);
                             });
}

}  // namespace

const Format kQstatFullFormat{"qstat -f", {"job id: "}, OpensQstatFull, OpenQstatFull};
const Format kQstatDsvFormat{"qstat -F dsv", {"job_name="}, OpensWith<IsDsvLine>, OpenQstatDsv};

}  // namespace effarchive
