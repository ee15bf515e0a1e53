#pragma once

#include <array>
#include <map>
#include <vector>

#include "analysis/verdict/site.h"
#include "base/zone.h"
#include "model/totals.h"

namespace effarchive {

// What a review keeps of the single jobs of its period: an accumulator for GroupJobs.
class JobSample {
 public:
  static constexpr std::size_t kTenths = 10;
  static constexpr std::size_t kWorstJobsKept = 10;

  struct Step {
    Window window;
    Totals totals;
  };

  JobSample() = default;
  JobSample(const Site& site, Window period, Zone zone);

  void Add(const Job& job, const Share& share);
  JobSample& operator+=(const JobSample& other);
  static FieldSet Fields();

  // The period in days, or in weeks or more where it is long.
  const std::vector<Step>& steps() const { return steps_; }
  // By tenths of memory and then of CPU efficiency; the last holds what is over 100% too.
  const Sum& CoreMsAt(std::size_t memory_tenth, std::size_t cpu_tenth) const {
    return map_.at(memory_tenth).at(cpu_tenth);
  }

  // The `each` jobs with the most reclaimable hours of every user in every account, the most first.
  Table WorstJobs(std::size_t each) const;
  std::size_t CountUsersWithWaste() const { return worst_.size(); }
  Table StuckJobs() const;

 private:
  Row ReadRow(const Job& job);
  void KeepIfWorst(const Job& job);

  const Site* site_ = nullptr;
  Zone zone_;
  std::vector<Step> steps_;
  std::array<std::array<Sum, kTenths>, kTenths> map_;
  std::map<std::pair<std::uint64_t, std::uint64_t>, std::vector<Row>> worst_;  // By the hashes of account and user.
  std::vector<Row> stuck_;
};

}  // namespace effarchive
