// ASCII string helpers that no locale affects.
#pragma once

#include <algorithm>
#include <charconv>
#include <string>
#include <string_view>
#include <vector>

#include "model/number.h"

namespace effarchive {

constexpr bool IsDigit(char c) { return c >= '0' && c <= '9'; }
constexpr char ToLower(char c) { return c >= 'A' && c <= 'Z' ? static_cast<char>(c - 'A' + 'a') : c; }
constexpr bool IsLetter(char c) { return ToLower(c) >= 'a' && ToLower(c) <= 'z'; }
constexpr bool IsBlank(char c) { return c == ' ' || c == '\t' || c == '\r' || c == '\n'; }

inline std::string Lowercase(std::string_view text) {
  std::string lower(text);
  for (char& c : lower) c = ToLower(c);
  return lower;
}

constexpr bool EqualsIgnoringCase(std::string_view a, std::string_view b) {
  return std::ranges::equal(a, b, {}, ToLower, ToLower);
}

constexpr bool Contains(std::string_view text, std::string_view part) {
  return text.find(part) != std::string_view::npos;
}

constexpr std::string_view Trim(std::string_view text) {
  while (!text.empty() && IsBlank(text.front())) text.remove_prefix(1);
  while (!text.empty() && IsBlank(text.back())) text.remove_suffix(1);
  return text;
}

// Removes `prefix` from `text` if it is there.
constexpr bool Consume(std::string_view& text, std::string_view prefix) {
  if (!text.starts_with(prefix)) return false;
  text.remove_prefix(prefix.size());
  return true;
}

// Returns what precedes the first `separator`, and leaves in `text` what follows it.
constexpr std::string_view TakeUntil(std::string_view& text, char separator) {
  const std::string_view head = text.substr(0, text.find(separator));
  text.remove_prefix(std::min(head.size() + 1, text.size()));
  return head;
}

// Removes the leading digits from `text` and returns their value; unknown if there are none, or over 18.
constexpr Number TakeDigits(std::string_view& text) {
  std::uint64_t value = 0;
  std::size_t count = 0;
  for (; count < text.size() && IsDigit(text[count]); ++count) value = value * 10 + (text[count] - '0');
  text.remove_prefix(count);
  return count > 0 && count <= 18 ? Number(static_cast<std::int64_t>(value)) : Number();
}

// Digits with an optional minus sign and nothing else.
constexpr Number ParseInteger(std::string_view text) {
  const bool is_negative = Consume(text, "-");
  const Number value = TakeDigits(text);
  if (!text.empty()) return {};
  return is_negative ? 0 - value : value;
}

// A finite number such as `-2.5` or `1e+03` and nothing else.
inline Real ParseReal(std::string_view text) {
  double value = 0;
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), value);
  return error == std::errc() && end == text.data() + text.size() && value - value == 0 ? Real(value) : std::nullopt;
}

// The trimmed, non-empty items between separators.
inline std::vector<std::string_view> SplitList(std::string_view text, char separator = ',') {
  std::vector<std::string_view> items;
  while (!text.empty()) {
    if (const std::string_view item = Trim(TakeUntil(text, separator)); !item.empty()) items.push_back(item);
  }
  return items;
}

}  // namespace effarchive
