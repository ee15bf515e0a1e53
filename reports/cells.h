// What the formats share about a cell: how programs and people read it, and whether it is good news.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "result/chart.h"

namespace effarchive {

inline constexpr std::string_view kUnknownMark = "---";

constexpr bool IsTime(Unit unit) { return unit == Unit::kStamp || unit == Unit::kDate || unit == Unit::kMonth; }
// Its values stand to the right of their column.
constexpr bool IsQuantity(Unit unit) { return unit != Unit::kText && unit != Unit::kState && !IsTime(unit); }

// A finite number, as opposed to a text or an unknown.
Real FiniteValue(const Cell& cell);

// For programs, a cell with a FiniteValue: an ISO time, an exact integer, or a number with three to six decimals.
void AppendPlain(std::string& out, Unit unit, const Cell& cell);
// For people: printable, rounded and with its unit.
std::string Readable(const Heading& heading, const Cell& cell);
inline const std::string& TitleOf(const Heading& heading) {
  return heading.title.empty() ? heading.name : heading.title;
}

enum class Grade : std::uint8_t { kNone, kPoor, kFair, kGood };
Grade GradeOf(const Heading& heading, const Cell& cell);

// Zero where no row has a positive value.
double LargestIn(std::span<const Row> rows, std::size_t column);
// Of all its series, and at least its ceiling.
double LargestValue(const Chart& chart);

}  // namespace effarchive
