// Applies the rules to jobs.
#pragma once

#include <bitset>

#include "analysis/findings/rules.h"
#include "result/document.h"

namespace effarchive {

// By their places in FindingRules.
using RuleSet = std::bitset<32>;

class Examiner {
 public:
  Examiner(const JobSource& source, Thresholds thresholds);

  const Thresholds& thresholds() const { return thresholds_; }
  // The job must have its EvidenceFields.
  Evidence Examine(const Job& job) const { return EvidenceOf(job, peers_, thresholds_); }
  RuleSet RulesThatFire(const Evidence& evidence) const;

 private:
  Thresholds thresholds_;
  RuleSet disabled_;
  Peers peers_;
};

// Fills Job::findings. `examiner` must outlive it.
Enricher FindingsEnricher(const Examiner& examiner);

// A note for each finding of one job, with its advice and its cost.
Section FindingNotes(const Job& job, const Examiner& examiner);

}  // namespace effarchive
