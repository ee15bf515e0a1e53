// What the formats share about a cell: how programs and people read it, and whether it is good news.
#pragma once

#include <cmath>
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
inline bool IsFinite(const Cell& cell) {
  const auto* real = std::get_if<double>(&cell);
  return real ? std::isfinite(*real) : std::holds_alternative<std::int64_t>(cell);
}
inline Real FiniteValue(const Cell& cell) { return IsFinite(cell) ? AsReal(cell) : std::nullopt; }

// For programs, a cell that IsFinite: an ISO time, an exact integer, or a number with three to six decimals.
void AppendPlain(std::string& out, Unit unit, const Cell& cell);
// The same, where there is room for the largest double. Returns the end.
inline constexpr std::size_t kMostPlainBytes = 320;
char* PutPlain(char* out, Unit unit, const Cell& cell);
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
