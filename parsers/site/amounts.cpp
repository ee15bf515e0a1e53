#include "parsers/site/amounts.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <string>

#include "base/error.h"
#include "base/strings.h"
#include "parsers/text/thousands.h"

namespace effarchive {

double ParseAmount(std::string_view text, bool has_decimal_comma) {
  std::string digits = WithPlainSpacing(text);
  std::erase_if(digits, [](char c) { return c == ' ' || c == '_'; });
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
