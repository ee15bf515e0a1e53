#pragma once

#include <array>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "base/stamps.h"
#include "model/record.h"
#include "parsers/slurm/sacct/layout.h"
#include "parsers/slurm/tres.h"
#include "parsers/text/packed_row.h"

namespace effarchive::sacct {

// Turns the cells of rows into records. For one thread, and rows in their order.
class RecordReader {
 public:
  RecordReader(const Layout& layout, StampReader stamps, TextPool& texts);

  // If false, Fault says why.
  bool Read(PackedCells cells, Record& record);
  // `cells` has one for each column.
  bool Read(std::span<const std::string_view> cells, Record& record);
  std::string Fault() const;

  // Whether any row had a name or number that was cut to fit its column.
  bool saw_cut_cells() const { return saw_cut_cells_; }
  bool saw_bad_js1() const { return saw_bad_js1_; }

 private:
  [[gnu::always_inline]] std::string_view Cell(Field field) const {
    return cells_[position_[static_cast<std::size_t>(field)]];
  }
  bool HasIdWithThousandsPoint(const Record& record) const;
  bool ReadUngrouped(Record& record);
  std::string Ungrouped(std::string_view cell, bool is_whole) const;
  bool IsCut(Field field) const;
  Number Unreadable(Field field);

  using Parse = Number (*)(std::string_view);
  template <Parse kQuick>
  Number ReadNumber(Field field, Parse parse_any_form);
  Number ReadAnyForm(Field field, Parse parse);
  Number ReadCount(Field field);
  Number ReadSize(Field field);
  Number ReadDuration(Field field);
  Number ReadCpuTime(Field field);
  Number ReadMemory(Field field, Record& record);
  Number ReadStamp(Field field);
  Number ReadEnergy(Field field) const;
  Text ReadText(Field field);
  Text ReadText(Field field, Text& previous);
  Text InternCell(Field field, Text& previous);
  bool IsNaAName() const;
  std::string_view WholeItems(Field field);
  const Tres* ReadTres(Field field, Text text, Text& list);
  const Tres* ReadNewTres(Field field, Text text);

  bool ReadId(Record& record);
  Number ReadGroupedRawId() const;
  Text ReadStep(std::string_view suffix);
  bool ReadCutId(Record& record);
  bool HasStepUsage() const;
  bool LacksOwner() const;
  void ReadOutcome(Record& record);
  void ReadTimes(Record& record);
  void ReadAllocation(Record& record);
  void ReadUsage(Record& record);
  void NoteCutUsage(Record& step);
  void ReadRareFields(Record& record);
  void ReadUnusualParts(Record& record);

  const Layout& layout_;
  const decltype(Layout::position) position_;  // A copy saves a load for each cell.
  const bool is_table_;
  const bool has_decimal_comma_;  // Spreadsheets that write one part their cells with semicolons.
  StampReader stamps_;
  TextPool& texts_;
  PackedCells cells_;
  PackedRow copy_;
  std::optional<Field> faulty_;
  bool has_rare_fields_ = false, is_unusual_ = false, saw_cut_cells_ = false, saw_bad_js1_ = false;

  // Rows repeat their neighbours, so comparing is cheaper than looking up.
  std::array<Text, kFieldCount> previous_texts_;
  Text previous_batch_tres_;  // Apart, since it alone has no billing.
  Text batch_, extern_;
  std::vector<Tres> tres_lists_;
  std::vector<std::uint32_t> tres_places_;  // By a list's ordinal, counting from 1.
  // For steps whose id was cut.
  std::optional<JobId> last_job_;
  int cut_steps_ = 0;
};

}  // namespace effarchive::sacct
