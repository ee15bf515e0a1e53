#include "parsers/summary/amounts.h"

#include <utility>

#include "base/strings.h"
#include "base/values.h"
#include "parsers/text/named_values.h"

namespace effarchive::summary {
namespace {

void SkipBlanks(std::string_view& text) {
  while (!text.empty() && IsBlank(text.front())) text.remove_prefix(1);
}

std::string_view TakeWhile(std::string_view& text, auto holds) {
  const std::string_view front = text.substr(0, std::ranges::find_if_not(text, holds) - text.begin());
  text.remove_prefix(front.size());
  return front;
}

// `2`, `2.50`, `2,5`. Empty for `2,500`, whose comma may stand between thousands.
std::string_view TakeDecimal(std::string_view& text) {
  const std::string_view start = text;
  if (!TakeDigits(text)) return {};
  if (text.size() > 1 && (text[0] == '.' || text[0] == ',') && IsDigit(text[1])) {
    const char point = text.front();
    text.remove_prefix(1);
    if (TakeWhile(text, IsDigit).size() == 3 && point == ',') return {};
  }
  return start.substr(0, start.size() - text.size());
}

Number TimesUnit(std::string_view decimal, Number unit) {
  const Number whole = TakeDigits(decimal) * unit;
  return whole + TakeFractionOf(unit.OrZero(), decimal);
}

// Removes `:MM` or `:SS`. Some tools round the seconds up to 60 without a carry.
Number TakeClockPart(std::string_view& text) {
  if (text.size() < 3 || text[0] != ':') return {};
  const Number part = ParseInteger(text.substr(1, 2));
  text.remove_prefix(3);
  return part >= 0 && part <= 60 ? part : Number();
}

Number TakeClockMs(std::string_view& text) {
  Number days = 0, clock = TakeDigits(text);
  if (Consume(text, "-")) days = std::exchange(clock, TakeDigits(text));
  std::string_view parts = text;
  const auto colons = std::ranges::count(TakeWhile(parts, [](char c) { return IsDigit(c) || c == ':'; }), ':');
  if (colons == 3 && days == 0) days = std::exchange(clock, TakeClockPart(text));
  clock = clock * 60 + TakeClockPart(text);
  if (colons > 1) clock = clock * 60 + TakeClockPart(text);
  const bool has_fraction = text.size() > 1 && text[0] == '.' && IsDigit(text[1]);
  if (colons == 1 && (!has_fraction || days > 0)) return {};
  return (days * kDay + clock) * kMilli + (has_fraction ? TakeFractionOf(kMilli, text) : 0);
}

bool StartsWithClock(std::string_view text) {
  if (!TakeDigits(text)) return false;
  if (Consume(text, "-")) TakeDigits(text);
  return text.size() > 1 && text[0] == ':' && IsDigit(text[1]);
}

bool ConsumeWords(std::string_view& text, std::string_view words) {
  SkipBlanks(text);
  if (!EqualsIgnoringCase(text.substr(0, words.size()), words)) return false;
  text.remove_prefix(words.size());
  SkipBlanks(text);
  return true;
}

MemoryScope TakeScope(std::string_view& text) {
  if (text == "c" || text == "n") return std::exchange(text, {}) == "c" ? MemoryScope::kPerCpu : MemoryScope::kPerNode;
  if (std::string_view rest = text; ConsumeWords(rest, "/") || ConsumeWords(rest, "per ")) {
    const bool is_per_node = ConsumeWords(rest, "node");
    if (!is_per_node && !ConsumeWords(rest, "cpu") && !ConsumeWords(rest, "core")) return MemoryScope::kJob;
    text = rest;
    return is_per_node ? MemoryScope::kPerNode : MemoryScope::kPerCpu;
  }
  return MemoryScope::kJob;
}

}  // namespace

Number MillisecondsInUnit(std::string_view word) {
  const Number seconds = SecondsInUnit(word);
  return seconds <= kDay ? seconds * kMilli : Number();  // In a summary, `W` is watts and never weeks.
}

Number TakeMilliseconds(std::string_view& text, Number unit) {
  if (StartsWithClock(text)) return TakeClockMs(text);
  const std::string_view decimal = TakeDecimal(text);
  std::string_view rest = text;
  SkipBlanks(rest);
  const Number own_unit = MillisecondsInUnit(TakeWhile(rest, IsLetter));
  if (!own_unit) return TimesUnit(decimal, decimal == "0" ? 1 : unit);
  text = rest;
  TakeWhile(rest, [](char c) { return c == ' ' || c == ',' || c == ':'; });
  const bool goes_on = own_unit > kMilli && !rest.empty() && IsDigit(rest.front());
  if (!goes_on) return TimesUnit(decimal, own_unit);
  text = rest;
  const Number smaller = TakeMilliseconds(text, {});
  return smaller < own_unit ? TimesUnit(decimal, own_unit) + smaller : Number();
}

Number TakeBytes(std::string_view& text, Number unit) {
  const std::string_view decimal = TakeDecimal(text);
  std::string_view rest = text;
  SkipBlanks(rest);
  const std::string_view from_word = rest;
  std::string_view word = TakeWhile(rest, IsLetter);
  if (!BytesInUnit(word) && (word.ends_with('c') || word.ends_with('n'))) word.remove_suffix(1);  // Its scope.
  if (const Number own_unit = BytesInUnit(word)) {
    text = from_word.substr(word.size());
    return TimesUnit(decimal, own_unit);
  }
  return TimesUnit(decimal, ParsePercentMilli(decimal) == 0 ? 1 : unit);
}

std::optional<Share> ReadShare(std::string_view value, TakeAmount take, Number unit) {
  std::string_view remark = value;
  value = Trim(TakeUntil(remark, '('));
  Share share;
  std::string_view rest = value;
  if (const Number percent_milli = ParsePercentMilli(TakeDecimal(rest)); percent_milli && ConsumeWords(rest, "%")) {
    share.percent_milli = percent_milli;
    value = rest;
  }
  if (!share.percent_milli || (!value.empty() && IsDigit(value.front()))) {
    share.amount = take(value, unit);
    if (!share.amount) return std::nullopt;
    if (value.empty() && remark.starts_with("per ")) value = TakeUntil(remark, ')');
    share.scope = TakeScope(value);
  }
  if (ConsumeWords(value, "of ") || ConsumeWords(value, "out of ")) {
    ConsumeWords(value, "requested");
    if (share.amount && std::ranges::none_of(value, IsDigit)) return share;
    share.whole = take(value, unit);
    if (!share.whole) return std::nullopt;
  }
  // Words may follow, but no further figure, nor a `per task`.
  const bool says_more = std::ranges::any_of(value, IsDigit) || Contains(value, "/") || Contains(value, "per ");
  return says_more ? std::nullopt : std::optional(share);
}

}  // namespace effarchive::summary
