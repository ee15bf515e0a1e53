// What one run of a pipeline used.
#pragma once

#include <map>
#include <string>
#include <vector>

#include "analysis/gate/metrics.h"
#include "model/share.h"
#include "model/sum.h"
#include "query/filter/condition.h"
#include "query/group/stages.h"
#include "query/scan/scan.h"

namespace effarchive {

// Some jobs, and the one that stands for them: that with the highest score, and of equals the first by id.
class SomeJobs {
 public:
  // Both say whether another job now stands for all.
  bool Add(const Job& job, double score = 0);
  bool Add(const SomeJobs& other);

  std::int64_t count() const { return count_; }
  bool empty() const { return count_ == 0; }
  const std::string& id() const { return id_; }
  double score() const { return std::get<0>(rank_); }
  // "1 job (17 TIMEOUT)", "3 jobs (17 TIMEOUT, ...)".
  std::string InWords() const;

 private:
  using Rank = std::tuple<double, Number, IdForm, Number, Number>;
  bool IsBeatenBy(const Rank& other) const;

  std::int64_t count_ = 0;
  Rank rank_;
  std::string id_;
  State state_ = State::kUnknown;
};

// A test that every job must pass: see ParseCondition.
struct Requirement {
  std::string text;
  Condition condition;
};

// How a run is to be measured.
struct FootprintPlan {
  StageNaming naming;
  std::vector<Requirement> requirements;
  // Of the other stages, only those with an obstacle are kept. Without a list, all are.
  std::optional<std::set<std::string>> wanted_stages;
  bool allows_failures = false;  // Then a job that failed or was cancelled counts like any other.
};

struct Measurement {
  Real value;             // Over the jobs that have it.
  SomeJobs users;         // Those that used any, scored by how much.
  SomeJobs lacking_jobs;  // They should have it, and do not.
  SomeJobs unseen_jobs;   // They lack it for a good reason, or one of their attempts does. So `value` may be too low.
  Sum exact;              // What `value` is made of, so that the order of adding leaves no trace.
};

// How the jobs of one stage meet a requirement. One about GPUs leaves out the jobs that have none.
struct Compliance {
  std::int64_t judged = 0;
  SomeJobs failing, unmeasured;
  Cell worst_value;
};

struct StageFootprint {
  const FootprintPlan* plan = nullptr;
  SomeJobs jobs, unfinished_jobs, failed_jobs, killed_jobs;  // The last are those that failed for lack of memory.
  std::uint64_t fingerprint = 0;                             // Of which jobs they are, and what they used.
  Number last_end;
  PerMetric<Measurement> metrics;
  std::vector<Compliance> requirements;

  void Add(const Job& job, const Share& share);
  void operator+=(const StageFootprint& other);

  // Why its figures are not those of a whole run; empty if they are.
  std::string Obstacle() const;
  // The same, for one of them.
  std::string Obstacle(std::size_t metric) const;
};

struct Footprint {
  std::map<std::string, StageFootprint> stages;
  std::int64_t stage_count = 0;  // With those that were not kept.
  StageFootprint total;
};

Footprint MeasureFootprint(const JobSource& source, const Filter& filter, const FootprintPlan& plan);

struct PipelineRun {
  std::string name;
  Footprint footprint;
  std::int64_t rejected_lines = 0;  // Each may have been a job of the run.
  bool has_cached_tasks = false;
  std::string date;  // Of its last job's end, or else today's.
};

}  // namespace effarchive
