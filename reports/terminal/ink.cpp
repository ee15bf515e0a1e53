#include "reports/terminal/ink.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>

namespace effarchive {

Ink InkOf(const Heading& heading, const Cell& cell) {
  constexpr std::array kInkOfGrade{Ink::kPlain, Ink::kRed, Ink::kYellow, Ink::kGreen};
  return IsKnown(cell) ? kInkOfGrade.at(static_cast<std::size_t>(GradeOf(heading, cell))) : Ink::kFaint;
}

std::string Paint(const TerminalStyle& style, Ink ink, std::string_view text) {
  if (!style.has_colour || ink == Ink::kPlain || text.empty()) return std::string(text);
  constexpr std::array kCodeOfInk{0, 1, 2, 31, 33, 32, 34};
  return fmt::format("\x1b[{}m{}\x1b[0m", kCodeOfInk.at(static_cast<std::size_t>(ink)), text);
}

std::string Repeat(std::string_view piece, int times) {
  std::string whole;
  for (int i = 0; i < times; ++i) whole += piece;
  return whole;
}

std::string BlockBar(double share, int width) {
  if (!(share > 0)) return {};
  constexpr std::array kEighths{"", "▏", "▎", "▍", "▌", "▋", "▊", "▉"};
  const int eighths = std::max(1, static_cast<int>(std::lround(std::min(share, 1.0) * width * 8)));
  return Repeat("█", eighths / 8) + kEighths.at(eighths % 8);
}

}  // namespace effarchive
