#include "model/notes.h"

#include <fmt/format.h>

#include "base/strings.h"

namespace effarchive {

std::string_view FindNote(Text notes, std::string_view name) {
  for (std::string_view rest = notes.view(); !rest.empty();) {
    std::string_view line = TakeUntil(rest, '\n');
    if (line.size() > name.size() && line[name.size()] == '=' && Consume(line, name)) return line.substr(1);
  }
  return {};
}

Number FindNumberNote(Text notes, std::string_view name) {
  return notes ? ParseInteger(FindNote(notes, name)) : Number();
}

Text WithNote(Text notes, std::string_view name, std::string_view value, TextPool& texts) {
  if (value.empty()) return notes;
  fmt::memory_buffer text;
  for (const std::string_view part : {notes.view(), name, {"="}, value, {"\n"}}) text.append(part);
  return texts.Store({text.data(), text.size()});
}

Text WithNote(Text notes, std::string_view name, Number value, TextPool& texts) {
  return value ? WithNote(notes, name, fmt::format_int(*value).c_str(), texts) : notes;
}

}  // namespace effarchive
