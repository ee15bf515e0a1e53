// Nextflow's trace: a row for each attempt of a task, with any fields, in raw units or in those for people.
#include <fmt/format.h>

#include <algorithm>
#include <map>

#include "base/error.h"
#include "base/stamps.h"
#include "base/strings.h"
#include "base/values.h"
#include "parsers/text/lines.h"
#include "parsers/text/splitters.h"
#include "parsers/workflow/formats.h"
#include "parsers/workflow/task.h"

namespace effarchive {
namespace {

bool IsTraceHeader(std::string_view line) {
  if (line.size() < 12) return false;
  const TaskHeader header(line);
  const auto count = [&](std::string_view names) {
    return std::ranges::count_if(SplitList(names), std::bind_front(&TaskHeader::Has, &header));
  };
  return count("name,process,task_id,hash") > 0 && count("realtime,peak_rss,native_id") > 0;
}

// `733ms`, `29.5s`, `1h 13m 44s`, or raw milliseconds.
Number ParseTraceMs(std::string_view text) {
  Real ms;
  for (const std::string_view part : SplitList(text, ' ')) {
    const std::size_t end = std::min(part.find_first_not_of("0123456789.,"), part.size());
    const std::string unit = Lowercase(part.substr(end));
    ms = ms.value_or(0) + OrNan(ParseFigure(part.substr(0, end))) *
                              (unit.empty() || unit == "ms" ? 1 : OrNan(SecondsInUnit(unit) * 1000));
  }
  return WholeAmount(ms);
}

// What `script`, `env` and their like hold is not read. It may span lines, and hold the separator.
class TraceLayout {
 public:
  explicit TraceLayout(std::string_view line) : header_(line) {
    const std::vector<std::string_view> free = SplitList("script,env");
    const auto first = std::ranges::find_first_of(header_.names, free);
    spans_lines_ = first != header_.names.end();
    first_free_ = spans_lines_ ? first - header_.names.begin() : header_.Find("name");
    last_free_ = first_free_;
    for (std::size_t i = first_free_; i < header_.names.size(); ++i)
      last_free_ = std::ranges::count(free, header_.names[i]) > 0 ? i : last_free_;
  }

  bool spans_lines() const { return spans_lines_; }
  void RequireReadable() const {
    if (spans_lines_ && (first_free_ < 2 || !IsOutsideFreeText("status")))
      throw Error("its rows cannot be told apart from its scripts",
                  "in trace.fields, put script and env last, or leave them out");
    if (!IsOutsideFreeText("name") && !IsOutsideFreeText("process"))
      throw Error("this trace does not say which process a task is of", "add name to trace.fields");
  }

  bool StartsRow(std::string_view line) const {
    const auto cells = static_cast<std::size_t>(std::ranges::count(line, header_.delimiter.front())) + 1;
    if (!spans_lines_) return cells >= header_.names.size() && !IsEmptyRow(line) && !IsTraceHeader(line);
    Cells front;
    SplitCells(line, header_.delimiter, front);
    const auto fits = [&](std::string_view name, auto test) {
      return header_.Find(name) >= first_free_ || test(front[header_.Find(name)]);
    };
    return cells > first_free_ && !Trim(front[0]).empty() &&
           fits("task_id", [](auto cell) { return bool{ParseInteger(cell)}; }) &&
           fits("status", [](auto cell) { return !cell.empty() && Uppercase(cell) == cell; });
  }

  // False if it has too few cells.
  bool Load(std::string_view row) {
    header_.Split(row, storage_, cells_);
    if (cells_.size() < header_.names.size()) return false;
    const std::size_t extra = cells_.size() - header_.names.size();
    if (extra > 0 && first_free_ < header_.names.size()) {
      const auto free = cells_.begin() + static_cast<std::ptrdiff_t>(first_free_);
      if (!spans_lines_) *free = Spanning(*free, free[static_cast<std::ptrdiff_t>(extra)]);
      cells_.erase(free + 1, free + 1 + static_cast<std::ptrdiff_t>(extra));
    }
    return true;
  }

  // False if it is no bare number, which might have lost digits or its unit.
  bool DropLastFigure() {
    if (!ParseFigure(cells_.back())) return false;
    cells_.back() = {};
    return true;
  }

