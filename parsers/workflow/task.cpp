#include "parsers/workflow/task.h"

#include <fmt/format.h>

#include <cmath>

#include "base/strings.h"
#include "model/notes.h"

namespace effarchive {

void MarkAsTask(std::string_view identity, std::int64_t attempt, TextPool& texts, Record& record) {
  // Above any scheduler's ids, and exact in a spreadsheet.
  constexpr std::uint64_t kLeastMadeId = 100'000'000'000;
  const std::uint64_t hash = Hash(identity);
  record.id = {static_cast<std::int64_t>(kLeastMadeId + hash % (9 * kLeastMadeId))};
  record.nodes = 1;
  record.notes =
      WithNote(WithNote(record.notes, note::kTask, fmt::format("{:x}", hash), texts), note::kAttempt, attempt, texts);
}

Real ParseFigure(std::string_view text) {
  std::string digits(Trim(text));
  std::ranges::replace(digits, ',', '.');
  return ParseReal(digits);
}

TaskHeader::TaskHeader(std::string_view line) {
  constexpr std::size_t kLongestHeader = 2048;
  line = line.substr(0, kLongestHeader);
  for (const std::string_view other : {",", ";", "|"}) {
    if (!Contains(line, delimiter) && Contains(line, other)) delimiter = other;
  }
  std::string storage;
  Cells cells;
  Split(line, storage, cells);
  for (const std::string_view cell : cells) std::ranges::replace(names.emplace_back(Lowercase(Trim(cell))), ' ', '_');
}

void TaskHeader::Split(std::string_view line, std::string& storage, Cells& cells) const {
  if (!Contains(line, "\"") || !SplitQuotedCells(line, delimiter, storage, cells)) SplitCells(line, delimiter, cells);
}

}  // namespace effarchive
