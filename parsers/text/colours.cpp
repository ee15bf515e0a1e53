#include "parsers/text/colours.h"

#include "model/strings.h"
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

}  // namespace

std::string_view WithoutColours(std::string_view text, std::string& storage) {
  if (!Contains(text, "\x1b")) return text;
  storage.clear();
  storage.reserve(text.size());
  for (std::string_view rest = text; !rest.empty();) {
    for (std::string_view line = TakeLine(rest); !line.empty();) {
      const std::size_t escape = EscapeSize(line);
      const std::string_view run = line.substr(0, escape > 0 ? escape : line.find('\x1b', 1));
      if (escape == 0) storage += run;
      line.remove_prefix(run.size());
    }
    storage.resize(text.size() - rest.size(), ' ');
    if (text[storage.size() - 1] == '\n') storage.back() = '\n';
  }
  return storage;
}

}  // namespace effarchive
