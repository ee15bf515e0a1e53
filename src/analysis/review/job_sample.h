#pragma once

#include <array>
#include <map>
#include <vector>

#include "model/columns.h"
#include "model/totals.h"
#include "query/filter/window.h"
#include "result/chart.h"

namespace effarchive {

struct CoreUse {
  Sum held_ms, measured_ms, idle_ms;

  static constexpr MeasureSet kMeasures = SetOf({"core_ms", "measured_core_ms", "idle_core_ms"});
  static CoreUse Of(const Totals& totals) {
    return {totals["core_ms"], totals["measured_core_ms"], totals["idle_core_ms"]};
  }
  void operator+=(const CoreUse& other) {
    *this = {held_ms + other.held_ms, measured_ms + other.measured_ms, idle_ms + other.idle_ms};
  }
};

// What a review keeps of the single jobs of its period: an accumulator for a Grouping.
class JobSample {
 public:
  static constexpr std::size_t kTenths = 10;
  static constexpr std::size_t kWorstJobsKept = 10;

  struct Step {
    Window window;
    CoreUse use;
  };

  JobSample() = default;
  JobSample(Window period, CellReader cells);

  void Add(const Job& job, const Share& share);
  JobSample& operator+=(const JobSample& other);
  static FieldSet Fields();

  // The period in days, or in weeks or more where it is long.
  const std::vector<Step>& steps() const { return steps_; }
  // By tenths of memory and then of CPU efficiency; the last holds what is over 100% too.
  const Sum& CoreMsAt(std::size_t memory_tenth, std::size_t cpu_tenth) const {
    return map_.at(memory_tenth).at(cpu_tenth);
  }

  // The `each` jobs with the most waste of every user in every account, the most first.
  Table WorstJobs(std::size_t each) const;
  std::size_t CountUsersWithWaste() const { return worst_.size(); }
  Table StuckJobs() const;

 private:
  Row ReadRow(const Job& job);
  void KeepIfWorst(const Job& job);

  CellReader cells_;
  std::vector<Step> steps_;
  std::array<std::array<Sum, kTenths>, kTenths> map_;
  std::map<std::pair<std::uint64_t, std::uint64_t>, std::vector<Row>> worst_;  // By the hashes of account and user.
  std::vector<Row> stuck_;
};

// Bars of core-hours that were used, idle and unmeasured, without rows yet.
Chart UseChart(Chart::Kind kind, std::string title, Heading label);
void AddUse(Chart& chart, Cell label, const CoreUse& use);

}  // namespace effarchive
