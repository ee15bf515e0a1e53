#pragma once

#include <array>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "model/record.h"
#include "parsers/slurm/sacct_layout.h"
#include "parsers/slurm/tres.h"
#include "parsers/text/stamps.h"

namespace effarchive::sacct {

// The words that sacct, or pandas after it, prints for no value.
bool MeansUnknown(std::string_view cell);

// Turns the cells of rows into records. For one thread, and rows in their order.
class RecordReader {
 public:
  RecordReader(const Layout& layout, StampReader stamps, TextPool& texts);

  // `cells` has one for each column, and then an empty one. If false, Fault says why.
  bool Read(std::span<const std::string_view> cells, Record& record);
  std::string Fault() const;

  // Whether any row had a name or number that was cut to fit its column.
  bool saw_cut_cells() const { return saw_cut_cells_; }
  bool saw_bad_js1() const { return saw_bad_js1_; }

 private:
  std::string_view Cell(Field field) const { return cells_[layout_.position[static_cast<std::size_t>(field)]]; }
  bool IsCut(Field field) const;
  Number Unreadable(Field field);

  template <Number (*kParse)(std::string_view)>
  Number ReadNumber(Field field);
  Number ReadMemory(Field field, Record& record);
  Number ReadStamp(Field field);
  Text ReadText(Field field);
  std::string_view WholeItems(Field field);
  const Tres* ReadTres(Field field, Text& list);

  bool ReadId(Record& record);
  bool ReadCutId(Record& record);
  bool HasStepUsage() const;
  bool LacksOwner() const;
  void ReadOutcome(Record& record);
  void ReadTimes(Record& record);
  void ReadAllocation(Record& record);
  void ReadUsage(Record& record);
  void ReadRareFields(Record& record);

  const Layout& layout_;
  StampReader stamps_;
  TextPool& texts_;
  const std::string_view* cells_ = nullptr;
  std::optional<Field> faulty_;
  bool has_rare_fields_ = false, saw_cut_cells_ = false, saw_bad_js1_ = false;

  // Rows repeat their neighbours, so comparing is cheaper than looking up.
  std::array<Text, kFieldCount> previous_texts_;
  std::vector<std::optional<Tres>> tres_by_ordinal_;
  // For steps whose id was cut.
  std::optional<JobId> last_job_;
  int cut_steps_ = 0;
};

}  // namespace effarchive::sacct
