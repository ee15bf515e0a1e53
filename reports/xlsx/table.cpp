#include "reports/xlsx/table.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <vector>

#include "base/unicode.h"
#include "reports/cells.h"
#include "reports/xlsx/sheet.h"

namespace effarchive {
namespace {

lxw_conditional_format EfficiencyScale(Ideal ideal) {
  lxw_conditional_format scale{.type = LXW_CONDITIONAL_3_COLOR_SCALE};
  scale.min_rule_type = scale.mid_rule_type = scale.max_rule_type = LXW_CONDITIONAL_RULE_TYPE_NUMBER;
  scale.min_color = 0xF5B7A8;
  scale.mid_color = 0xFFF6DB;
  scale.max_color = 0xB5DDBF;
  // Memory and time need headroom, so they are as good as can be well short of 100%.
  scale.max_value = ideal == Ideal::kHigh ? 1 : 0.75;
  scale.mid_value = scale.max_value / 2;
  return scale;
}

lxw_conditional_format DataBar() {
  lxw_conditional_format bar{.type = LXW_CONDITIONAL_DATA_BAR};
  bar.bar_color = 0xB7D0EE;
  bar.data_bar_2010 = bar.bar_solid = bar.bar_no_border = LXW_TRUE;
  return bar;
}

class SheetTable : public TableSink {
 public:
  SheetTable(Sheet& sheet, XlsxTableOptions options) : sheet_(sheet), options_(options) {}

  void Begin(std::string_view /*title*/, std::span<const Heading> headings) override {
    headings_.assign(headings.begin(), headings.end());
    WriteHeadings();
  }

  void Add(std::span<const Cell> row) override {
    if (!sheet_.HasRoomFor(1)) ContinueOnNewSheet();
    for (lxw_col_t column = 0; column < Columns(); ++column) {
      sheet_.WriteValue(column, headings_[column], row[column], &look::kBody);
      sums_[column] += FiniteValue(row[column]).value_or(0);
    }
    sheet_.Advance();
  }

  void End(std::span<const Cell> total) override {
    if (!total.empty() && !sheet_.HasRoomFor(2)) ContinueOnNewSheet();
    DecorateRows();
    if (!total.empty()) WriteTotal(total);
  }

 private:
  lxw_col_t Columns() const { return static_cast<lxw_col_t>(headings_.size()); }

  void WriteHeadings() {
    constexpr int kLettersOnALine = 12;
    constexpr int kPadding = 3;
    header_row_ = sheet_.row();
    sums_.assign(headings_.size(), 0);
    std::size_t most_lines = 1;
    for (lxw_col_t column = 0; column < Columns(); ++column) {
      const auto lines = Wrap(Printable(TitleOf(headings_[column])), kLettersOnALine);
      for (const std::string& line : lines) sheet_.Widen(column, DisplayWidth(line) + kPadding);
      // A spreadsheet would also break the line at the hyphen of "core-h", if what precedes it fits.
      const std::string title = Printable(TitleOf(headings_[column]));
      if (title.ends_with("-h") && DisplayWidth(title) <= sheet_.WidthOf(column) + 4)
        sheet_.Widen(column, DisplayWidth(title) + 3);
      most_lines = std::max(most_lines, lines.size());
    }
    // A filter's button lies in the lowest line, so it gets a line's worth of room below the words.
    const double height = LXW_DEF_ROW_HEIGHT * static_cast<double>(most_lines + (options_.has_filter ? 1 : 0)) + 3;
    CheckXlsx(worksheet_set_row(sheet_.handle(), header_row_, height, nullptr));
    for (lxw_col_t column = 0; column < Columns(); ++column) {
      const Heading& heading = headings_[column];
      sheet_.WriteText(column, TitleOf(heading), {&look::kHeader, {}, IsQuantity(heading.unit)});
    }
    sheet_.Advance();
    if (!options_.is_frozen) return;
    worksheet_freeze_panes(sheet_.handle(), header_row_ + 1, 1);
    CheckXlsx(worksheet_repeat_rows(sheet_.handle(), header_row_, header_row_));
  }

