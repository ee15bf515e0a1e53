// The accounting file: a line for each record, of fields between colons or as a JSON object.
#include <simdjson.h>

#include <algorithm>
#include <array>

#include "base/strings.h"
#include "parsers/grid_engine/formats.h"
#include "parsers/grid_engine/row.h"
#include "parsers/text/cells.h"
#include "parsers/text/lines.h"
#include "parsers/text/scan.h"
#include "parsers/text/splitters.h"

namespace effarchive {
namespace {

constexpr std::size_t kFewestGridFields = 43;  // Before version 6.2.
constexpr std::size_t kMostGridFields = 256;   // Further colons are those of the command, which is not read.

bool HasGridFields(std::string_view line) {
  return !line.starts_with('{') && CountItems(line, ':') >= kFewestGridFields;
}

bool IsGridRecord(std::string_view line) {
  if (!HasGridFields(line)) return false;
  for (int skipped = 0; skipped < 8; ++skipped) TakeUntil(line, ':');
  for (int stamps = 0; stamps < 3; ++stamps) {
    if (!TakeDigits(line) || !Consume(line, ":")) return false;
  }
  return true;
}

bool IsGridComment(std::string_view line) { return line.starts_with('#') || Trim(line).size() <= 1; }

// `NONE`, or `1.node7`.
bool IsParallelTaskId(std::string_view cell) {
  return cell == "NONE" || (TakeDigits(cell) && Consume(cell, ".") && std::ranges::any_of(cell, IsLetter));
}

// The fields are numbered as in accounting(5).
std::optional<GridRow> SplitGridRecord(std::span<const std::string_view> cells) {
  const auto field = [&](std::size_t number) {
    return number <= cells.size() ? cells[number - 1] : std::string_view();
  };
  // Nothing is quoted, and the request can hold colons of its own.
  std::size_t more = 0;
  while (42 + more < cells.size() && !IsParallelTaskId(field(42 + more))) ++more;
  if (42 + more >= cells.size()) return std::nullopt;
  return GridRow{.queue = field(1),
                 .host = field(2),
                 .group = field(3),
                 .owner = field(4),
                 .name = field(5),
                 .number = field(6),
                 .account = field(7),
                 .project = field(32),
                 .task = field(36),
                 .pe_task = field(42 + more),
                 .submit = field(9),
                 .start = field(10),
                 .end = field(11),
                 .failed = field(12),
                 .exit_status = field(13),
                 .deleted_by = field(47 + more),
                 .wallclock = field(14),
                 .cpu = field(37),
                 .largest_rss_kib = field(17),
                 .max_rss = field(48 + more),
                 .max_vmem = field(43 + more),
                 .environment = field(34),
                 .slots = field(35),
                 .options = Spanning(field(40), field(40 + more))};
}

void ReadGridAccounting(std::string_view text, const ParseOptions& options, RecordSink& sink) {
  GridRowReader reader(options, sink);
  std::array<std::string_view, kMostGridFields> cells;
  for (const bool is_unterminated = !text.ends_with('\n'); !text.empty();) {
    const std::string_view line = TakeLine(text);
    if (IsGridComment(line)) continue;
    std::size_t count = 0;
    ForEachItem(line, ':', [&](std::string_view cell) {
      if (count < cells.size()) cells[count++] = cell;
    });
    if (is_unterminated && text.empty()) --count;  // It may have been cut.
    if (const std::optional<GridRow> row = SplitGridRecord(std::span(cells).first(count))) {
      reader.Read(*row, line);
    } else {
      sink.Reject(line, "a record of Grid Engine's should have at least 43 fields between colons; it may be cut short");
    }
  }
}

std::unique_ptr<Splitter> OpenGridAccounting(const InputHead& head) {
  Reach reach = LinesThat([](std::string_view line) { return HasGridFields(line) || line.starts_with('#'); });
  reach.resumes = IsGridRecord;
  return SplitBetweenRecords(std::move(reach), WholeLinesSize,
                             [options = head.options](std::string_view text, bool, RecordSink& sink) {
                               ReadGridAccounting(text, options, sink);
                             });
}

bool IsGridObject(std::string_view line) {
  return line.starts_with('{') && Contains(line, R"("job_number")") && Contains(line, R"("qname")");
}

// The figures lie two objects down, under names that differ by version. Throws a simdjson_error.
void GatherGridMembers(simdjson::ondemand::object object, int depth, GridRow& row) {  // NOLINT(misc-no-recursion)
  using simdjson::ondemand::json_type;
  for (auto member : object) {
    const std::string_view name = member.unescaped_key();
    simdjson::ondemand::value value = member.value();
    const json_type type = value.type();
    if (type == json_type::string) row.Set(name, value.get_string());
    if (type == json_type::number) row.Set(name, Trim(value.raw_json_token()));
    if (type == json_type::object && depth < 2 && name.ends_with("usage"))
      GatherGridMembers(value.get_object(), depth + 1, row);
  }
}

void ReadGridJsonLines(std::string_view text, const ParseOptions& options, RecordSink& sink) {
  GridRowReader reader(options, sink);
  simdjson::ondemand::parser parser;
  while (!text.empty()) {
    const std::string_view line = TakeLine(text);
    if (IsGridComment(line)) continue;
    try {
      simdjson::ondemand::document document = parser.iterate(line, line.size() + kPiecePadding);
      GridRow row;
      GatherGridMembers(document.get_object(), 0, row);
      reader.Read(row, line);
    } catch (const simdjson::simdjson_error&) {
      sink.Reject(line, "a line of accounting.jsonl should be one JSON object; it may be cut short");
    }
  }
}

std::unique_ptr<Splitter> OpenGridJsonLines(const InputHead& head) {
  return SplitBetweenRecords(LinesThat(IsGridObject), WholeLinesSize,
                             [options = head.options](std::string_view text, bool, RecordSink& sink) {
                               ReadGridJsonLines(text, options, sink);
                             });
}

}  // namespace

const Format kGridAccountingFormat{"Grid Engine accounting", {":none:"},    OpensWith<IsGridRecord>,
                                   OpenGridAccounting,       kMaxPieceSize, /*may_open_above_mark=*/true};
const Format kGridJsonLinesFormat{
    "Grid Engine JSON lines", {"\"job_number\""}, OpensWith<IsGridObject>, OpenGridJsonLines};

}  // namespace effarchive
