#include "parsers/joblog/log_reader.h"

#include <filesystem>

#include "base/strings.h"
#include "model/rules/repeated_hour.h"
#include "parsers/registry.h"
#include "parsers/text/forwarding_sink.h"
#include "parsers/text/lines.h"

namespace effarchive {
namespace {

// One that holds in any working directory; empty for a pipe.
std::string LastingPath(std::string_view path) {
  if (path == "-" || path.starts_with("/dev/fd/") || path == "/dev/stdin") return {};
  const bool is_plain = path.starts_with('/') && !Contains(path, "/.") && !Contains(path, "//");
  return is_plain ? std::string(path) : std::filesystem::absolute(path).lexically_normal().string();
}

class RepeatNotingSink final : public ForwardingSink {
 public:
  RepeatNotingSink(const StampReader& stamps, RecordSink& sink) : ForwardingSink(sink), stamps_(stamps) {}

  using ForwardingSink::Accept;
  void Accept(const Record& record) override {
    Record noted = record;
    NoteRepeats(stamps_, noted, texts());
    ForwardingSink::Accept(noted);
  }

 private:
  const StampReader& stamps_;
};

class SignsOfSummary final : public RecordSink {
 public:
  TextPool& texts() override { return texts_; }
  void Accept(const Record& /*record*/) override { has_any = true; }
  void Accept(Series /*series*/) override {}
  void Reject(std::string_view /*where*/, std::string /*cause*/) override { has_any = true; }
  void Warn(std::string /*message*/) override { has_any = true; }

  bool has_any = false;

 private:
  TextPool texts_;
};

}  // namespace

LogReader::LogReader(const InputHead& head) : name_(ReadLogName(head.path)), options_(head.options) {
  constexpr std::size_t kLongestFirstLine = 4096;
  path_ = LastingPath(head.path);
  first_line_ = FirstFilledLine(head.text.substr(0, kLongestFirstLine));
}

void LogReader::Read(const FreeText& free, RecordSink& sink, bool names_stray_rows) const {
  StampReader stamps(options_.zone, options_.date_order);
  RepeatNotingSink noting(stamps, sink);
  Log log{name_, first_line_, options_, stamps, noting};
  for (std::size_t i = 0; i < LogLayouts().size(); ++i) {
    const LogLayout* layout = LogLayouts()[i];
    // A site's own lines need hold none of the marks.
    const std::size_t first_mark = options_.summary_lines.empty() ? free.marks[MarkGroupOfLayout(i)] : 0;
    if (first_mark >= free.text.size() || (layout == &kStrayRowsLayout && !names_stray_rows)) continue;
    layout->read(free.text, first_mark, log);
  }
}

bool LogReader::FindsSummary(const FreeText& free) const {
  SignsOfSummary signs;
  Read(free, signs, /*names_stray_rows=*/false);
  return signs.has_any;
}

}  // namespace effarchive
