// How the rows under one header are laid out. It is settled once, so that the loop over rows stays simple.
#pragma once

#include <array>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "parsers/parser.h"
#include "parsers/slurm/sacct/fields.h"

namespace effarchive::sacct {

struct Layout {
  Layout(std::vector<Column> all_columns, std::string cell_delimiter);

  std::size_t PositionOf(Field field) const { return position[static_cast<std::size_t>(field)]; }
  bool Has(Field field) const { return PositionOf(field) < columns.size(); }
  std::size_t IdPosition() const { return PositionOf(Has(Field::kJobId) ? Field::kJobId : Field::kJobIdRaw); }

  std::string header_line;  // As it stood. Empty under --fields.
  std::vector<Column> columns;
  std::vector<std::string> unknown_names;  // In its header.
  // Of each field's first column; columns.size() for a field that is absent.
  std::array<std::uint16_t, kFieldCount> position{};

  std::string delimiter;            // Empty for a table set out with blanks.
  std::vector<std::size_t> widths;  // Of such a table's columns; empty where pasting has lost the alignment.
  bool has_padded_cells = false;    // Blanks stand around the delimiters.
  char row_filler = 0;              // What a spreadsheet added to the ends of rows to make them equally long.
};

inline constexpr std::size_t kMaxColumns = 512;

// The layout that the first line of `text` heads, if it is a header. The next line may be its rule of dashes.
// Needs kPiecePadding.
std::optional<Layout> ReadHeader(std::string_view text, std::span<const RenamedColumn> renamed);

// A line of blanks, delimiters or dashes.
bool HoldsNothing(std::string_view line, const Layout& layout);

}  // namespace effarchive::sacct
