// Tables that people keep by hand or save from a spreadsheet: with any usual separator, titles, comments and empty
// rows.
#pragma once

#include <functional>
#include <string>
#include <string_view>

#include "base/strings.h"
#include "parsers/text/cells.h"
#include "result/table.h"

namespace effarchive {

struct SheetRow {
  Cells cells;
  std::string_view delimiter;

  // Without its blanks. Empty past the row's end.
  std::string_view operator[](std::size_t column) const { return column < cells.size() ? Trim(cells[column]) : ""; }
};

// Offers each row to `is_header` until it agrees, and gives the rest to `take`. An Error from either gets the line's
// number. Returns whether there was a header.
bool ReadSheet(std::string_view text, const std::function<bool(const SheetRow&)>& is_header,
               const std::function<void(const SheetRow&)>& take);

// All its cells as text, under the first row that has one of the `key_names`, which are separated by commas. Columns
// are named as `Field of science` becomes `field_of_science`, and the key's column has the first of those names.
Table ParseSheet(std::string_view text, std::string_view key_names);

}  // namespace effarchive
