// Any of sacct's columns may stand beside the percentages. With `-n` or `-g`, nodes and GPUs follow their job:
//
//   JobID          State     Elapsed  TimeEff  CPUEff  MemEff  GPUEff  GPUMem
//   13979617     COMPLETED  00:01:06    1.8%   46.4%   64.8%   93.3%   88.9%
//     gpu01                                    46.4%   64.8%   93.3%   88.9%
//       1                                                       94%    88.9%

#include "parsers/joblog/reportseff.h"

#include <fmt/format.h>

#include <array>
#include <optional>

#include "base/strings.h"
#include "base/values.h"
#include "model/node_usage.h"
#include "model/notes.h"
#include "parsers/joblog/log_name.h"
#include "parsers/limits.h"
#include "parsers/slurm/sacct/record.h"
#include "parsers/slurm/usage_names.h"
#include "parsers/text/cells.h"
#include "parsers/text/lines.h"
#include "parsers/text/scan.h"
#include "parsers/text/splitters.h"

namespace effarchive {
namespace {

struct EffColumn {
  std::string_view title, note;
  Number NodeUsage::*of_node = nullptr;
  Number GpuUsage::*of_gpu = nullptr;
};

constexpr auto kEffColumns = std::to_array<EffColumn>({
    {"TimeEff", note::kTimeEff},
    {"CPUEff", note::kCpuEff, &NodeUsage::cpu_eff_milli},
    {"MemEff", note::kMemEff, &NodeUsage::mem_eff_milli},
    {"GPUEff", note::kGpuEff, nullptr, &GpuUsage::eff_milli},
    {"GPUMem", note::kGpuMemEff, nullptr, &GpuUsage::mem_eff_milli},
});

constexpr std::string_view kNoFigure = "---";

// A blank stands for the usual table, which is set out with them.
char ReportseffDelimiter(std::string_view header) {
  const std::size_t at = header.find_first_of("|\t;,");
  return at == std::string_view::npos ? ' ' : header[at];
}

// The cells may point into `storage`.
void SplitReportseffLine(std::string_view line, char delimiter, std::string& storage, Cells& cells) {
  const std::string_view separator(&delimiter, 1);
  if (delimiter == ' ') {
    SplitWords(line, cells);
  } else if (!Contains(line, "\"") || !SplitQuotedCells(line, separator, storage, cells)) {
    SplitCells(line, separator, cells);
  }
  for (std::string_view& cell : cells) cell = Trim(cell);
}

const EffColumn* FindEffColumn(std::string_view title) {
  const auto* found =
      std::ranges::find_if(kEffColumns, [&](const EffColumn& one) { return EqualsIgnoringCase(one.title, title); });
  return found == kEffColumns.end() ? nullptr : found;
}

bool MentionsEff(std::string_view line) { return FindIgnoringCase(line, "eff") != std::string_view::npos; }

bool IsReportseffHeader(std::string_view line) {
  if (!MentionsEff(line) || std::ranges::any_of(line, IsDigit)) return false;
  std::string storage;
  Cells titles;
  SplitReportseffLine(line, ReportseffDelimiter(line), storage, titles);
  const auto is_id = [](std::string_view title) { return EqualsIgnoringCase(title, "JobID"); };
  const auto is_known = [](std::string_view title) { return FindEffColumn(title) || sacct::FindColumn(title); };
  return std::ranges::any_of(titles, is_id) && std::ranges::any_of(titles, FindEffColumn) &&
         2 * std::ranges::count_if(titles, is_known) > std::ssize(titles) && titles.size() <= sacct::kMaxColumns;
}

bool IsEffFigure(std::string_view cell) {
  return (cell.ends_with('%') && ParsePercentMilli(cell)) || cell == kNoFigure;
}

// What each of a table's columns holds.
struct ReportseffColumns {
  explicit ReportseffColumns(std::string_view header) : delimiter(ReportseffDelimiter(header)), of_sacct({}, "|") {
    std::string storage;
    Cells titles;
    SplitReportseffLine(header, delimiter, storage, titles);
    std::vector<sacct::Column> columns;
    for (const std::string_view title : titles) {
      const sacct::Column* column = sacct::FindColumn(title);
      columns.push_back(column != nullptr ? *column : sacct::Column{});
      effs.push_back(FindEffColumn(title));
    }
    of_sacct = sacct::Layout(std::move(columns), "|");
  }

  std::size_t size() const { return effs.size(); }

