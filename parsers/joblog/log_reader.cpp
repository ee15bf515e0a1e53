#include "parsers/joblog/log_reader.h"

#include <filesystem>
#include <vector>

#include "model/strings.h"
#include "parsers/joblog/footer.h"
#include "parsers/joblog/reportseff.h"
#include "parsers/text/forwarding_sink.h"
#include "parsers/text/lines.h"
#include "parsers/text/plain_text.h"
#include "parsers/text/scan.h"

namespace effarchive {
namespace {

bool HoldsMark(std::string_view text, const LogLayout& layout) {
  return std::ranges::any_of(
      layout.marks, [&](std::string_view mark) { return !mark.empty() && !text.empty() && HoldsLiteral(text, mark); });
}

// Most logs hold no mark and need not be made plain, but a pasted text may have other blanks within its marks.
std::string_view TextToSearch(std::string_view text, std::string& storage) {
  return Contains(text, kNoBreakSpace) ? ToPlainText(text, storage) : text;
}

// Leaves `text` at the next line that opens a summary; false if there is none.
bool SkipToSummary(std::string_view& text, const LogLayout& layout) {
  for (std::string_view rest = text; !rest.empty(); text = rest) {
    if (layout.opens(TakeLine(rest))) return true;
  }
  return false;
}

// One that holds in any working directory; empty for a pipe.
std::string LastingPath(std::string_view path) {
  if (path == "-" || path.starts_with("/dev/fd/") || path == "/dev/stdin") return {};
  const bool is_plain = path.starts_with('/') && !Contains(path, "/.") && !Contains(path, "//");
  return is_plain ? std::string(path) : std::filesystem::absolute(path).lexically_normal().string();
}

bool IsOfJob(const Record& record, const JobId& job) {
  return record.id == job ||
         (job.form == IdForm::kRaw && (record.raw_id == job.number || record.id == JobId{job.number}));
}

// Gathers what the layouts find, since which job a log belongs to may depend on all of it.
class LogFindings final : public ForwardingSink {
 public:
  LogFindings(std::string_view text, RecordSink& sink) : ForwardingSink(sink), text_(text) {}

  void Read(const LogName& name, StampReader stamps, std::string_view table_header) {
    Log log{name, stamps, *this};
    if (!table_header.empty()) {
      std::string_view rows = PlainText();
      TakeReportseffRows(table_header, rows, log);
    }
    if (StartsWithinFooter(text_)) {
      Warn(
          "the first part of a usage footer is missing or was not read, so its job may lack steps and figures: the "
          "limit for a footer is 1 MiB, and 64 KiB in a compressed file or a pipe");
    }
    std::string storage;
    const std::string_view searched = TextToSearch(text_, storage);
    for (const LogLayout* layout : LogLayouts()) {
      if (!HoldsMark(searched, *layout)) continue;
      is_in_own_log_ = layout->kind == LogLayout::Kind::kFooter || layout->kind == LogLayout::Kind::kVerdict;
      for (std::string_view rest = PlainText(); SkipToSummary(rest, *layout);) layout->read(rest, log);
    }
    for (Found& found : found_) stamps.NoteRepeats(found.record, texts());
  }

  bool IsEmpty() const { return found_.empty() && !has_rejected_; }
  bool IsOfOneJob() const {
    return std::ranges::all_of(found_, [&](const Found& one) { return one.record.id == found_[0].record.id; });
  }

  // `is_of_all` says that the file is the log of whatever job it describes.
  void Deliver(const LogName& name, std::string_view path, bool is_of_all) {
    const Text output = texts().Intern(path);
    bool has_named_job = false;
    for (auto& [record, is_in_own_log] : found_) {
      const bool is_named = name.job && IsOfJob(record, *name.job);
      if (!record.IsStep() && (is_named || is_in_own_log || is_of_all)) record.output = output;
      has_named_job |= is_named && !record.IsStep();
      ForwardingSink::Accept(record);
    }
    // A number in a name that the user chose counts only if the text names no other job.
    if (!name.job || has_named_job || !(name.is_default || (is_of_all && found_.empty()))) return;
    ForwardingSink::Accept(Record{.id = *name.job,
                                  .raw_id = name.job->form == IdForm::kRaw ? name.job->number : Number(),
                                  .source = name.scheduler == Scheduler::kPbs ? Source::kPbsLogPath : Source::kLogPath,
                                  .output = output});
  }

  using ForwardingSink::Accept;
  void Accept(const Record& record) override { found_.push_back({record, is_in_own_log_}); }
  void Reject(std::string_view where, std::string cause) override {
    has_rejected_ = true;
    ForwardingSink::Reject(text_.substr(where.data() - plain_text_.data(), where.size()), std::move(cause));
  }

 private:
  struct Found {
    Record record;
    bool is_in_own_log;
  };

  std::string_view PlainText() {
    if (plain_text_.empty()) plain_text_ = ToPlainText(text_, storage_);
    return plain_text_;
  }

  std::string_view text_, plain_text_;
  std::string storage_;
  std::vector<Found> found_;
  bool is_in_own_log_ = false, has_rejected_ = false;
};

}  // namespace

bool HoldsSummary(std::string_view text, std::initializer_list<LogLayout::Kind> kinds) {
  std::string searched;
  text = TextToSearch(text, searched);
  return std::ranges::any_of(LogLayouts(), [&](const LogLayout* layout) {
    if (std::ranges::find(kinds, layout->kind) == kinds.end() || !HoldsMark(text, *layout)) return false;
    std::string storage;
    std::string_view plain = ToPlainText(text, storage);
    return SkipToSummary(plain, *layout);
  });
}

LogReader::LogReader(const InputHead& head)
    : path_(LastingPath(head.path)),
      name_(ReadLogName(head.path)),
      stamps_(head.options.zone, head.options.date_order) {}

void LogReader::ReadAll(std::string_view text, RecordSink& sink) const {
  LogFindings findings(text, sink);
  findings.Read(name_, stamps_, {});
  if (findings.IsEmpty() && !name_.job) sink.Warn("no summary of a job was found, and the name holds no job id");
  findings.Deliver(name_, path_, name_.is_log && !name_.is_default && findings.IsOfOneJob());
}

void LogReader::ReadPart(std::string_view text, std::string_view table_header, RecordSink& sink) const {
  LogFindings findings(text, sink);
  findings.Read(name_, stamps_, table_header);
  findings.Deliver(name_, path_, false);
}

}  // namespace effarchive
