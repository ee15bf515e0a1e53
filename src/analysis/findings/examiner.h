// Applies the rules to jobs.
#pragma once

#include "analysis/findings/rules.h"
#include "result/document.h"

namespace effarchive {

class Examiner {
 public:
  Examiner(const JobSource& source, Thresholds thresholds);

  const Thresholds& thresholds() const { return thresholds_; }
  // The job must have its EvidenceFields.
  Evidence Examine(const Job& job) const { return EvidenceOf(job, peers_, thresholds_.min_elapsed_s, idle_gpu_eff_); }
  RuleSet RulesThatFire(const Evidence& evidence) const;

 private:
  Thresholds thresholds_;
  std::vector<RuleLimits> limits_;  // For each rule.
  double idle_gpu_eff_ = thresholds_.of_rules.at("gpu_idle.gpu_eff");
  RuleSet disabled_;
  Peers peers_;
};

// Fills Job::findings. `examiner` must outlive it.
Enricher FindingsEnricher(const Examiner& examiner);

// A note for each finding of one job, with its advice and its cost.
Section FindingNotes(const Job& job, const Examiner& examiner);

}  // namespace effarchive