  char delimiter;
  sacct::Layout of_sacct;
  std::vector<const EffColumn*> effs;  // Null for the other columns.
};

class ReportseffTable {
 public:
  ReportseffTable(const ReportseffColumns& columns, StampReader stamps, RecordSink& sink)
      : columns_(columns), reader_(columns_.of_sacct, std::move(stamps), sink.texts()), sink_(sink) {}

  // Passes over a line that is no row.
  void Read(std::string_view line) {
    SplitReportseffLine(line, columns_.delimiter, storage_, cells_);
    if (ReadNestedRow(line) || !IsJobRow()) return;
    Finish();
    job_is_indented_ = line.starts_with(' ');
    if (std::string fault = ReadJobRow(); !fault.empty()) sink_.Reject(line, std::move(fault));
  }

  void Finish() {
    if (job_) {
      job_->node_usage = EncodeNodeUsage(nodes_, sink_.texts());
      sink_.Accept(*job_);
    }
    job_.reset();
    nodes_.clear();
  }

 private:
  // A row has its job's id or the name of its log, with or without the extension.
  std::optional<JobId> JobOfCell(std::string_view cell) {
    std::string_view rest = cell;
    if (const std::optional<JobId> id = TakeJobId(rest, sink_.texts()); id && rest.empty()) return id;
    const std::optional<JobId> of_log = ReadLogName(cell).job;
    return of_log ? of_log : ReadLogName(fmt::format("{}.out", cell)).job;
  }

  // Also one that was cut short or damaged.
  bool IsJobRow() {
    const bool has_state =
        columns_.of_sacct.Has(sacct::Field::kState) && std::ranges::any_of(cells_, sacct::IsStateName);
    const bool has_figures = cells_.size() == columns_.size() && std::ranges::any_of(cells_, IsEffFigure);
    const std::size_t id = columns_.of_sacct.PositionOf(sacct::Field::kJobId);
    return id < cells_.size() && (has_state || has_figures) && (id > 0 || JobOfCell(cells_[id]));
  }

  // Empty if the row was read.
  std::string ReadJobRow() {
    // Only a name can hold the delimiter.
    const std::size_t name = columns_.of_sacct.PositionOf(sacct::Field::kJobName);
    if (name < columns_.size() && cells_.size() > columns_.size()) {
      const auto last = cells_.begin() + name + (cells_.size() - columns_.size());
      cells_[name] = Spanning(cells_[name], *last);
      cells_.erase(cells_.begin() + name + 1, last + 1);
    }
    if (cells_.size() != columns_.size()) {
      return fmt::format("the row does not fit the {} columns of its header", columns_.size());
    }
    std::string_view& id_cell = cells_[columns_.of_sacct.PositionOf(sacct::Field::kJobId)];
    const std::optional<JobId> id = JobOfCell(id_cell);
    if (!id) return "JobID is neither a job's id nor the name of a log";
    const std::string shown_id = id->ToString();
    id_cell = shown_id;
    std::ranges::replace(cells_, kNoFigure, std::string_view());

    Record record;
    if (!reader_.Read(cells_, record)) return reader_.Fault();
    record.source = Source::kReportseff;
    record.step = {};  // A job's row here may show its steps' usage.
    if (id->form == IdForm::kRaw) {
      record.id = *id;
      record.raw_id = id->number;
    }
    for (std::size_t i = 0; i < columns_.size(); ++i) {
      if (columns_.effs[i] == nullptr || cells_[i].empty()) continue;
      const Number percent = ParsePercentMilli(cells_[i]);
      // In the usual table, a number without its sign is the end of a row that was cut.
      if (!percent || (columns_.delimiter == ' ' && !cells_[i].ends_with('%'))) {
        return fmt::format("{} is not a percentage", columns_.effs[i]->title);
      }
      record.notes = WithNote(record.notes, columns_.effs[i]->note, percent, sink_.texts());
    }
    if (reader_.saw_bad_js1()) WarnOfUnusableJs1(sink_);
    job_ = record;
    return {};
  }

