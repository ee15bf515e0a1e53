// The JSON of `rrdtool xport --json` and of ganglia-web. rrdtool long left keys bare and put strings in single
// quotes, which no JSON library takes, so the few members that are needed are looked up in the text.

#include "base/strings.h"
#include "parsers/ganglia/formats.h"
#include "parsers/ganglia/samples.h"

namespace effarchive {
namespace {

constexpr std::string_view kJsonQuotes = "\"'";

// The text from the value of the first member called `key`; its empty end if there is none.
std::string_view FromJsonMember(std::string_view text, std::string_view key) {
  for (std::size_t at = text.find(key); at != std::string_view::npos; at = text.find(key, at + 1)) {
    if (at > 0 && IsLetter(text[at - 1])) continue;  // `legend` is not `end`.
    std::string_view rest = text.substr(at + key.size());
    Consume(rest, "\"");
    if (rest = Trim(rest); Consume(rest, ":")) return Trim(rest);
  }
  return text.substr(text.size());
}

Number JsonNumberMember(std::string_view text, std::string_view key) {
  std::string_view value = FromJsonMember(text, key);
  return TakeDigits(value).IfPositive();
}

// Removes a string from the front of `text`, and returns what it holds.
std::optional<std::string_view> TakeJsonString(std::string_view& text) {
  if (text.empty() || !Contains(kJsonQuotes, text.substr(0, 1))) return std::nullopt;
  const char quote = text.front();
  text.remove_prefix(1);
  return TakeUntil(text, quote);
}

std::string JsonStringMember(std::string_view text, std::string_view key) {
  std::string_view value = FromJsonMember(text, key);
  return std::string(TakeJsonString(value).value_or(""));
}

void SkipJsonSeparators(std::string_view& text) {
  text.remove_prefix(std::min(text.find_first_not_of(", \t\r\n"), text.size()));
}

std::vector<std::string> JsonStringsMember(std::string_view text, std::string_view key) {
  std::vector<std::string> strings;
  std::string_view list = FromJsonMember(text, key);
  Consume(list, "[");
  for (SkipJsonSeparators(list); auto item = TakeJsonString(list); SkipJsonSeparators(list)) {
    strings.emplace_back(*item);
    CheckSeriesCount(strings.size());
  }
  return strings;
}

// Removes a row from within an array of arrays, and returns what its brackets hold.
std::optional<std::string_view> TakeJsonRow(std::string_view& text) {
  SkipJsonSeparators(text);
  if (!text.starts_with('[') || !Contains(text, "]")) return std::nullopt;
  return TakeUntil(text, ']').substr(1);
}

// Unknown if the array is cut short.
Number CountJsonRows(std::string_view text) {
  std::int64_t rows = 0;
  for (Consume(text, "["); TakeJsonRow(text);) ++rows;
  return text.starts_with(']') ? Number(rows) : Number();
}

// Calls `use(cells, where)` for each row of the array of arrays at the front of `text`, with quotes taken off.
void ForEachJsonRow(std::string_view text, RecordSink& sink, auto use) {
  std::vector<std::string_view> cells;
  Consume(text, "[");
  while (const std::optional<std::string_view> where = TakeJsonRow(text)) {
    cells.clear();
    for (std::string_view row = Trim(*where); !row.empty();) {
      std::string_view cell = Trim(TakeUntil(row, ','));
      cells.push_back(TakeJsonString(cell).value_or(cell));
      CheckSeriesCount(cells.size());
    }
    use(std::span<const std::string_view>(cells), *where);
  }
  if (!text.starts_with(']')) sink.Reject(text, "the JSON is cut short or damaged: a row such as [1.5] should be here");
}

void ReadXportJson(std::string_view text, const SeriesNamer& namer, const ParseOptions& /*options*/, RecordSink& sink) {
  const Number step_s = JsonNumberMember(text, "step");
  Number stamp = JsonNumberMember(text, "start");
  if (!step_s || !stamp) return sink.Reject(text, "\"meta\" should give a start and a step");
  const std::vector<std::string> labels = JsonStringsMember(text, "legend");

  SampleTable table(labels.size(), step_s);
  const std::string_view rows = FromJsonMember(text, "data");
  stamp = FirstXportStamp(stamp, JsonNumberMember(text, "end"), step_s, CountJsonRows(rows));
  ForEachJsonRow(rows, sink, [&](std::span<const std::string_view> cells, std::string_view where) {
    const bool shows_time = cells.size() == labels.size() + 1;
    table.AddRow(shows_time ? ParseInteger(cells.front()) : stamp, cells.subspan(shows_time ? 1 : 0), where, sink);
    stamp = stamp + step_s;
  });
  table.Deliver(namer.Name(labels, sink), sink);
}

// An object for each line of the graph, whose points are [value, time].
void ReadGangliaJson(std::string_view text, const SeriesNamer& namer, const ParseOptions& /*options*/,
                     RecordSink& sink) {
  std::vector<std::string> labels;
  std::vector<std::string_view> points;
  for (TakeUntil(text, '{'); !text.empty(); TakeUntil(text, '{')) {
    const std::string_view line = TakeUntil(text, '}');
    const std::string host = JsonStringMember(line, "host_name");
    labels.push_back(host + (host.empty() ? "" : " ") + JsonStringMember(line, "metric_name"));
    points.push_back(FromJsonMember(line, "datapoints"));
    CheckSeriesCount(points.size());
  }

  const std::vector<std::optional<SeriesName>> names = namer.Name(labels, sink);
  for (std::size_t i = 0; i < names.size(); ++i) {
    SampleTable table(1);
    ForEachJsonRow(points[i], sink, [&](std::span<const std::string_view> cells, std::string_view where) {
      if (cells.size() != 2) return sink.Reject(where, "a point should be [value, time]");
      table.AddRow(ParseInteger(cells[1]), cells.first(1), where, sink);
    });
    table.Deliver(std::span(names).subspan(i, 1), sink);
  }
}

bool OpensJsonWith(const InputHead& head, char bracket, std::string_view first_key, std::string_view second_key) {
  const std::string_view json = JsonValueAt(head.text);
  return Trim(json).starts_with(bracket) && !FromJsonMember(json, first_key).empty() &&
         !FromJsonMember(json, second_key).empty();
}

}  // namespace

const Format kXportJsonFormat{
    "rrdtool xport --json",
    {"rrdtool"},
    [](const InputHead& head) { return OpensJsonWith(head, '{', "meta", "legend") && Contains(head.text, "RRDtool"); },
    [](const InputHead& head) { return OpenExport(head, JsonValue(nullptr), ReadXportJson); },
    kMaxDocumentSize,
    /*may_open_above_mark=*/true};

const Format kGangliaJsonFormat{
    "ganglia-web JSON",
    {"datapoints"},
    [](const InputHead& head) { return OpensJsonWith(head, '[', "metric_name", "datapoints"); },
    [](const InputHead& head) { return OpenExport(head, JsonValue(nullptr), ReadGangliaJson); },
    kMaxDocumentSize,
    /*may_open_above_mark=*/true};

}  // namespace effarchive