  void ContinueOnNewSheet() {
    DecorateRows();
    sheet_.Continue();
    WriteHeadings();
  }

  void DecorateRows() {
    const lxw_row_t last = sheet_.row() - 1;
    if (last == header_row_) return;
    if (options_.has_filter) CheckXlsx(worksheet_autofilter(sheet_.handle(), header_row_, 0, last, Columns() - 1));
    for (lxw_col_t column = 0; column < Columns(); ++column) {
      const Heading& heading = headings_[column];
      if (heading.ideal != Ideal::kHigh && heading.ideal != Ideal::kHeadroom && !heading.has_bar) continue;
      lxw_conditional_format format = heading.has_bar ? DataBar() : EfficiencyScale(heading.ideal);
      CheckXlsx(worksheet_conditional_format_range(sheet_.handle(), header_row_ + 1, column, last, column, &format));
    }
  }

  void WriteTotal(std::span<const Cell> total) {
    const lxw_row_t last = sheet_.row() - 1;
    // Excel takes adjoining rows into a filter, and would sort the total among the others.
    CheckXlsx(worksheet_set_row(sheet_.handle(), sheet_.row(), 3, nullptr));
    sheet_.Advance();
    for (lxw_col_t column = 0; column < Columns(); ++column) {
      const Heading& heading = headings_[column];
      sheet_.WriteValue(column, heading, total[column], &look::kTotal);
      // Hours that are the sum of the rows shown say so, for readers who check or edit them.
      const double value = FiniteValue(total[column]).value_or(0);
      if (heading.unit != Unit::kHours || !(std::abs(sums_[column] - value) < 1e-12 * value)) continue;
      std::array<char, LXW_MAX_CELL_RANGE_LENGTH> range{};
      lxw_rowcol_to_range(range.data(), header_row_ + 1, column, last, column);
      lxw_format* format = sheet_.book().Format({&look::kTotal, ExcelNumberFormat(heading), true});
      CheckXlsx(worksheet_write_formula_num(sheet_.handle(), sheet_.row(), column,
                                            fmt::format("=SUM({})", range.data()).c_str(), format, value));
    }
    sheet_.Advance();
  }

  Sheet& sheet_;
  XlsxTableOptions options_;
  std::vector<Heading> headings_;
  std::vector<double> sums_;  // Of the rows on this sheet.
  lxw_row_t header_row_ = 0;
};

class TableWorkbook : public TableSink {
 public:
  TableWorkbook(Output& output, std::uint32_t rows_per_sheet)
      : book_(output, /*is_streaming=*/true), rows_per_sheet_(rows_per_sheet) {}

  void Begin(std::string_view title, std::span<const Heading> headings) override {
    sheet_ = std::make_unique<Sheet>(book_, title, rows_per_sheet_);
    table_ = std::make_unique<SheetTable>(*sheet_, XlsxTableOptions{.has_filter = true, .is_frozen = true});
    table_->Begin(title, headings);
  }
  void Add(std::span<const Cell> row) override { table_->Add(row); }
  void End(std::span<const Cell> total) override {
    table_->End(total);
    sheet_->Finish();
    book_.Close();
  }

 private:
  Workbook book_;
  std::uint32_t rows_per_sheet_;
  std::unique_ptr<Sheet> sheet_;
  std::unique_ptr<SheetTable> table_;
};

}  // namespace

std::unique_ptr<TableSink> OpenXlsxTable(Output& output, std::uint32_t rows_per_sheet) {
  return std::make_unique<TableWorkbook>(output, rows_per_sheet);
}

void WriteXlsxTable(Sheet& sheet, const Table& table, XlsxTableOptions options) {
  SheetTable(sheet, options).Write(table);
}

}  // namespace effarchive
