#include "parsers/text/cells.h"

#include "base/strings.h"

namespace effarchive {

void SplitCells(std::string_view line, std::string_view delimiter, Cells& cells) {
  cells.clear();
  do {
    cells.push_back(cells.size() < kMaxCells ? line.substr(0, line.find(delimiter)) : line);
    line.remove_prefix(cells.back().size());
  } while (Consume(line, delimiter));
}

void SplitWords(std::string_view line, Cells& words) {
  words.clear();
  for (line = Trim(line); !line.empty(); line = Trim(line.substr(words.back().size()))) {
    words.push_back(words.size() < kMaxCells ? line.substr(0, line.find_first_of(" \t")) : line);
  }
}

bool SplitQuotedCells(std::string_view line, std::string_view delimiter, std::string& storage, Cells& cells) {
  cells.clear();
  storage.clear();
  storage.reserve(line.size());  // So that it does not move under the cells.
  do {
    const std::size_t start = storage.size();
    if (!line.starts_with('"')) {
      storage += line.substr(0, line.find(delimiter));
      line.remove_prefix(storage.size() - start);
    }
    while (Consume(line, "\"")) {
      if (!Contains(line, "\"")) return false;
      storage += TakeUntil(line, '"');
      if (line.starts_with('"')) storage += '"';
    }
    cells.push_back(std::string_view(storage).substr(start));
  } while (cells.size() < kMaxCells && Consume(line, delimiter));
  return line.empty();
}

}  // namespace effarchive
