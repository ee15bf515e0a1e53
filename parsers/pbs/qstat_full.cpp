// `qstat -f`: a `Job Id:` line, then a line for each attribute, or with `-F dsv` all of a job on one line.

#include "parsers/pbs/qstat_full.h"

#include "model/strings.h"
#include "parsers/pbs/formats.h"
#include "parsers/pbs/job_reader.h"
#include "parsers/pbs/values.h"
#include "parsers/text/lines.h"
#include "parsers/text/opening.h"
#include "parsers/text/screen_format.h"
#include "parsers/text/splitters.h"

namespace effarchive {
namespace {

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

bool RecogniseQstatFull(const InputHead& head) {
  std::string_view text = FromOpeningLine(head.text, IsJobHeading).value_or("");
  TakeLine(text);
  std::string_view line = TakeLine(text);
  return !TakeAttributeName(line).empty();
}

std::unique_ptr<Splitter> OpenQstatFull(const InputHead& head) {
  return SplitBetweenRecords(
      MeasureListedJobs,
      [zone = head.options.zone](std::string_view text, bool, RecordSink& sink) { ReadQstatFull(text, zone, sink); });
}

// What stands between the first job's id and its name: a vertical bar, unless -D chose another. Empty if none does.
std::string_view DsvDelimiter(std::string_view head) {
  std::optional<std::string_view> jobs = FromOpeningLine(head, IsJobHeading);
  if (!jobs) return {};
  const std::string_view line = TakeLine(*jobs).substr(kQstatJobHeading.size());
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

bool RecogniseQstatDsv(const InputHead& head) { return !DsvDelimiter(head.text).empty(); }

std::unique_ptr<Splitter> OpenQstatDsv(const InputHead& head) {
  const std::string delimiter(DsvDelimiter(head.text));
  return SplitBetweenRecords(MeasureListedJobs,
                             [delimiter, zone = head.options.zone](std::string_view text, bool, RecordSink& sink) {
                               ReadQstatDsv(text, delimiter, zone, sink);
                             });
}

}  // namespace

bool TakeQstatLine(std::string_view& text, PbsAttributes& attributes) {
  std::string_view line = TakeLine(text);
  const std::string_view name = TakeAttributeName(line);
  if (name.empty()) return ConsumeFold(line);
  const std::optional<PbsAttribute> attribute = attributes.Add(name, Trim(line));
  if (!attribute || !ConsumeFold(text)) return true;
  attributes.Rewrite(*attribute, [&](std::string& value) {
    value = line;
    do {
      value += TakeLine(text);
    } while (ConsumeFold(text));
    value.erase(value.find_last_not_of(' ') + 1);
  });
  return true;
}

const Format kQstatFullFormat = ScreenFormat<RecogniseQstatFull, OpenQstatFull>("qstat -f");
const Format kQstatDsvFormat = ScreenFormat<RecogniseQstatDsv, OpenQstatDsv>("qstat -F dsv");

}  // namespace effarchive
