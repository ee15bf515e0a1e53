#include "model/notes.h"

#include <fmt/format.h>

#include "base/strings.h"

namespace effarchive {

std::string_view FindNote(Text notes, std::string_view name) {
  for (std::string_view rest = notes.view(); !rest.empty();) {
    std::string_view line = TakeUntil(rest, '\n');
    if (TakeUntil(line, '=') == name) return line;
  }
  return {};
}

Number FindNumberNote(Text notes, std::string_view name) {
  return notes ? ParseInteger(FindNote(notes, name)) : Number();
}

Text WithNote(Text notes, std::string_view name, std::string_view value, TextPool& texts) {
  return value.empty() ? notes : texts.Intern(fmt::format("{}{}={}\n", notes.view(), name, value));
}

Text WithNote(Text notes, std::string_view name, Number value, TextPool& texts) {
  return value ? WithNote(notes, name, fmt::to_string(*value), texts) : notes;
}

}  // namespace effarchive