  // Empty where it is unknown. Of two columns of one name, the raw one is the more exact.
  std::string_view operator[](std::string_view name) const {
    std::string_view found;
    for (std::size_t i = 0; i < header_.names.size(); ++i) {
      if (header_.names[i] != name || (spans_lines_ && i >= first_free_ && i <= last_free_)) continue;
      if (const std::string_view cell = Trim(cells_[i]); cell != "-" && (found.empty() || ParseInteger(cell)))
        found = cell;
    }
    return found;
  }

 private:
  bool IsOutsideFreeText(std::string_view name) const {
    const std::size_t place = header_.Find(name);
    return header_.Has(name) && (!spans_lines_ || place < first_free_ || place > last_free_);
  }

  TaskHeader header_;
  bool spans_lines_;
  std::size_t first_free_, last_free_;
  std::string storage_;
  Cells cells_;
};

struct TraceRow {
  Record record;
  Number task_id, attempt;
  std::string identity;
  std::optional<JobId> native_id;

  bool MayFollowFailureAt(Number end) const {
    constexpr std::int64_t kRoundingSeconds = 2;
    return attempt ? attempt > 1 : !(end - record.submit > kRoundingSeconds);
  }
};

class TraceReader {
 public:
  TraceReader(std::string_view header, StampReader stamps, RecordSink& sink)
      : row_(header), stamps_(std::move(stamps)), sink_(sink) {}

  void Read(std::string_view text) {
    row_.RequireReadable();
    while (!text.empty()) {
      const std::size_t size =
          MeasureLines(text, [&](std::string_view line) { return row_.spans_lines() && !row_.StartsRow(line); });
      if (const std::string_view row = WithoutTrailing(text.substr(0, size), "\r\n"); !IsEmptyRow(row))
        ReadRow(row, /*is_unterminated=*/row.size() == text.size());
      text.remove_prefix(size);
    }
    Deliver();
  }

 private:
  Number Field(std::string_view name, auto parse) {
    const std::string_view cell = row_[name];
    const Number value = cell.empty() ? Number() : parse(cell);
    if (!cell.empty() && !(value >= 0) && fault_.empty()) fault_ = fmt::format("{} cannot be read", name);
    return value;
  }

  Number Stamp(std::string_view name) {
    return Field(name, [&](std::string_view cell) { return (ParseInteger(cell) / 1000).Or(stamps_.Read(cell)); })
        .IfPositive();
  }

  void ReadRow(std::string_view text, bool is_unterminated) {
    if (!row_.Load(text)) return sink_.Reject(text, "it has fewer cells than the trace has fields");
    if (is_unterminated && row_.DropLastFigure())
      sink_.Warn("its last line has no end, so the last figure may be cut short, and is left out");
    if (EqualsIgnoringCase(row_["status"], "CACHED")) return sink_.Warn(std::string(kCachedTasksWarning));
    fault_.clear();
    TraceRow row{{.source = Source::kNextflowTrace}, Field("task_id", ParseInteger), Field("attempt", ParseInteger)};
    Record& record = row.record;
    const std::string tagged =
        row_["tag"].empty() ? std::string(row_["process"]) : fmt::format("{} ({})", row_["process"], row_["tag"]);
    record.name = sink_.texts().Intern(row_["name"].empty() ? tagged : row_["name"]);
    record.partition = sink_.texts().Intern(row_["queue"]);
    ReadOutcome(record);
    ReadFigures(record);
    if (!fault_.empty()) return sink_.Reject(text, fault_);
    row.identity =
        fmt::format("{}\n{}\n{}\n{}\n{}\n{}\n{}", record.name.view(), row_["task_id"], row_["hash"], row_["native_id"],
                    record.submit.OrZero(), record.elapsed_s.OrZero(), record.cpu_ms.OrZero());
    std::string_view native = row_["native_id"];
    if (const auto id = TakeJobId(native, sink_.texts()); id && (native.empty() || native.starts_with('.')))
      row.native_id = id;
    rows_.push_back(std::move(row));
  }

