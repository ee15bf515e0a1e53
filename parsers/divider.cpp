#include "parsers/divider.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <bit>
#include <utility>

#include "base/quantity.h"
#include "parsers/joblog/footer.h"
#include "parsers/joblog/stray_rows.h"
#include "parsers/registry.h"
#include "parsers/summary/summaries.h"
#include "parsers/text/lines.h"
#include "parsers/text/plain_text.h"
#include "parsers/text/scan.h"

namespace effarchive {
namespace {

// Free text is read in passages of at most this size, and a log that is no longer is read as one.
constexpr std::size_t kLongestRun = kMiB;
constexpr std::int64_t kFewLines = 20;  // Of a title, or of a prompt and a total below a table.
constexpr std::size_t kLookAhead = InputHead::kSize;

// Where free text can be cut with the least harm: before its last summary or footer, or else its last line.
std::size_t MeasureWholeSummaries(std::string_view text, const ParseOptions& options) {
  const std::size_t lines = WholeLinesSize(text);
  if (lines == 0) return text.size();
  const std::size_t near_end = NextLineStart(text, lines - std::min(lines, kLookAhead));
  const std::string_view end = text.substr(near_end, lines - near_end);
  for (const LogLayout* layout : LogLayouts()) {
    if (!layout->opening.empty() && Contains(end, layout->opening))
      return near_end + LineAboveStart(end, end.rfind(layout->opening));
  }
  const std::size_t cut = near_end + LastSummaryStart(end, options.summary_lines);
  const std::size_t footer = UnfinishedFooterStart(text.substr(0, cut));
  return footer > 0 ? footer : cut;
}

}  // namespace

// The text at hand, with what is worked out about it only if it is needed.
class Divider::Window {
 public:
  Window(std::string_view text, bool is_last, std::int64_t lines_before)
      : raw_(text), is_last_(is_last), lines_(lines_before) {}

  std::string_view raw() const { return raw_; }
  bool is_last() const { return is_last_; }
  std::shared_ptr<const std::string> plain_copy() const { return copy_; }

  std::string_view Plain() {
    if (!plain_) {
      std::string storage;
      const bool is_plain = ToPlainText(raw_, storage).data() == raw_.data();
      if (!is_plain) copy_ = std::make_shared<const std::string>(std::move(storage));
      plain_ = is_plain ? raw_ : *copy_;
    }
    return *plain_;
  }

  std::string_view TextFor(const Splitter& splitter) { return splitter.ReadsRawText() ? raw_ : Plain(); }

  // Of the whole window.
  const MarkFinder::Places& Marks() {
    if (!marks_) marks_ = FindMarks(Plain());
    return *marks_;
  }

  FreeText Free(std::size_t start, std::size_t end) {
    const std::string_view text = Plain().substr(start, end - start);
    return {text, start == 0 ? Marks() : FindMarks(text)};
  }

  // How many lines of the input lie before an offset that is not below the last one asked for.
  std::int64_t LinesBefore(std::size_t offset) {
    lines_ += static_cast<std::int64_t>(CountLineFeeds(raw_.substr(counted_, offset - counted_)));
    counted_ = offset;
    return lines_;
  }

