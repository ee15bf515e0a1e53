// ASCII string helpers that no locale affects.
#pragma once

#include <algorithm>
#include <bit>
#include <charconv>
#include <cstring>
#include <functional>
#include <string>
#include <string_view>
#include <vector>

#include "base/number.h"

namespace effarchive {

constexpr bool IsDigit(char c) { return c >= '0' && c <= '9'; }
constexpr char ToLower(char c) { return c >= 'A' && c <= 'Z' ? static_cast<char>(c - 'A' + 'a') : c; }
constexpr bool IsLetter(char c) { return ToLower(c) >= 'a' && ToLower(c) <= 'z'; }
constexpr bool IsBlank(char c) { return c == ' ' || c == '\t' || c == '\r' || c == '\n'; }

template <class Word>
[[gnu::always_inline]] inline Word LoadWord(const char* bytes) {
  Word word = 0;
  std::memcpy(&word, bytes, sizeof word);
  return word;
}

// Whether the first and the last Word of `size` bytes agree.
template <class Word>
[[gnu::always_inline]] inline bool EndsAgree(const char* a, const char* b, std::size_t size) {
  const std::size_t last = size - sizeof(Word);
  return ((LoadWord<Word>(a) ^ LoadWord<Word>(b)) | (LoadWord<Word>(a + last) ^ LoadWord<Word>(b + last))) == 0;
}

// `a == b`, without a call for the short texts that most names are.
[[gnu::always_inline]] inline bool SameBytes(std::string_view a, std::string_view b) {
  const std::size_t size = b.size();
  if (size != a.size()) return false;
  if (size < 4 || size > 16) return size == 0 || __builtin_memcmp(a.data(), b.data(), size) == 0;
  return size < 8 ? EndsAgree<std::uint32_t>(a.data(), b.data(), size)
                  : EndsAgree<std::uint64_t>(a.data(), b.data(), size);
}

inline std::string Lowercase(std::string_view text) {
  std::string lower(text);
  for (char& c : lower) c = ToLower(c);
  return lower;
}

inline std::string Uppercase(std::string_view text) {
  std::string upper(text);
  for (char& c : upper) c = IsLetter(c) ? static_cast<char>(c & ~0x20) : c;
  return upper;
}

constexpr bool EqualsIgnoringCase(std::string_view a, std::string_view b) {
  return std::ranges::equal(a, b, {}, ToLower, ToLower);
}

constexpr bool Contains(std::string_view text, std::string_view part) {
  return text.find(part) != std::string_view::npos;
}

// Inlined, a literal set costs a few comparisons, where a search of it costs a call.
[[gnu::always_inline]] constexpr bool IsOneOf(char c, std::string_view set) {
  bool is_one = false;
  for (const char member : set) is_one |= c == member;
  return is_one;
}

[[gnu::always_inline]] constexpr bool StartsWithOneOf(std::string_view text, std::string_view set) {
  return !text.empty() && IsOneOf(text.front(), set);
}

constexpr std::string_view WithoutTrailing(std::string_view text, std::string_view set) {
  while (!text.empty() && IsOneOf(text.back(), set)) text.remove_suffix(1);
  return text;
}

constexpr std::string_view Trim(std::string_view text) {
  while (!text.empty() && IsBlank(text.front())) text.remove_prefix(1);
  while (!text.empty() && IsBlank(text.back())) text.remove_suffix(1);
  return text;
}

// Removes `prefix` from `text` if it is there.
[[gnu::always_inline]] constexpr bool Consume(std::string_view& text, std::string_view prefix) {
  // Inlined like this, a literal prefix costs one or two comparisons and no call.
  if (text.size() < prefix.size() || __builtin_memcmp(text.data(), prefix.data(), prefix.size()) != 0) return false;
  text.remove_prefix(prefix.size());
  return true;
}

// Returns what precedes the first `separator`, and leaves in `text` what follows it.
[[gnu::always_inline]] constexpr std::string_view TakeUntil(std::string_view& text, char separator) {
  const std::string_view head = text.substr(0, text.find(separator));
  text.remove_prefix(std::min(head.size() + 1, text.size()));
  return head;
}

struct Digits {
  std::uint64_t value = 0;
  std::size_t count = 0;
};

// Those at the front of eight characters, all at once, which spares the mispredicted end of a loop.
[[gnu::always_inline]] inline Digits LeadingDigitsOfWord(const char* text) {
  std::uint64_t word = LoadWord<std::uint64_t>(text) ^ 0x3030'3030'3030'3030;
  const std::size_t count = std::countr_zero(((word + 0x7676'7676'7676'7676) | word) & 0x8080'8080'8080'8080) / 8;
  if (count == 0) return {};
  word <<= 64 - 8 * count;
  word = (word * (10 << 8 | 1)) >> 8 & 0x00ff'00ff'00ff'00ff;
  word = (word * (100 << 16 | 1)) >> 16 & 0x0000'ffff'0000'ffff;
  return {(word * (std::uint64_t{10'000} << 32 | 1)) >> 32, count};
}

// The value of `count` digits, 1 to 4. Negative if they are not all digits.
[[gnu::always_inline]] inline std::int64_t FewDigits(const char* text, std::size_t count) {
  std::uint32_t word = (LoadWord<std::uint32_t>(text) ^ 0x3030'3030) << (32 - 8 * count);
  if (((word + 0x7676'7676) | word) & 0x8080'8080) return -1;
  word = (word * 10 + (word >> 8)) & 0x00ff'00ff;
  return (word * 100 + (word >> 16)) & 0xffff;
}

// Removes the leading digits from `text` and returns their value; unknown if there are none, or over 18.
[[gnu::always_inline]] constexpr Number TakeDigits(std::string_view& text) {
  auto [value, count] = text.size() >= 8 && !std::is_constant_evaluated() ? LeadingDigitsOfWord(text.data()) : Digits();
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

// Puts `value` into the digits that end before `end`.
constexpr void FillDigits(char* end, std::uint64_t value) {
  for (; value > 0; value /= 10) *--end = static_cast<char>('0' + value % 10);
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

struct Escape {
  char byte;
  std::string_view spelling;
};
inline std::string Escaped(std::string_view text, std::initializer_list<Escape> escapes) {
  std::string escaped;
  for (const char byte : text) {
    const Escape* escape = std::ranges::find(escapes, byte, &Escape::byte);
    if (escape == escapes.end()) {
      escaped += byte;
    } else {
      escaped += escape->spelling;
    }
  }
  return escaped;
}

// The name of each of a list's items, less those for which `name_of` gives none.
std::vector<std::string_view> NamesIn(const auto& items, auto name_of) {
  std::vector<std::string_view> names;
  for (const auto& item : items) {
    if (const std::string_view name = std::invoke(name_of, item); !name.empty()) names.push_back(name);
  }
  return names;
}

}  // namespace effarchive