  // The row of a node or a GPU has its name, and only the percentages that apply to it.
  bool ReadNestedRow(std::string_view line) {
    if (!job_) return false;
    Cells figures = cells_;
    std::erase(figures, std::string_view());
    if (figures.size() < 2 || !IsUsageName(figures[0])) return false;
    // Where a table has nothing but these percentages, only the indentation tells a node from a job.
    if (figures.size() == columns_.size() && (job_is_indented_ || !line.starts_with(' '))) return false;
    const std::string_view name = figures[0];
    figures.erase(figures.begin());
    if (!std::ranges::all_of(figures, IsEffFigure)) return false;

    if (!IsDigit(name.front())) {
      Fill(nodes_.emplace_back(NodeUsage{.host = std::string(name)}), &EffColumn::of_node, figures);
    } else if (nodes_.empty()) {
      return false;
    } else if (GpuUsage* gpu = FindOrAddGpu(nodes_.back().gpus, name)) {
      Fill(*gpu, &EffColumn::of_gpu, figures);
    }
    return true;
  }

  // A node with GPUs has their means among its figures, and those are left out.
  template <class Usage>
  void Fill(Usage& usage, Number Usage::*EffColumn::*member, const Cells& figures) const {
    std::vector<const EffColumn*> shown;
    std::ranges::copy_if(columns_.effs, std::back_inserter(shown), [](const EffColumn* eff) {
      return eff != nullptr && (eff->of_node != nullptr || eff->of_gpu != nullptr);
    });
    if (shown.size() != figures.size()) {
      std::erase_if(shown, [&](const EffColumn* eff) { return eff->*member == nullptr; });
    }
    if (shown.size() != figures.size()) return;
    for (std::size_t i = 0; i < shown.size(); ++i) {
      if (const auto figure = shown[i]->*member) usage.*figure = ParsePercentMilli(figures[i]);
    }
  }

  const ReportseffColumns& columns_;
  sacct::RecordReader reader_;
  RecordSink& sink_;
  std::string storage_;
  Cells cells_;
  std::optional<Record> job_;  // Held back until the rows under it are read.
  bool job_is_indented_ = false;
  std::vector<NodeUsage> nodes_;
};

// Whether the line is surely a job's row, and not that of one of its nodes.
bool LooksLikeReportseffRow(std::string_view line, const ReportseffColumns& columns) {
  std::string storage;
  Cells cells;
  SplitReportseffLine(line, columns.delimiter, storage, cells);
  if (cells.size() < columns.size() || (columns.delimiter == ' ' && std::ranges::none_of(cells, IsEffFigure))) {
    return false;
  }
  if (columns.of_sacct.Has(sacct::Field::kState)) return std::ranges::any_of(cells, sacct::IsStateName);
  return IsDigit(line.front()) && std::ranges::any_of(cells, IsEffFigure);
}

// A dump to which an analyst has added such columns still has its steps.
bool OpensReportseffTable(const InputHead& head) {
  std::string_view rows = head.text;
  if (!IsReportseffHeader(TakeLine(rows))) return false;
  const auto is_of_step = [](std::string_view line) { return Contains(line, ".batch") || Contains(line, ".extern"); };
  const std::array first_rows{TakeLine(rows), TakeLine(rows)};
  return std::ranges::none_of(first_rows, is_of_step);
}

std::unique_ptr<Splitter> OpenReportseffTable(const InputHead& head) {
  const auto columns = std::make_shared<const ReportseffColumns>(FirstLine(head.text));
  const auto is_job_row = [columns](std::string_view line) { return LooksLikeReportseffRow(line, *columns); };
  // Nodes' rows and rows that were cut short are its own too.
  const auto owns = [columns](std::string_view line) {
    std::string storage;
    Cells cells;
    SplitReportseffLine(line, columns->delimiter, storage, cells);
    if (cells.empty() || Contains(line, ": ") || IsReportseffHeader(line)) return cells.empty();
    const bool has_state = cells.size() > 1 && std::ranges::any_of(cells, sacct::IsStateName);
    return has_state || IsEffFigure(cells.back()) || (columns->delimiter != ' ' && cells.size() == columns->size());
  };
  const Reach reach{[owns](std::string_view text) { return MeasureLines(text, owns); },
                    [=](std::string_view line) { return is_job_row(line) && owns(line); }};
  const StampReader stamps(head.options.zone, head.options.date_order);
  return SplitBetweenRecords(
      reach, [is_job_row](std::string_view text) { return LastRecordStart(text, is_job_row); },
      [columns, stamps](std::string_view text, bool /*is_last*/, RecordSink& sink) {
        ReportseffTable table(*columns, stamps, sink);
        while (!text.empty()) table.Read(TakeLine(text));
        table.Finish();
      });
}

}  // namespace

const Format kReportseffFormat{
    "reportseff", {"cpueff", "memeff", "timeeff", "gpueff"}, OpensReportseffTable, OpenReportseffTable};

}  // namespace effarchive
