#include "base/unicode.h"

#include <fmt/format.h>
#include <utf8proc.h>

#include <algorithm>
#include <array>
#include <utility>

namespace effarchive {
namespace {

bool IsPrintableAscii(std::string_view text) {
  return std::ranges::all_of(text, [](char byte) { return byte >= ' ' && byte <= '~'; });
}

int CharacterWidth(char32_t character) { return utf8proc_charwidth(static_cast<utf8proc_int32_t>(character)); }

}  // namespace

char32_t TakeCharacter(std::string_view& text) {
  utf8proc_int32_t character = 0;
  const auto length =
      utf8proc_iterate(reinterpret_cast<const utf8proc_uint8_t*>(text.data()), std::ssize(text), &character);
  text.remove_prefix(length > 0 ? length : 1);
  return length > 0 ? static_cast<char32_t>(character) : kReplacementCharacter;
}

void AppendCharacter(std::string& out, char32_t character) {
  std::array<utf8proc_uint8_t, 4> bytes{};
  const auto length = utf8proc_encode_char(static_cast<utf8proc_int32_t>(character), bytes.data());
  out.append(bytes.begin(), bytes.begin() + length);
}

std::string ValidUtf8(std::string text) {
  if (IsPrintableAscii(text)) return text;
  std::string valid;
  for (std::string_view rest = text; !rest.empty();) AppendCharacter(valid, TakeCharacter(rest));
  return valid;
}

bool IsControl(char32_t character) {
  const auto is_within = [character](char32_t first, char32_t last) { return character >= first && character <= last; };
  const bool moves_text = is_within(0x2028, 0x202E) || is_within(0x2066, 0x2069);
  return character < ' ' || is_within(0x7F, 0x9F) || moves_text || is_within(0xFFFE, 0xFFFF);
}

std::string Printable(std::string_view text, std::string_view kept) {
  if (IsPrintableAscii(text)) return std::string(text);
  constexpr char32_t kControlPictures = U'\u2400';
  std::string printable;
  while (!text.empty()) {
    const bool is_kept = kept.find(text.front()) != std::string_view::npos;
    char32_t character = TakeCharacter(text);
    if (IsControl(character) && !is_kept) {
      character = character < ' ' ? kControlPictures + character : kReplacementCharacter;
    }
    AppendCharacter(printable, character);
  }
  return printable;
}

int DisplayWidth(std::string_view text) {
  if (IsPrintableAscii(text)) return static_cast<int>(text.size());
  int width = 0;
  while (!text.empty()) width += CharacterWidth(TakeCharacter(text));
  return width;
}

std::string Shorten(std::string_view text, int width) {
  if (DisplayWidth(text) <= width) return std::string(text);
  std::string start;
  for (int room = width - 1; !text.empty();) {
    const char32_t character = TakeCharacter(text);
    room -= CharacterWidth(character);
    if (room < 0) break;
    AppendCharacter(start, character);
  }
  return start + "…";
}

std::vector<std::string> Wrap(std::string_view text, int width) {
  std::vector<std::string> lines(1);
  int used = 0;
  while (!text.empty()) {
    // A word with the space before it.
    std::string_view word = text.substr(0, text.find(' ', 1));
    text.remove_prefix(word.size());
    if (used > 0 && used + DisplayWidth(word) > width) {
      word.remove_prefix(1);
      lines.emplace_back();
      used = 0;
    }
    lines.back() += word;
    used += DisplayWidth(word);
  }
  return lines;
}

namespace {

bool NeedsJsonCare(char byte) { return byte < ' ' || byte > '~' || byte == '"' || byte == '\\'; }

}  // namespace

void AppendJsonString(std::string& out, std::string_view text) {
  out += '"';
  if (std::ranges::none_of(text, NeedsJsonCare)) out += std::exchange(text, {});
  while (!text.empty()) {
    const char32_t character = TakeCharacter(text);
    if (character == '\n') {
      out += "\\n";
    } else if (IsControl(character)) {
      out += fmt::format("\\u{:04x}", static_cast<unsigned>(character));
    } else {
      if (character == '"' || character == '\\') out += '\\';
      AppendCharacter(out, character);
    }
  }
  out += '"';
}

std::string JsonString(std::string_view text) {
  std::string quoted;
  AppendJsonString(quoted, text);
  return quoted;
}

}  // namespace effarchive
