// What may stand in free text, such as a job's log. A new kind is a file with its LogLayout, named in layouts.cpp.
#pragma once

#include <span>
#include <string_view>
#include <vector>

#include "parsers/joblog/log_name.h"
#include "parsers/parser.h"

namespace effarchive {

// The log that a layout reads from.
struct Log {
  const LogName& name;
  std::string_view first_line;
  const ParseOptions& options;
  StampReader& stamps;
  RecordSink& sink;                       // It fills in the records' `output`.
  std::vector<std::string_view> claimed;  // What earlier layouts have read, in order.
};

struct LogLayout {
  std::span<const std::string_view> marks;  // See Marks.
  // The text has been through ToPlainText. `first_mark` is an offset into it.
  void (*read)(std::string_view text, std::size_t first_mark, Log& log);
  std::string_view opening;  // If it has one, a long log is cut above that and not within what follows.
};

std::span<const LogLayout* const> LogLayouts();
// The one that only names rows which no format has read.
extern const LogLayout kStrayRowsLayout;

// The stretches of `text` that no layout has claimed.
std::vector<std::string_view> UnclaimedText(std::string_view text, const Log& log);

// Sets the record's id from `123`, `123_4` or `123+1`. A bare number is taken as raw, which an ordinary job's also is.
bool ReadSummaryId(std::string_view text, TextPool& texts, Record& record);

}  // namespace effarchive