 private:
  std::string_view raw_;
  bool is_last_;
  std::optional<std::string_view> plain_;
  std::shared_ptr<const std::string> copy_;
  std::optional<MarkFinder::Places> marks_;
  std::int64_t lines_;
  std::size_t counted_ = 0;
};

Divider::Divider(std::string_view path, std::string_view head, std::string_view tail, std::int64_t size,
                 const ParseOptions& options)
    : path_(path), tail_(tail), options_(options) {
  Window window(head, /*is_last=*/true, 0);
  const InputHead start{path, window.Plain(), options, tail, head};
  const LogName& name = log_.emplace(start).name();
  if (!name.is_default) {
    if (const std::optional<Error> error = ExplainUnreadable(start)) throw NothingFound(*error);
    // Whatever it holds, a format may know an input by its very start.
    if (const Format* format = FindOpening(window, 0, ~std::uint64_t{0})) {
      Open(*format, window, 0);
      return;
    }
    head_.append(start.text).reserve(head.size() + kPiecePadding);
  }
  const bool is_binary = !name.is_log && Contains(head, std::string_view("\0", 1));
  if (options.reads_all || (!is_binary && (tail.empty() || size <= kLongestSearch))) return;
  std::string storage;
  const std::string_view end = ToPlainText(tail.substr(NextLineStart(tail, 0)), storage);
  Window at_end(end, /*is_last=*/true, 0);
  const bool reaches_back =
      FindRun(at_end, 0).ending == Run::Ending::kOpening || HoldsSacctRow(end) || StartsWithinFooter(end);
  if (reaches_back || HoldsAnything(head)) return;
  if (is_binary && !HoldsAnything(tail)) throw NothingFound(ExplainUnrecognised(start));
  reads_only_ends_ = size > kLongestSearch;
}

bool Divider::HoldsAnything(std::string_view text) const {
  Window window(text, /*is_last=*/true, 0);
  return FindRun(window, 0).ending == Run::Ending::kOpening || log_->FindsSummary(window.Free(0, text.size()));
}

InputHead Divider::HeadAt(Window& window, std::size_t offset) const {
  constexpr std::int64_t kLongestTitle = 1024;
  const LogName& name = log_->name();
  return {.path = path_,
          .text = window.Plain().substr(offset, InputHead::kSize),
          .options = options_,
          .tail = tail_,
          .raw = window.raw().substr(offset, InputHead::kSize),
          .line = bytes_ == 0 && offset == 0 ? 1 : 0,
          .is_in_log =
              name.is_default || (name.is_log && bytes_ + std::ssize(window.raw().substr(0, offset)) > kLongestTitle)};
}

Divider::Candidates Divider::CandidatesFrom(Window& window, std::size_t offset) const {
  const bool has_own_columns = !options_.fields.empty() || !options_.renamed_columns.empty();
  const bool is_in_log = HeadAt(window, offset).is_in_log;
  Candidates candidates;
  for (std::size_t i = 0; const Format* format : Formats()) {
    const std::size_t mark = has_own_columns ? 0 : window.Marks()[i];
    if (mark != std::string_view::npos && (format->is_found_in_logs || !is_in_log)) {
      candidates.formats |= std::uint64_t{1} << i;
      candidates.first = std::min(candidates.first, format->may_open_above_mark ? 0 : mark);
    }
    ++i;
  }
  return candidates;
}

const Format* Divider::FindOpening(Window& window, std::size_t offset, std::uint64_t candidates) const {
  const InputHead head = HeadAt(window, offset);
  for (candidates &= (std::uint64_t{1} << Formats().size()) - 1; candidates != 0; candidates &= candidates - 1) {
    const Format* format = Formats()[std::countr_zero(candidates)];
    if ((format->is_found_in_logs || !head.is_in_log) && format->opens(head)) return format;
  }
  return nullptr;
}

Divider::Run Divider::FindRun(Window& window, std::size_t start) const {
  using enum Run::Ending;
  const std::size_t size = window.raw().size();
  // A line is judged only when all that a format may look at is there.
  const std::size_t judged = window.is_last() ? size : size - std::min(size, kLookAhead);
  const std::size_t end = std::min(judged, start + kLongestRun);
  const auto resumes = [&](std::size_t at) {
    return part_.splitter && part_.splitter->Resumes(FirstLine(window.TextFor(*part_.splitter).substr(at, kLookAhead)));
  };
  if (start < end && resumes(start)) return {start, start, kResumption};

  const std::string_view text = start < end ? window.Plain() : "";
  const Candidates candidates = start < end ? CandidatesFrom(window, start) : Candidates();
  std::size_t first = part_.splitter ? start : std::max(start, std::min(candidates.first, end));
  // Back to the line above, which may be a footer's title.
  if (first > start && first < end) first = std::max(start, LineAboveStart(text, first));
  bool is_in_footer = false;
  for (std::size_t at = first; at < end; at = NextLineStart(text, at)) {
    const std::string_view line = Trim(FirstLine(text.substr(at, kLookAhead)));
    if (line.empty() || std::exchange(is_in_footer, TitlesFooterTable(line))) continue;
    if (resumes(at)) return {start, at, kResumption};
    if (part_.splitter && line == part_.splitter->header()) return {start, at, kOpening};
    if (const Format* format = FindOpening(window, at, candidates.formats)) return {start, at, kOpening, format};
  }
  if (start + kLongestRun < judged) {
    return {start, start + MeasureWholeSummaries(text.substr(start, kLongestRun), options_), kLength};
  }
  return {start, size, window.is_last() ? kInputEnd : kUnknownYet};
}

void Divider::Open(const Format& format, Window& window, std::size_t offset) {
  InputHead head = HeadAt(window, offset);
  head.line = window.LinesBefore(offset) + 1;
  part_ = {&format, format.open(head)};
  opening_line_ = head.line;
  if (std::ranges::count(formats_, &format) == 0) formats_.push_back(&format);
  is_in_part_ = true;
  ++parts_;
}

// Lines between a part's own may be the rest of a name, or damage, which its format knows best. So may a few at the end
// of a file that is nothing else.
bool Divider::StaysInPart(Window& window, const Run& run) const {
  if (run.start == run.end) return run.ending == Run::Ending::kResumption;
  const bool is_remnant = run.ending == Run::Ending::kInputEnd && parts_ == 1 && opening_line_ <= kFewLines &&
                          !has_summary_ && !log_->name().is_default &&
                          std::ranges::count(window.raw().substr(run.start), '\n') <= kFewLines;
  return (is_remnant || run.ending == Run::Ending::kResumption) && !log_->FindsSummary(window.Free(run.start, run.end));
}

void Divider::AddPartPiece(Window& window, std::size_t end, bool is_last) {
  std::string_view text = window.TextFor(*part_.splitter).substr(at_, end - at_);
  // The last line stays behind, so that the next text starts with one that is the part's own.
  if (!is_last && text.ends_with('\n')) text.remove_suffix(1);
  Piece piece = part_.splitter->Cut(text, is_last);
  if (piece.size == 0 && !is_last) return;
  const std::size_t start = std::exchange(at_, at_ + piece.size);
  passages_.push_back({start, std::move(piece), part_.splitter});
}

bool Divider::TakePart(Window& window) {
  std::string_view text = window.TextFor(*part_.splitter);
  // A line that is not yet whole is judged only if it is very long.
  if (const std::size_t lines = WholeLinesSize(text); !window.is_last() && text.size() - lines < kLookAhead) {
    text = text.substr(0, std::max(lines, at_));
  }
  for (std::size_t end = at_;;) {
    if (end < text.size()) end += part_.splitter->MeasureOwn(text.substr(end));
    const Run run = FindRun(window, end);
    if (run.ending == Run::Ending::kUnknownYet) {
      AddPartPiece(window, end, /*is_last=*/false);
      return false;
    }
    if (!StaysInPart(window, run)) {
      AddPartPiece(window, end, /*is_last=*/true);
      // A part that is read in one piece no longer resumes.
      is_in_part_ = false;
      return TakeRun(window, run.ending == Run::Ending::kResumption ? FindRun(window, end) : run);
    }
    end = run.end;
  }
}

bool Divider::TakeRun(Window& window, const Run& run) {
  using enum Run::Ending;
  if (run.ending == kUnknownYet) return false;
  const LogName& name = log_->name();
  // The name's job gets its path with the last passage, so there is one even if it is empty.
  if (run.end > run.start || (run.ending == kInputEnd && name.job)) {
    const FreeText free = run.end > run.start ? window.Free(run.start, run.end) : FreeText{"", FindMarks("")};
    const bool is_all = run.ending == kInputEnd && parts_ == 0 && !has_summary_;
    passages_.push_back({.start = run.start, .piece = {free.text.size()}, .marks = free.marks, .is_all = is_all});
    // Most inputs are logs whose name has their job, and they need not be read twice.
    if (!has_summary_ && !name.is_default && !(name.job && is_all)) has_summary_ = log_->FindsSummary(free);
    has_other_text_ |= parts_ > 0 && (run.ending == kLength || std::ranges::count(free.text, '\n') > kFewLines);
  }
  at_ = run.end;
  is_in_part_ = run.ending == kResumption || run.ending == kOpening;
  if (run.format) Open(*run.format, window, at_);
  return run.ending != kInputEnd;
}

void Divider::RefuseIfNothingFound(bool is_last) const {
  const LogName& name = log_->name();
  if (parts_ > 0 || has_summary_ || name.is_default) return;
  const InputHead head{path_, head_, options_, tail_, head_};
  // A failed export or one without a header, such as `sacct-2025.log`, must not pass for a log.
  const bool is_like_dump = head_.starts_with("sacct: ") || HoldsSacctRow(FirstLine(head_));
  const bool is_like_log = !is_like_dump && (name.job || (name.is_log && tail_.empty() && bytes_ > std::ssize(head_)));
  const bool has_searched_enough = bytes_ > kLongestSearch && !options_.reads_all && (is_like_dump || tail_.empty());
  if (is_like_log || !(is_last || has_searched_enough)) return;
  if (is_like_dump || (is_last && !reads_only_ends_)) throw NothingFound(ExplainUnrecognised(head));
  throw NothingFound(Error("what was searched of it is in no known format", "--read-all searches all of a long input"));
}

Piece Divider::Cut(std::string_view text, bool is_last) {
  const bool is_first = bytes_ == 0;
  if (is_first && log_->name().is_log && !is_last && text.size() <= kLongestRun) return {};
  Window window(text, is_last, lines_);
  at_ = 0;
  while (is_in_part_ ? TakePart(window) : TakeRun(window, FindRun(window, at_))) {
  }
  lines_ = window.LinesBefore(at_);
  bytes_ += static_cast<std::int64_t>(at_);
  RefuseIfNothingFound(is_last);

  std::string warning;
  if (reads_only_ends_) {
    warning = fmt::format("of a log of over {} only the first and last {} are read, unless --read-all is given",
                          FormatBytes(kLongestSearch), FormatBytes(InputHead::kSize));
  } else if (is_last && parts_ == 0 && !has_summary_ && !log_->name().job) {
    warning = "no summary of a job was found, and the name holds no job id";
  } else if (is_last && has_other_text_ && !has_summary_ && !log_->name().is_log) {
    warning = "beside its records it has text in no known format, which was taken for a job's own output";
  }
  DividedPiece piece{std::exchange(passages_, {}), window.plain_copy(),
                     is_first && is_last && text.size() <= kLongestRun,
                     parts_ > 1 || has_summary_ || log_->name().is_default};
  return {at_, [this, piece = std::move(piece), warning](std::string_view part, RecordSink& sink) {
            piece.Parse(part, *log_, sink);
            if (!warning.empty()) sink.Warn(warning);
          }};
}

std::string Divider::formats() const {
  std::vector<std::string_view> names;
  names.reserve(formats_.size() + 1);
  for (const Format* format : formats_) names.push_back(format->name);
  if (names.empty() || has_summary_ || log_->name().is_default) names.emplace_back("log");
  return fmt::format("{}", fmt::join(names, ", "));
}

}  // namespace effarchive