  // The kernel and the schedulers kill with signal 9 at a limit of memory.
  void ReadOutcome(Record& record) {
    constexpr std::int64_t kKilled = 128 + 9;
    const std::string status = Uppercase(row_["status"]);
    record.exit_code = Field("exit", ParseInteger);
    const bool has_failed = status == "FAILED" || (status.empty() && record.exit_code > 0);
    record.state = has_failed            ? (record.exit_code == kKilled ? State::kOutOfMemory : State::kFailed)
                   : status == "ABORTED" ? State::kCancelled
                   : status == "NEW" || status == "SUBMITTED" ? State::kPending
                   : status.empty() && record.exit_code == 0  ? State::kCompleted
                                                              : ParseState(status);
    if (record.state == State::kUnknown && !status.empty()) fault_ = "status is none of Nextflow's";
  }

  void ReadFigures(Record& record) {
    const Number ms = Field("realtime", ParseTraceMs), submit = Stamp("submit"), start = Stamp("start");
    const Number end = Stamp("complete").Or(submit + Field("duration", ParseTraceMs) / 1000);
    const Number milli_percent =
        Field("%cpu", [](auto cell) { return WholeAmount(OrNan(ParseFigure(WithoutTrailing(cell, "%"))) * kMilli); });
    record.submit = submit;
    record.elapsed_s = RunSeconds(Divide(ms, 1000));
    if (ms) record.start = start.Or(end ? std::max(end - record.elapsed_s, submit) : end);
    if (!IsLive(record.state)) record.end = (record.start + record.elapsed_s).Or(end);
    record.cpu_ms = ms * milli_percent / (100 * kMilli);
    record.sum_rss_bytes = Field("peak_rss", ParseSize).Or(Field("rss", ParseSize)).IfPositive();
    record.sum_read_bytes = Field("rchar", ParseSize);
    record.sum_write_bytes = Field("wchar", ParseSize);
    record.cpus = Field("cpus", ParseInteger).IfPositive();
    record.mem_alloc_bytes = Field("memory", ParseSize).IfPositive();
    record.time_limit_s = (Field("time", ParseTraceMs) / 1000).IfPositive();
  }

  // A retry has the name of an attempt that failed before it. All of a task's attempts get the id of its last.
  void Deliver() {
    std::ranges::stable_sort(rows_, {}, [](const TraceRow& row) { return std::pair(row.task_id, row.record.submit); });
    std::vector<std::vector<TraceRow*>> tasks;
    std::multimap<std::pair<Text, Number>, std::size_t> failed;  // By name and end.
    for (TraceRow& row : rows_) {
      const auto earlier = failed.lower_bound({row.record.name, Number()});
      const bool is_retry = earlier != failed.end() && earlier->first.first == row.record.name &&
                            row.MayFollowFailureAt(earlier->first.second);
      const std::size_t task = is_retry ? failed.extract(earlier).mapped() : tasks.size();
      (task == tasks.size() ? tasks.emplace_back() : tasks[task]).push_back(&row);
      if (IsFailure(row.record.state)) failed.emplace(std::pair(row.record.name, row.record.end), task);
    }
    for (const std::vector<TraceRow*>& attempts : tasks) {
      for (std::int64_t number = 1; TraceRow * row : attempts) {
        MarkAsTask(attempts.front()->identity, number++, sink_.texts(), row->record);
        row->record.id = attempts.back()->native_id.value_or(row->record.id);
        sink_.Accept(row->record);
      }
    }
  }

  TraceLayout row_;
  StampReader stamps_;
  RecordSink& sink_;
  std::string fault_;
  std::vector<TraceRow> rows_;
};

std::unique_ptr<Splitter> OpenTrace(const InputHead& head) {
  const TraceLayout layout(FirstLine(head.text));
  Reach reach = LinesThat([layout](std::string_view line) { return layout.spans_lines() || layout.StartsRow(line); });
  return KeepWhole(std::move(reach), [stamps = StampReader(head.options.zone, head.options.date_order)](
                                         std::string_view text, RecordSink& sink) {
    const std::string_view header = TakeLine(text);
    TraceReader(header, stamps, sink).Read(text);
  });
}

}  // namespace

const Format kNextflowTraceFormat{
    "Nextflow trace", {"realtime", "peak_rss", "native_id"}, OpensWith<IsTraceHeader>, OpenTrace, kMaxDocumentSize};

}  // namespace effarchive
