#pragma once

#include <cstdint>
#include <memory>

#include "reports/output.h"
#include "result/table.h"

namespace effarchive {

class Sheet;

inline constexpr std::uint32_t kExcelRows = 1'048'576;

// A workbook of one table, with its headings in the first row. Past `rows_per_sheet` it continues on another sheet.
std::unique_ptr<TableSink> OpenXlsxTable(Output& output, std::uint32_t rows_per_sheet = kExcelRows);

struct XlsxTableOptions {
  bool has_filter = false;  // A sheet can have one.
  bool is_frozen = false;   // Its headings and first column stay in view, and its headings are printed on every page.
};

// Writes at the sheet's current row, without the title.
void WriteXlsxTable(Sheet& sheet, const Table& table, XlsxTableOptions options = {});

}  // namespace effarchive
