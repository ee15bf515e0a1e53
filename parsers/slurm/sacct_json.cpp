// Finds the jobs in a document of any size by its brackets alone. Each is then parsed by itself.

#include "parsers/slurm/sacct_json.h"

#include <fmt/format.h>

#include <vector>

#include "base/error.h"
#include "base/strings.h"
#include "parsers/slurm/sacct_json_job.h"
#include "parsers/text/scan.h"
#include "parsers/text/splitters.h"

namespace effarchive {
namespace {

// The text after `"KEY":`, or nothing.
std::string_view AfterJsonKey(std::string_view text, std::string_view quoted_key) {
  const std::size_t at = text.find(quoted_key);
  if (at == std::string_view::npos) return {};
  text = Trim(text.substr(at + quoted_key.size()));
  return Consume(text, ":") ? Trim(text) : std::string_view();
}

bool OpensSacctJson(const InputHead& head) {
  const std::string_view text = JsonValueAt(head.text);
  if (!AfterJsonKey(text, R"("allocation_nodes")").empty()) return true;
  std::string_view jobs = AfterJsonKey(text, R"("jobs")");
  return Consume(jobs, "[") && Trim(jobs).starts_with(']') && (Contains(text, "slurmdbd") || Contains(text, "dbv0."));
}

// What a scan found in a piece.
struct JsonFindings {
  std::vector<std::pair<std::size_t, std::size_t>> jobs;  // Offsets and sizes.
  bool reports_error = false;
  std::optional<std::size_t> cut_at;  // Where that starts which the input ends in the middle of.
};

class SacctJsonSplitter final : public Splitter {
 public:
  explicit SacctJsonSplitter(const InputHead& head) : lines_before_(head.line - 1) {
    const std::string_view text = Trim(JsonValueAt(head.text));
    is_document_ = text.starts_with('{') && AfterJsonKey(text, R"("jobs")").starts_with('[');
    job_depth_ = is_document_ ? 2 : text.starts_with('[') ? 1 : 0;
  }

  std::size_t MeasureOwn(std::string_view text) override { return MeasureJsonValue(text); }
  bool Resumes(std::string_view line) override {
    return job_depth_ == 0 && line.starts_with("{\"") && Contains(line, R"("allocation_nodes")");
  }
  bool ReadsRawText() const override { return true; }

  Piece Cut(std::string_view text, bool is_last) override {
    JsonFindings found;
    const std::size_t size = Scan(text, is_last, found);
    lines_before_ += CountLineFeeds(text.substr(0, size));
    return {size, [found = std::move(found)](std::string_view piece, RecordSink& sink) {
              for (const auto& [start, length] : found.jobs) ReadSacctJsonJob(piece.substr(start, length), sink);
              if (found.reports_error) sink.Warn("sacct reported an error in it, so jobs may be missing");
              if (found.cut_at) {
                sink.Reject(piece.substr(*found.cut_at), "the JSON is cut short in the job or list that stands here");
              }
            }};
  }

 private:
  enum class Section { kOther, kJobs, kErrors };
  struct Place {
    std::string closers;  // Of the open brackets, the innermost last.
    Section section = Section::kOther;
  };
  static constexpr std::size_t kMaxDepth = 64;

  // Returns the size of the text up to the end of its last whole job, and moves `place_` there.
  std::size_t Scan(std::string_view text, bool is_last, JsonFindings& found) {
    Place place = place_;
    std::size_t size = 0, job_start = 0;
    FindJsonBrackets(text, brackets_);
    for (const std::size_t at : brackets_) {
      if (text[at] == '{' || text[at] == '[') {
        if (place.closers.size() == job_depth_) job_start = at;
        Enter(text, at, place);
        continue;
      }
      if (!place.closers.ends_with(text[at])) Refuse(text, at, "this bracket does not match the one that is open");
      place.closers.pop_back();
      if (place.closers.size() != job_depth_) continue;
      found.reports_error |= place.section == Section::kErrors;
      if (is_document_ && place.section != Section::kJobs) continue;
      found.jobs.emplace_back(job_start, at + 1 - job_start);
      size = at + 1;
      place_ = place;
    }
    if (!is_last) return size;
    if (!place.closers.empty()) {
      found.cut_at = place.closers.size() > job_depth_ ? job_start : text.find_last_not_of(" \r\n") + 1;
    }
    return text.size();
  }

  void Enter(std::string_view text, std::size_t at, Place& place) const {
    if (place.closers.size() == kMaxDepth) Refuse(text, at, fmt::format("it is nested more than {} deep", kMaxDepth));
    if (place.closers.size() == 1) {
      std::string_view key = Trim(text.substr(0, at));
      if (key.ends_with(':')) key = Trim(key.substr(0, key.size() - 1));
      place.section = Section::kOther;
      if (key.ends_with(R"("jobs")")) place.section = Section::kJobs;
      if (key.ends_with(R"("errors")") && is_document_) place.section = Section::kErrors;
    }
    place.closers.push_back(text[at] == '{' ? '}' : ']');
  }

  // Past such a fault, no job can be told from the next.
  [[noreturn]] void Refuse(std::string_view text, std::size_t at, std::string_view cause) const {
    const std::size_t line = lines_before_ + CountLineFeeds(text.substr(0, at)) + 1;
    throw Error(fmt::format("line {}: the JSON is malformed: {}", line, cause), "export it again with sacct --json");
  }

  std::size_t lines_before_, job_depth_ = 0;
  bool is_document_ = false;
  Place place_;
  std::vector<std::uint32_t> brackets_;
};

std::unique_ptr<Splitter> OpenSacctJson(const InputHead& head) { return std::make_unique<SacctJsonSplitter>(head); }

}  // namespace

const Format kSacctJsonFormat{"sacct --json",   {"allocation_nodes", "slurmdbd", "dbv0."},
                              OpensSacctJson,   OpenSacctJson,
                              kMaxDocumentSize, /*may_open_above_mark=*/true};

}  // namespace effarchive
