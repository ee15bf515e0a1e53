// The kinds of summary that may stand in a job's log. A new one is a file with its LogLayout, named in layouts.cpp.
#pragma once

#include <array>
#include <span>
#include <string_view>

#include "parsers/joblog/log_name.h"
#include "parsers/parser.h"

namespace effarchive {

// The log that a layout reads from.
struct Log {
  const LogName& name;
  StampReader& stamps;
  RecordSink& sink;  // It fills in the records' `output`.
};

struct LogLayout {
  enum class Kind {
    kReport,   // Printed by a command, about any job.
    kFooter,   // Appended to a job's own log when it ends.
    kVerdict,  // Written by the scheduler anywhere in a job's own log.
    kEcho,     // A format of its own, which scripts print at their start. It does not make a file a log.
  };

  Kind kind;
  // A text that holds none of these is not looked at line by line. Unused ones are empty.
  std::array<std::string_view, 4> marks;
  // Whether a summary may start with this line.
  bool (*opens)(std::string_view line);
  // Given a text whose first line `opens`, removes at least that line. What proves to be no summary is passed over.
  // The text has been through ToPlainText.
  void (*read)(std::string_view& text, Log& log);
};

std::span<const LogLayout* const> LogLayouts();

// Whether the line is `Job ID: ...`, with which many layouts start.
bool IsJobIdLine(std::string_view line);

// Sets the record's id from `123`, `123_4` or `123+1`. A bare number is taken as raw, which an ordinary job's also is.
bool ReadSummaryId(std::string_view text, TextPool& texts, Record& record);

}  // namespace effarchive
