// Ways through a document that several formats take.
#pragma once

#include <algorithm>
#include <variant>

#include "result/document.h"

namespace effarchive {

// The rows that a block gives to a format without pictures, if it gives any.
inline const Table* DataOf(const Block& block) {
  if (const auto* chart = std::get_if<Chart>(&block)) return chart->is_illustration ? nullptr : &chart->data;
  return std::get_if<Table>(&block);
}

// The table of a section or document whose only figures are in one table.
inline const Table* SoleTable(std::span<const Section> sections) {
  const Table* sole = nullptr;
  for (const Section& section : sections) {
    for (const Block& block : section.blocks) {
      const Table* table = DataOf(block);
      if (std::holds_alternative<Facts>(block) || (table && sole)) return nullptr;
      if (table) sole = table;
    }
  }
  return sole;
}

inline const std::string& KeyOf(const Table& table) { return table.name.empty() ? table.title : table.name; }

inline constexpr std::string_view kNothingToDraw = "Nothing was measured.";

inline bool HasNothingToDraw(const Chart& chart) {
  return std::ranges::none_of(chart.data.rows, [first = chart.FirstSeries()](const Row& row) {
    return row.size() > first && std::ranges::any_of(std::span(row).subspan(first), IsKnown);
  });
}

}  // namespace effarchive
