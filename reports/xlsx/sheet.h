#pragma once

#include <string>
#include <vector>

#include "reports/xlsx/workbook.h"

namespace effarchive {

// Excel's own measures: a fraction for a percentage, days for a duration or a date. Bytes are GiB.
double ExcelValue(Unit unit, double value);
std::string_view ExcelNumberFormat(const Heading& heading);

// A worksheet that is filled from the top down.
class Sheet {
 public:
  Sheet(Workbook& book, std::string_view title, lxw_row_t row_limit = LXW_ROW_MAX);

  Workbook& book() { return book_; }
  lxw_worksheet* handle() { return sheet_; }
  lxw_row_t row() const { return row_; }
  void Advance(lxw_row_t rows = 1) { row_ += rows; }
  bool HasRoomFor(lxw_row_t rows) const { return row_ + rows <= row_limit_; }

  // These write in the current row. An unknown value is an empty cell.
  void WriteValue(lxw_col_t column, const Heading& heading, const Cell& cell, const Look* look);
  void WriteText(lxw_col_t column, std::string_view text, const CellStyle& style);
  // Runs across the columns to its right, on as many lines as it needs. Not for a streaming workbook.
  void WriteProse(lxw_col_t column, std::string text, const Look* look);
  void Widen(lxw_col_t column, int letters);
  int WidthOf(lxw_col_t column) const { return column < widths_.size() ? widths_[column] : kDefaultWidth; }

  // Sets the widths and the page layout.
  void Finish();
  // Finishes this sheet and goes on at the top of a new one.
  void Continue();

 private:
  void Heighten(std::size_t lines);

  struct Prose {
    lxw_row_t row;
    lxw_col_t column;
    std::string text;
    const Look* look;
  };
  static constexpr int kDefaultWidth = 9;

  void PlaceProse(const Prose& prose);

  Workbook& book_;
  std::string title_;
  lxw_row_t row_limit_;
  lxw_worksheet* sheet_;
  lxw_row_t row_ = 0, tall_row_ = 0;
  std::size_t tall_row_lines_ = 1;
  std::vector<int> widths_;
  std::vector<Prose> prose_;
};

}  // namespace effarchive
