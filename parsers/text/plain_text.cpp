#include "parsers/text/plain_text.h"

#include "model/strings.h"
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

void AppendPlainLine(std::string_view line, std::string& out) {
  while (!line.empty()) {
    if (const std::size_t escape = EscapeSize(line); escape > 0) {
      line.remove_prefix(escape);
    } else if (Consume(line, kNoBreakSpace)) {
      out += ' ';
    } else {
      out += line.front() == '\r' ? '\n' : line.front();
      line.remove_prefix(1);
    }
  }
}

}  // namespace

std::string_view ToPlainText(std::string_view text, std::string& storage) {
  if (!Contains(text, "\x1b") && !Contains(text, "\r") && !Contains(text, kNoBreakSpace)) return text;
  storage.clear();
  storage.reserve(text.size() + kPiecePadding);
  for (std::string_view rest = text; !rest.empty();) {
    AppendPlainLine(TakeLine(rest), storage);
    storage.resize(text.size() - rest.size(), ' ');
    if (text[storage.size() - 1] == '\n') storage.back() = '\n';
  }
  return storage;
}

}  // namespace effarchive
