#include "parsers/site/amounts.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <string>

#include "model/error.h"
#include "model/strings.h"

namespace effarchive {
namespace {

// Spreadsheets also group digits with apostrophes and with spaces of several widths. The last two are as Excel's plain
// CSV has them, in Windows-1252.
std::string WithoutSpacing(std::string_view text) {
  constexpr std::array kSpacings{" ", "'", "_", "’", "\u00A0", "\u202F", "\x92", "\xA0"};
  std::string digits;
  while (!text.empty()) {
    const auto skips = [&](std::string_view mark) { return Consume(text, mark); };
    if (std::ranges::any_of(kSpacings, skips)) continue;
    digits += text.front();
    text.remove_prefix(1);
  }
  return digits;
}

}  // namespace

bool IsGroupedBy(std::string_view number, char mark) {
  const std::string_view digits = number.substr(0, number.find(mark == ',' ? '.' : ','));
  const std::size_t first = digits.find(mark);
  if (first == 0 || first > 3 || digits.front() == '0' || (digits.size() - first) % 4 != 0) return false;
  for (std::size_t i = 0; i < digits.size(); ++i) {
    const bool is_at_mark = i >= first && (i - first) % 4 == 0;
    if (is_at_mark ? digits[i] != mark : !IsDigit(digits[i])) return false;
  }
  return true;
}

double ParseAmount(std::string_view text, bool has_decimal_comma) {
  std::string digits = WithoutSpacing(text);
  double factor = 1;
  if (digits.ends_with('k') || digits.ends_with('K') || digits.ends_with('M')) {
    factor = digits.back() == 'M' ? 1e6 : 1e3;
    digits.pop_back();
  }

  const char decimal_mark = has_decimal_comma ? ',' : '.';
  const auto is_mark = [](char c) { return c == ',' || c == '.'; };
  if (IsGroupedBy(digits, decimal_mark) && std::ranges::count_if(digits, is_mark) == 1) {
    if (factor == 1) {
      throw Error(fmt::format("'{}' could have decimals or thousands", text), "write it in digits alone");
    }
  } else if (IsGroupedBy(digits, ',')) {
    std::erase(digits, ',');
  } else if (IsGroupedBy(digits, '.')) {
    std::erase(digits, '.');
  }
  std::ranges::replace(digits, ',', '.');
  const Real value = ParseReal(digits);
  if (!value || !std::isfinite(*value * factor) || *value < 0) {
    throw Error(fmt::format("'{}' is not a number of hours", text));
  }
  return *value * factor;
}

}  // namespace effarchive
