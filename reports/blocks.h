// Ways through a document that several formats take.
#pragma once

#include <variant>

#include "model/document.h"

namespace effarchive {

// Joins lambdas into one visitor.
template <typename... Cases>
struct Overloaded : Cases... {
  using Cases::operator()...;
};
template <typename... Cases>
Overloaded(Cases...) -> Overloaded<Cases...>;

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

}  // namespace effarchive
