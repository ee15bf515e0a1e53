// Leads from a record to the run that it belongs to, and so to whether it is forgotten.
#pragma once

#include <deque>
#include <map>
#include <optional>
#include <vector>

#include "model/rules/runs.h"

namespace effarchive {

class RunVerdicts {
 public:
  // One job's runs, with whether each goes, for the records that have this id.
  void Add(JobId id, std::span<const Run* const> runs, const std::vector<bool>& goes);

  // A record follows the run that it fits best, and of a job's runs that it fits alike the last. One that fits several
  // jobs alike counts in none, and goes if any does, or it would come to count in the other. Nothing if it has no run.
  std::optional<bool> Goes(const Record& record) const;

 private:
  struct Verdict {
    Record run;
    std::size_t job;
    bool goes;
  };
  struct Match {
    Fit fit;
    const Verdict* verdict;
  };
  std::optional<Match> BestMatch(const Record& record, const std::vector<std::size_t>& candidates) const;

  TextPool texts_;
  std::deque<Verdict> verdicts_;
  std::map<JobId, RunCalendar> by_id_;
};

}  // namespace effarchive
