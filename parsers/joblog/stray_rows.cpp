// Accounting that no format has read: rows without a header that is understood, and sacct's own complaints.

#include "parsers/joblog/stray_rows.h"

#include <utility>

#include "base/strings.h"
#include "parsers/joblog/layout.h"
#include "parsers/text/lines.h"

namespace effarchive {
namespace {

constexpr auto kStrayRowMarks = std::to_array<std::string_view>(
    {"completed", "cancelled", "failed", "timeout", "out_of_me", "node_fail", "preempted", "sacct: error"});

bool HasFinalState(std::string_view line) {
  for (const std::string_view state :
       {"COMPLETED", "CANCELLED", "FAILED", "TIMEOUT", "OUT_OF_ME", "NODE_FAIL", "PREEMPTED"}) {
    const std::size_t at = line.find(state);
    if (at != std::string_view::npos && (at == 0 || IsOneOf(line[at - 1], " \t|,;\""))) return true;
  }
  return false;
}

// It starts with an id, and has cells: parted by one sign, or else by blanks and with a clock or an exit code.
bool LooksLikeSacctRow(std::string_view line) {
  std::string_view rest = Trim(line);
  Consume(rest, "\"");
  const bool starts_with_id = TakeDigits(rest) && StartsWithOneOf(rest, "._+|,;\"^ \t");
  const auto has_bars = [&] {
    return Contains(line, "|") && std::ranges::count(line, '|') > 4 && !Contains(line, "| ");
  };
  if ((!starts_with_id && !has_bars()) || !HasFinalState(line) || Contains(line, ": ")) return false;
  const auto is_in_clock = [](char a, char b) { return IsDigit(a) && b == ':'; };
  return std::ranges::count_if(line, [](char c) { return c == '|' || c == ',' || c == ';' || c == '\t'; }) > 1 ||
         std::ranges::adjacent_find(line, is_in_clock) != line.end();
}

void NameStrayRows(std::string_view text, std::size_t first_mark, Log& log) {
  constexpr int kMostLinesBetweenRows = 20;
  int lines_since_row = kMostLinesBetweenRows;
  for (std::string_view rest : UnclaimedText(text.substr(LineStart(text, first_mark)), log)) {
    while (!rest.empty()) {
      const std::string_view line = TakeLine(rest);
      if (line.starts_with("sacct: error")) {
        log.sink.LeaveUnread(line, "a message from sacct, so jobs may be missing");
      } else if (!LooksLikeSacctRow(line)) {
        ++lines_since_row;
      } else if (std::exchange(lines_since_row, 0) >= kMostLinesBetweenRows) {
        log.sink.LeaveUnread(line,
                             "from here on there seem to be rows of sacct's, without a header that is understood: "
                             "name their columns with --fields");
      }
    }
  }
}

}  // namespace

bool HoldsSacctRow(std::string_view text) {
  while (!text.empty()) {
    if (LooksLikeSacctRow(TakeLine(text))) return true;
  }
  return false;
}

const LogLayout kStrayRowsLayout{kStrayRowMarks, NameStrayRows};

}  // namespace effarchive
