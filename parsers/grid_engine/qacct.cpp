// `qacct -j`: a block for each record, with a name and its value on each line.
#include "base/strings.h"
#include "parsers/grid_engine/formats.h"
#include "parsers/grid_engine/row.h"
#include "parsers/text/lines.h"
#include "parsers/text/splitters.h"

namespace effarchive {
namespace {

bool StartsQacctBlock(std::string_view line) { return line.starts_with("qname "); }

bool OpensQacct(const InputHead& head) {
  return StartsQacctBlock(head.text) && AfterFirstLine(head.text).starts_with("hostname ");
}

// Values stand in a column, which is the 14th or one further right.
bool ContinuesQacctBlock(std::string_view line) {
  constexpr std::size_t kLeastIndent = 13;
  const std::size_t name_end = line.find_first_not_of("abcdefghijklmnopqrstuvwxyz_.");
  if (line.starts_with("=====")) return true;
  return name_end > 0 && name_end < line.size() && line[name_end] == ' ' &&
         line.find_first_not_of(' ', name_end) >= kLeastIndent;
}

void ReadQacct(std::string_view text, const ParseOptions& options, RecordSink& sink) {
  GridRowReader reader(options, sink);
  while (!text.empty()) {
    const std::string_view block = text.substr(0, MeasureLines(text, std::not_fn(StartsQacctBlock)));
    text.remove_prefix(block.size());
    GridRow row;
    for (std::string_view rest = block; !rest.empty();) {
      std::string_view value = TakeLine(rest);
      const std::string_view name = TakeUntil(value, ' ');
      // Every dialect has more lines after its figures, so one that ends the text may have lost digits.
      if (!rest.empty() || block.ends_with('\n') || name == "category") row.Set(name, Trim(value));
    }
    if (StartsQacctBlock(block)) reader.Read(row, block);
  }
}

std::unique_ptr<Splitter> OpenQacct(const InputHead& head) {
  return SplitBetweenRecords(
      RecordsOfLines(StartsQacctBlock, ContinuesQacctBlock),
      [](std::string_view text) { return LastRecordStart(text, StartsQacctBlock); },
      [options = head.options](std::string_view text, bool, RecordSink& sink) { ReadQacct(text, options, sink); });
}

}  // namespace

const Format kQacctFormat{"qacct -j", {"qname "}, OpensQacct, OpenQacct};

}  // namespace effarchive
