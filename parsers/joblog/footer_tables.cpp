#include "parsers/joblog/footer_tables.h"

#include <fmt/format.h>

#include "base/strings.h"
#include "parsers/slurm/sacct/record.h"
#include "parsers/slurm/sacct/row.h"
#include "parsers/text/lines.h"

namespace effarchive {
namespace {

sacct::Layout SideBySide(sacct::Layout left, const sacct::Layout& right) {
  left.columns.insert(left.columns.end(), right.columns.begin(), right.columns.end());
  sacct::Layout both(std::move(left.columns), "");
  if (!left.widths.empty() && !right.widths.empty()) {
    both.widths = std::move(left.widths);
    both.widths.insert(both.widths.end(), right.widths.begin(), right.widths.end());
  }
  return both;
}

}  // namespace

void FooterTables::Take(std::string_view& text) {
  std::string_view rest = text;
  const std::string_view header = TakeLine(rest);
  const std::string_view rule = TakeLine(rest);
  if (!rule.starts_with("---")) return;
  const std::optional<sacct::Layout> layout = sacct::ReadHeader(Spanning(header, rule), {});
  if (!layout || !layout->delimiter.empty() || layout->columns.front().shape != sacct::Shape::kId) return;
  text = rest;
  std::vector<Row> rows = TakeRows(text, *layout);

  const auto id_of = [](const Row& row) { return row.cells.front(); };
  if (tables_.empty() || !std::ranges::equal(rows, tables_.back().rows, {}, id_of, id_of) ||
      tables_.back().layout.columns.size() > sacct::kMaxColumns) {
    tables_.push_back({*layout, std::move(rows)});
    return;
  }
  Table& wide = tables_.back();
  wide.layout = SideBySide(std::move(wide.layout), *layout);
  for (std::size_t i = 0; i < rows.size(); ++i) {
    std::ranges::copy(rows[i].cells, std::back_inserter(wide.rows[i].cells));
  }
}

std::vector<FooterTables::Row> FooterTables::TakeRows(std::string_view& text, const sacct::Layout& layout) {
  std::vector<Row> rows;
  sacct::RowSplitter splitter(layout);
  for (std::string_view id = Trim(FirstLine(text)); TakeDigits(id); id = Trim(FirstLine(text))) {
    const std::string_view line = TakeLine(text);
    const auto outcome = splitter.Split(line);
    if (outcome == sacct::RowSplitter::Outcome::kNoFit || outcome == sacct::RowSplitter::Outcome::kAmbiguous) {
      log_.sink.Reject(line, fmt::format("the row does not fit the {} columns of its header", layout.columns.size()));
    } else {
      rows.push_back({line, splitter.cells()});
    }
  }
  return rows;
}

std::vector<Record> FooterTables::Finish() {
  std::vector<Record> records;
  for (auto& [layout, rows] : tables_) {
    sacct::RecordReader reader(layout, log_.stamps, log_.sink.texts());
    for (const auto& [line, cells] : rows) {
      if (Record record; reader.Read(cells, record)) {
        records.push_back(record);
      } else {
        log_.sink.Reject(line, reader.Fault());
      }
    }
  }
  return records;
}

}  // namespace effarchive
