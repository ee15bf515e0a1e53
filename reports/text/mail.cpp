#include "reports/text/mail.h"

#include <fmt/chrono.h>
#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "base/strings.h"
#include "base/text.h"
#include "base/unicode.h"
#include "reports/text/markup.h"
#include "system/base64.h"

namespace effarchive {
namespace {

// Words of ASCII letters, digits and `signs`, with single dots between them.
bool IsDotted(std::string_view text, std::string_view signs) {
  const auto is_allowed = [&](char c) { return IsLetter(c) || IsDigit(c) || c == '.' || IsOneOf(c, signs); };
  return !text.empty() && std::ranges::all_of(text, is_allowed) && !StartsWithOneOf(text, ".-") &&
         !text.ends_with('.') && !Contains(text, "..");
}

// As RFC 2047 has it: each encoded word holds whole characters, and fits a line.
std::string HeaderWords(std::string_view raw, std::string_view plain_signs) {
  constexpr std::size_t kBytesInAWord = 39, kLongestPlain = 200;
  std::string text = Printable(raw);
  const auto is_plain = [&](char c) { return IsLetter(c) || IsDigit(c) || IsOneOf(c, plain_signs); };
  if (std::ranges::all_of(text, is_plain) && text.size() <= kLongestPlain) return text;
  std::vector<std::string> words;
  for (std::string_view rest = text; !rest.empty();) {
    const std::string_view start = rest;
    while (!rest.empty() && start.size() - rest.size() < kBytesInAWord) TakeCharacter(rest);
    words.push_back(fmt::format("=?utf-8?B?{}?=", ToBase64(start.substr(0, start.size() - rest.size()))));
  }
  return fmt::to_string(fmt::join(words, "\n "));
}

std::string MailboxHeader(std::string_view header, const Mailbox& mailbox) {
  if (!IsMailAddress(mailbox.address)) return {};
  if (mailbox.name.empty()) return fmt::format("{}: {}\n", header, mailbox.address);
  return fmt::format("{}: {} <{}>\n", header, HeaderWords(mailbox.name, " -'"), mailbox.address);
}

std::vector<std::string> LinesOf(const Paragraph& paragraph) {
  constexpr int kWidth = 72;
  const std::string text = Printable(paragraph.text, "\n");
  std::vector<std::string> lines;
  for (const std::string_view line : SplitList(text, '\n')) {
    const bool is_code = paragraph.tone == Paragraph::Tone::kCode;
    lines.push_back(is_code ? std::string(line) : fmt::to_string(fmt::join(Wrap(line, kWidth), "\n")));
  }
  return lines;
}

}  // namespace

bool IsMailAddress(std::string_view text) {
  constexpr std::size_t kLongest = 254;
  return text.size() <= kLongest && IsDotted(TakeUntil(text, '@'), "+-_'") && IsDotted(text, "-");
}

std::string EncodeMail(const Mail& mail) {
  std::string text, html;
  for (const Paragraph& paragraph : mail.body) {
    const bool is_code = paragraph.tone == Paragraph::Tone::kCode;
    std::vector<std::string> marked;
    for (const std::string& line : LinesOf(paragraph)) {
      text += line + '\n';
      std::vector<std::string> parts;
      for (const std::string_view part : SplitList(line, '\n')) parts.push_back(EscapeMarkup(part));
      marked.push_back(fmt::to_string(fmt::join(parts, "\n")));
    }
    text += '\n';
    html += fmt::format("<{0}>{1}</{0}>\n", is_code ? "pre" : "p", fmt::join(marked, is_code ? "\n" : "<br>\n"));
  }
  // No text can hold its own hash, so none can end its part early.
  const std::string boundary = fmt::format("part-{:016x}", Hash(text));
  const auto part = [&](std::string_view type, std::string_view content) {
    return fmt::format("--{}\nContent-Type: text/{}; charset=utf-8\nContent-Transfer-Encoding: 8bit\n\n{}", boundary,
                       type, content);
  };
  return MailboxHeader("From", mail.from) + MailboxHeader("To", mail.to) + MailboxHeader("Cc", mail.copy_to) +
         fmt::format("Subject: {}\nDate: {:%a, %d %b %Y %H:%M:%S} +0000\n", HeaderWords(mail.subject, " -'.,:;()/"),
                     fmt::gmtime(mail.moment)) +
         fmt::format("MIME-Version: 1.0\nContent-Type: multipart/alternative; boundary=\"{}\"\n\n", boundary) +
         part("plain", text) +
         part("html",
              fmt::format("<!DOCTYPE html>\n<html><body style=\"max-width:42em\">\n{}</body></html>\n\n", html)) +
         fmt::format("--{}--\n", boundary);
}

}  // namespace effarchive
