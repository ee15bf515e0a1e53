// Ways of taking from a report what a section shows.
#pragma once

#include <string>
#include <string_view>

#include "result/document.h"

namespace effarchive {

const Cell& CellIn(const Table& table, const Row& row, std::string_view column);
inline Real FigureIn(const Table& table, const Row& row, std::string_view column) {
  return AsReal(CellIn(table, row, column));
}
Heading& HeadingIn(Table& table, std::string_view column);

// The columns named in a list such as "user,cpu_eff,cost?". One with a question mark is left out if it is blank.
Table Columns(const Table& table, std::string_view names);

// As a table would show it, for a sentence.
std::string Quoted(Unit unit, Real value);
inline Paragraph Note(std::string text) { return {std::move(text), Paragraph::Tone::kNote}; }
inline Paragraph Warning(std::string text) { return {std::move(text), Paragraph::Tone::kWarning}; }

// Bars of core-hours that were used, idle and unmeasured, without rows yet.
Chart UseChart(Chart::Kind kind, std::string title, Heading label);
void AddUse(Chart& chart, Cell label, Real core_hours, Real coverage, Real idle_core_hours);
void AddUse(Chart& chart, Cell label, const Table& report, const Row& row);

}  // namespace effarchive
