#pragma once

#include <string>
#include <string_view>

#include "parsers/joblog/layout.h"
#include "parsers/text/marks.h"

namespace effarchive {

// Text that is of no format's part, as it looked on a screen.
struct FreeText {
  std::string_view text;
  MarkFinder::Places marks;  // From FindMarks.
};

// What is known of an input as a log. Any input may be one.
class LogReader {
 public:
  explicit LogReader(const InputHead& head);

  const LogName& name() const { return name_; }
  const std::string& path() const { return path_; }

  // Offers the text to every layout.
  void Read(const FreeText& free, RecordSink& sink) const { Read(free, sink, /*names_stray_rows=*/true); }
  // Whether that gives a record, or names a summary that was not understood.
  bool FindsSummary(const FreeText& free) const;

 private:
  void Read(const FreeText& free, RecordSink& sink, bool names_stray_rows) const;

  std::string path_, first_line_;
  LogName name_;
  const ParseOptions& options_;
};

}  // namespace effarchive
