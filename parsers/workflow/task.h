// What the readers of tasks share.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "base/values.h"
#include "model/record.h"
#include "parsers/text/cells.h"

namespace effarchive {

// Gives a record the notes that tell which attempt of which task it is, and an id made from `identity`.
void MarkAsTask(std::string_view identity, std::int64_t attempt, TextPool& texts, Record& record);

// One that ran at all took a second.
inline Number RunSeconds(Real seconds) {
  return seconds > 0 ? std::max<Number>(WholeAmount(seconds), 1) : WholeAmount(seconds);
}
// Also with a decimal comma.
Real ParseFigure(std::string_view text);

// The first line of a table with tabs, or as a spreadsheet saves one.
struct TaskHeader {
  explicit TaskHeader(std::string_view line);

  std::size_t Find(std::string_view name) const { return std::ranges::find(names, name) - names.begin(); }
  bool Has(std::string_view name) const { return Find(name) < names.size(); }
  void Split(std::string_view line, std::string& storage, Cells& cells) const;

  std::string_view delimiter = "\t";
  std::vector<std::string> names;  // In lower case, and with `_` for a blank.
};

}  // namespace effarchive
