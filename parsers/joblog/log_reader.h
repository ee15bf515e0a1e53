#pragma once

#include <initializer_list>
#include <string>
#include <string_view>

#include "parsers/joblog/layout.h"

namespace effarchive {

// Whether a summary of one of these kinds seems to start in `text`. Needs kPiecePadding.
bool HoldsSummary(std::string_view text, std::initializer_list<LogLayout::Kind> kinds);

// Offers one file's text to every layout, and works out which of the jobs in it the file is the log of.
class LogReader {
 public:
  explicit LogReader(const InputHead& head);

  // Reads all that there is to read of the file.
  void ReadAll(std::string_view text, RecordSink& sink) const;
  // Reads a part of it. `table_header` is that of the reportseff table that it continues, or empty.
  void ReadPart(std::string_view text, std::string_view table_header, RecordSink& sink) const;

 private:
  std::string path_;
  LogName name_;
  StampReader stamps_;
};

}  // namespace effarchive
