#pragma once

#include "analysis/advice/better_partition.h"
#include "analysis/advice/replay.h"
#include "query/group/keys.h"
#include "query/scan/sorted_rows.h"

namespace effarchive {

struct WorkloadAdvice {
  Row key;  // User, workload, partition, and the request's further keys.
  std::int64_t jobs = 0, jobs_without_use = 0, least_runs = 0;
  std::int64_t runs = 0, out_of_memory = 0, timeouts = 0;  // Those that it was learnt from, and how some ended.
  RuleSet habits;  // The findings of half of those, and the kills that it cures.
  bool is_in_doubt = false, has_short_runs = false;
  PresentRun present;
  SizedRequest sized;
  BetterPartition better;
  Replay savings, back_test;

  bool Exists() const { return sized.has_memory || sized.has_time || ChangesRequest(); }
  bool ChangesRequest() const { return sized.request != present.request; }
  // Also where it is the program that has to change.
  bool AsksForChange() const { return ChangesRequest() || (Exists() && Uncured().any()); }
  // The habits that its lines leave as they are.
  RuleSet Uncured() const;
  ScriptEdit Edit() const;
};

inline constexpr std::size_t kLeastRunsToAdvise = 3;

struct AdviceRequest {
  const JobSource& source;
  const Filter& filter;
  const Judge& judge;
  std::size_t least_runs;
  GroupKeys further_keys = FindGroupKeys("stage");  // The first is the stage.
  bool joins_workloads = false;
};

// Gives `take` each workload's advice, on several threads. By their keys, those with the most to free come first, and
// those without advice last. Returns whether there was any workload.
bool Advise(const AdviceRequest& request, const std::function<void(const WorkloadAdvice&, const SortKey&)>& take);

// For the script of one job, from all the runs of its workload in `source` that are of its shape.
WorkloadAdvice AdviseOnJob(const JobSource& source, const Judge& judge, const Job& job);

}  // namespace effarchive
