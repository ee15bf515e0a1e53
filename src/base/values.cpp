#include "base/values.h"

#include <array>
#include <cmath>

#include "base/strings.h"

namespace effarchive {
namespace {

struct Fraction {
  std::int64_t numerator = 0;
  std::int64_t denominator = 1;

  // Rounded to the nearest.
  std::int64_t Of(std::int64_t whole) const {
    if (numerator == 0) return 0;
    return std::llround(static_cast<double>(whole) * static_cast<double>(numerator) / static_cast<double>(denominator));
  }
};

// Removes a decimal point or comma and its digits.
[[gnu::always_inline]] inline Fraction TakeFraction(std::string_view& text) {
  Fraction fraction;
  if (text.size() < 2 || (text[0] != '.' && text[0] != ',') || !IsDigit(text[1])) return fraction;
  for (text.remove_prefix(1); !text.empty() && IsDigit(text.front()); text.remove_prefix(1)) {
    if (fraction.denominator >= 1'000'000'000) continue;
    fraction.numerator = fraction.numerator * 10 + (text.front() - '0');
    fraction.denominator *= 10;
  }
  return fraction;
}

// Removes a unit's letter, and returns what it multiplies by.
[[gnu::always_inline]] inline std::int64_t TakeBinaryUnit(std::string_view& text) {
  static constexpr auto kPowers = [] {
    std::array<std::uint8_t, 256> powers{};
    std::uint8_t power = 0;
    for (const unsigned char letter : std::string_view("KMGTPE")) powers[letter] = powers[letter | 0x20] = ++power;
    return powers;
  }();
  const int power = text.empty() ? 0 : kPowers[static_cast<unsigned char>(text.front())];
  text.remove_prefix(power > 0 ? 1 : 0);
  return std::int64_t{1} << (10 * power);
}

bool ConsumeLetter(std::string_view& text, char lower) {
  if (text.empty() || ToLower(text.front()) != lower) return false;
  text.remove_prefix(1);
  return true;
}

// Removes `:MM` or `:SS`.
Number TakeSexagesimal(std::string_view& text) {
  if (text.size() < 3 || text[0] != ':' || text[1] < '0' || text[1] > '5' || !IsDigit(text[2])) return {};
  const int value = (text[1] - '0') * 10 + (text[2] - '0');
  text.remove_prefix(3);
  return value;
}

}  // namespace

Number ParseCount(std::string_view text) {
  const Number whole = TakeDigits(text);
  if (text.empty()) return whole;
  const Fraction fraction = TakeFraction(text);
  const std::int64_t unit = TakeBinaryUnit(text);
  // Without a unit, `1,000` and `1.000` may be a thousand, and `1.5` is no count.
  if (!text.empty() || (unit == 1 && (fraction.numerator != 0 || fraction.denominator == 1000))) return {};
  return whole * unit + fraction.Of(unit);
}

Number ParseSize(std::string_view text) {
  const Number whole = TakeDigits(text);
  if (text.empty()) return whole;
  const Fraction fraction = TakeFraction(text);
  Consume(text, " ");
  const std::int64_t unit = TakeBinaryUnit(text);
  if (!text.empty()) {
    if (unit != 1) ConsumeLetter(text, 'i');
    ConsumeLetter(text, 'b');
  }
  if (!text.empty() || (unit == 1 && fraction.denominator == 1000)) return {};
  return whole * unit + fraction.Of(unit);
}

Number ParseDurationMs(std::string_view text) {
  Number days = 0;
  Number seconds = TakeDigits(text);
  const bool has_days = Consume(text, "-") || Consume(text, " days ") || Consume(text, " day ");
  if (has_days) {
    days = seconds;
    seconds = TakeDigits(text);
  }
  seconds = seconds * 60 + TakeSexagesimal(text);
  const bool has_hours = has_days || text.starts_with(':');
  if (has_hours) seconds = seconds * 60 + TakeSexagesimal(text);
  const Fraction fraction = TakeFraction(text);
  // A spreadsheet takes `00:01:12` for a time of day, and may save it as `12:01:12 AM`.
  if (has_hours && (text == " AM" || text == " PM") && seconds >= kHour && seconds < 13 * kHour) {
    seconds = *seconds % (12 * kHour) + (text == " PM" ? 12 * kHour : 0);
    text = {};
  }
  return text.empty() ? (days * kDay + seconds) * 1000 + fraction.Of(1000) : Number();
}

Number ParsePercentMilli(std::string_view text) {
  const Number whole = TakeDigits(text);
  const Fraction fraction = TakeFraction(text);
  return text.empty() || Trim(text) == "%" ? whole * kMilli + fraction.Of(kMilli) : Number();
}

std::int64_t TakeFractionOf(std::int64_t unit, std::string_view& text) { return TakeFraction(text).Of(unit); }

Number BytesInUnit(std::string_view word) {
  const std::int64_t unit = TakeBinaryUnit(word);
  const auto is = [&](std::string_view ending) { return EqualsIgnoringCase(word, ending); };
  return is("b") || is("byte") || is("bytes") || (unit > 1 && (word.empty() || is("ib"))) ? unit : Number();
}

Number SecondsInUnit(std::string_view word) {
  constexpr auto kUnits = std::to_array<std::pair<std::string_view, std::int64_t>>(
      {{" seconds secs", 1}, {" minutes mins", kMinute}, {" hours hrs", kHour}, {" days", kDay}, {" weeks", 7 * kDay}});
  const std::string start = " " + Lowercase(word);
  const auto* unit = std::ranges::find_if(kUnits, [&](const auto& one) { return Contains(one.first, start); });
  return word.empty() || unit == kUnits.end() ? Number() : unit->second;
}

Number ParseTypedClock(std::string_view text) {
  const bool has_days = Contains(text, "-");
  const std::int64_t last_unit = has_days && std::ranges::count(text, ':') == 1 ? kMinute : 1;
  const Number days = has_days ? ParseInteger(TakeUntil(text, '-')) : 0;
  Number count = 0;
  while (!text.empty()) count = count * 60 + ParseInteger(TakeUntil(text, ':'));
  return days * kDay + count * last_unit;
}

}  // namespace effarchive
