#include "parsers/slurm/sacct/rows.h"

#include <fmt/format.h>

#include "parsers/limits.h"
#include "parsers/slurm/sacct/quick_row.h"
#include "parsers/slurm/sacct/record.h"
#include "parsers/slurm/sacct/row.h"
#include "parsers/text/lines.h"

namespace effarchive::sacct {
namespace {

class RowLoop {
 public:
  RowLoop(const Layout& layout, StampReader stamps, RecordSink& sink)
      : layout_(layout),
        plain_(layout.columns.size()),
        quick_(layout),
        splitter_(layout),
        reader_(layout, std::move(stamps), sink.texts()),
        sink_(sink) {}

  void Run(std::string_view text, FollowedBy next) {
    const bool may_be_plain = layout_.delimiter.size() == 1 && !layout_.has_padded_cells && layout_.row_filler == 0;
    while (!text.empty()) {
      const std::string_view from_row = text;
      if (may_be_plain && plain_.TakePlainLine(text, layout_.delimiter.front()) && ReadCells(plain_.cells())) continue;
      text = from_row;
      TakeUnusualRow(text);
    }
    if (next == FollowedBy::kOtherText) SettleStrays(/*may_end_name=*/false);
    Release();
    if (reader_.saw_bad_js1()) WarnOfUnusableJs1(sink_);
    if (reader_.saw_cut_cells()) {
      sink_.Warn(
          "cells that end in + were cut to fit the table: such numbers are unknown, and such names keep the +. "
          "sacct -P cuts nothing");
    }
  }

 private:
  // Each record is held back until the next row, since the lines between may be the rest of its name.
  bool ReadCells(const auto& cells) {
    Record& fresh = held_ == &records_[0] ? records_[1] : records_[0];
    if (!reader_.Read(cells, fresh)) return false;
    Release();
    held_ = &fresh;
    return true;
  }

  void Release() {
    if (!strays_.empty()) SettleStrays(/*may_end_name=*/true);
    if (held_) sink_.Accept(*held_);
    held_ = nullptr;
  }

  void TakeUnusualRow(std::string_view& text) {
    const std::string_view line = TakeLine(text);
    const bool is_split = quick_.Split(line);
    if (is_split ? ReadCells(quick_.cells()) : HoldsNothing(line, layout_)) return;
    const auto is_read = [this](std::string_view row) { return TryRow(row).empty(); };
    if (splitter_.LeavesQuoteOpen(line) && splitter_.TakeContinuedRow(line, text, is_read)) return;
    std::string fault = is_split ? reader_.Fault() : TryRow(line);
    if (fault.empty() || splitter_.TakeContinuedRow(line, text, is_read)) return;
    // A piece may start with any whole row, so none may be taken for a title or for the rest of a name.
    if (const bool is_whole = splitter_.IsWholeRow(line); is_whole || LooksLikeRow(line)) {
      SettleStrays(/*may_end_name=*/is_whole);
      Release();
      sink_.Reject(line, std::move(fault));
    } else {
      strays_.push_back(line);
    }
  }

  // Empty if the row was read.
  std::string TryRow(std::string_view row) {
    switch (splitter_.Split(row)) {
      case RowSplitter::Outcome::kNoFit:
        return fmt::format("the row does not fit the {} columns of its header", layout_.columns.size());
      case RowSplitter::Outcome::kAmbiguous:
        return "the row can be split into its columns in several ways (export with sacct -P and JobName last)";
      case RowSplitter::Outcome::kNameUncertain:
        sink_.Warn("some job names may be cut short: they stand beside other free text, and one holds the delimiter");
        break;
      case RowSplitter::Outcome::kAligned:
        break;
    }
    return ReadCells(splitter_.cells()) ? "" : reader_.Fault();
  }

  bool LooksLikeRow(std::string_view line) {
    std::string_view start = Trim(line);
    const bool starts_with_id = layout_.columns.front().shape == Shape::kId && TakeDigits(start);
    if (layout_.delimiter.empty()) return starts_with_id && !start.starts_with('-');
    SplitCells(line, layout_.delimiter, pieces_);
    if (starts_with_id && (start.empty() || start.front() != ' ') && pieces_.size() > 1) return true;
    const auto filled = std::ranges::count_if(pieces_, [](std::string_view piece) { return !Trim(piece).empty(); });
    return filled >= 3 && 2 * pieces_.size() > layout_.columns.size() && !Contains(line, "sacct ");
  }

  // Lines that are no rows go on the free text that ends the row above, if it can have such an end.
  void SettleStrays(bool may_end_name) {
    const Column& last = layout_.columns.back();
    const bool is_open = may_end_name && held_ && last.shape == Shape::kFreeText && !layout_.delimiter.empty() &&
                         (!held_->IsStep() || IsDigit(held_->step.view().front())) && strays_.size() < kMaxLinesInRow;
    for (const std::string_view line : strays_) {
      if (line.starts_with("sacct: ")) {
        sink_.Reject(line, "a message from sacct, so the dump may be incomplete");
      } else if (!is_open) {
        sink_.LeaveUnread(line, "not a row of the dump");
      } else {
        sink_.Warn(fmt::format("lines that are no rows were read as the rest of the {} above them", last.name));
        if (last.field != Field::kJobName) continue;
        held_->name = sink_.texts().Intern(fmt::format("{}\n{}", held_->name.view(), line));
      }
    }
    strays_.clear();
  }

  const Layout& layout_;
  PackedRow plain_;
  QuickRow quick_;
  RowSplitter splitter_;
  RecordReader reader_;
  RecordSink& sink_;
  std::array<Record, 2> records_;
  Record* held_ = nullptr;
  Cells strays_, pieces_;
};

}  // namespace

void ReadRows(std::string_view text, const Layout& layout, FollowedBy next, StampReader stamps, RecordSink& sink) {
  RowLoop(layout, std::move(stamps), sink).Run(text, next);
}

}  // namespace effarchive::sacct
