// Users' text may hold any bytes. These make it safe to show, and measure it as a terminal does.
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace effarchive {

inline constexpr char32_t kReplacementCharacter = U'\uFFFD';

// Removes the first character of `text`, which must not be empty. A byte that is not UTF-8 is kReplacementCharacter.
char32_t TakeCharacter(std::string_view& text);
void AppendCharacter(std::string& out, char32_t character);
// With kReplacementCharacter for each byte that is not UTF-8.
std::string ValidUtf8(std::string text);

// It would act on a terminal or reorder the text around it, or XML does not allow it.
bool IsControl(char32_t character);

// Valid UTF-8 with a visible sign (␛ for escape) in place of each control character that is not in `kept`.
std::string Printable(std::string_view text, std::string_view kept = {});

// With its quotes.
void AppendJsonString(std::string& out, std::string_view text);
std::string JsonString(std::string_view text);

// The rest take printable text.
int DisplayWidth(std::string_view text);
// Ends in an ellipsis where it is cut.
std::string Shorten(std::string_view text, int width);
// Breaks at spaces; a word that is longer than a line stays whole.
std::vector<std::string> Wrap(std::string_view text, int width);

}  // namespace effarchive
