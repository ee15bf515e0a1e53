#include "parsers/text/thousands.h"

#include <algorithm>
#include <array>

#include "base/strings.h"

namespace effarchive {

std::string WithPlainSpacing(std::string_view text) {
  // The last two are as Excel's plain CSV has them, in Windows-1252.
  constexpr std::array kSpacings{"'", "’", "\u00A0", "\u202F", "\x92", "\xA0"};
  std::string plain;
  while (!text.empty()) {
    if (std::ranges::any_of(kSpacings, [&](std::string_view mark) { return Consume(text, mark); })) {
      plain += ' ';
    } else {
      plain += text.front();
      text.remove_prefix(1);
    }
  }
  return plain;
}

bool IsGroupedBy(std::string_view number, char mark) {
  const std::string_view digits = number.substr(0, number.find_first_of(mark == ',' ? "." : mark == '.' ? "," : ".,"));
  const std::size_t first = digits.find(mark);
  if (first == 0 || first > 3 || digits.front() == '0' || (digits.size() - first) % 4 != 0) return false;
  for (std::size_t i = 0; i < digits.size(); ++i) {
    const bool is_at_mark = i >= first && (i - first) % 4 == 0;
    if (is_at_mark ? digits[i] != mark : !IsDigit(digits[i])) return false;
  }
  return true;
}

std::string WithoutThousands(std::string_view text, char decimal_mark, bool is_whole) {
  std::string digits = WithPlainSpacing(text);
  const bool has_one_mark = std::ranges::count_if(digits, IsDigit) + 1 == std::ssize(digits);
  for (const char mark : {',', '.', ' '}) {
    const bool may_be_decimal = mark == decimal_mark && has_one_mark && (!is_whole || digits.ends_with("000"));
    if (!IsGroupedBy(digits, mark) || may_be_decimal) continue;
    std::erase(digits, mark);
    return digits;
  }
  return std::string(text);
}

}  // namespace effarchive
