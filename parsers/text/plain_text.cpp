#include "parsers/text/plain_text.h"

#include "base/strings.h"
#include "parsers/parser.h"
#include "parsers/text/lines.h"

namespace effarchive {
namespace {

// The size of the control sequence, such as `ESC [ 1 m`, at the front of `text`; 0 if there is none.
std::size_t EscapeSize(std::string_view text) {
  if (text.starts_with("\x1b(B")) return 3;
  if (!text.starts_with("\x1b[")) return 0;
  const std::size_t end = text.find_first_not_of("0123456789;?", 2);
  return end != std::string_view::npos && IsLetter(text[end]) ? end + 1 : 0;
}

// The shell leaves a carriage return behind the sequence with which it hands the terminal to a command.
void AppendPlainLine(std::string_view line, std::string& out) {
  while (!line.empty()) {
    if (const std::size_t escape = EscapeSize(line); escape > 0) {
      line.remove_prefix(escape);
      Consume(line, "\r");
    } else if (Consume(line, kNoBreakSpace)) {
      out += ' ';
    } else {
      out += line.front();
      line.remove_prefix(1);
    }
  }
}

}  // namespace

std::string_view Undecorated(std::string_view text, std::string& storage) {
  if (!IsDecorated(text)) return text;
  storage.clear();
  storage.reserve(text.size() + kPiecePadding);
  for (std::string_view rest = text; !rest.empty();) {
    const std::string_view line = TakeLine(rest);
    if (IsDecorated(line)) {
      AppendPlainLine(line, storage);
    } else {
      storage += line;
    }
    storage.resize(text.size() - rest.size(), '\r');
    if (text[storage.size() - 1] == '\n') storage.back() = '\n';
  }
  return storage;
}

std::string_view ToPlainText(std::string_view text, std::string& storage) {
  if (!Contains(text, "\r")) return Undecorated(text, storage);
  std::string lines(text);
  for (std::size_t at = text.find('\r'); at < text.size() - 1; at = text.find('\r', at + 1)) {
    if (text[at + 1] != '\r' && text[at + 1] != '\n') lines[at] = '\n';
  }
  storage.reserve(text.size() + kPiecePadding);
  return IsDecorated(lines) ? Undecorated(lines, storage) : storage.assign(lines);
}

}  // namespace effarchive
