// The one verdict on a job. Rankings, findings, advice, the review and a job's page all read it.
#pragma once

#include "analysis/findings/rules.h"
#include "analysis/verdict/site.h"
#include "model/totals.h"

namespace effarchive {

// Its amounts are in cores, at any moment of the job's run, and NaN where they are unknown.
struct Verdict {
  Evidence evidence;
  Worth worth;
  const Acceptance* acceptance = nullptr;
  bool is_exempt = false;

  double held = NAN, wasted = NAN;  // By the weight of its cluster's cores.
  double reclaimable = NAN;         // The part of the waste that is its own cores.
  double wasted_gpu_share = NAN;

  RuleSet signs;     // The rules whose tests hold.
  RuleSet fired;     // Less those that the job was too short to show.
  RuleSet findings;  // Of those, one for each wasted resource, all that are no waste, and `other` for the rest.

  // These add up to `wasted`, in the order of the rules.
  struct Cause {
    std::size_t rule;
    double cores;
  };
  std::span<const Cause> causes() const { return std::span(cause_list).first(cause_count); }
  std::array<Cause, 4> cause_list{};
  std::size_t cause_count = 0;

  // The waste that has a cause with a cure.
  double Explained() const;
  // As Job's fields of a verdict have it.
  Number PartsOf(double cores) const { return AsParts(cores / evidence.cpus); }
  // What a finding cost within a share of the job. Those of all its findings add up to the share's waste exactly.
  Number CostMs(std::size_t rule, const Job& job, const Share& share) const;
};

std::string DescribeAcceptance(const Acceptance& acceptance);

class Judge {
 public:
  // Jobs are judged against those of `context`. All three must outlast it.
  Judge(const JobSource& context, const Site& site, const Thresholds& thresholds);

  // The job must have its Fields.
  Verdict VerdictOn(const Job& job) const;
  static FieldSet Fields() { return EvidenceFields() | Site::kFields; }
  const Site& site() const { return site_; }

 private:
  const Site& site_;
  const Thresholds& thresholds_;
  std::vector<RuleLimits> limits_;  // For each rule.
  double idle_gpu_eff_ = thresholds_.of_rules.at("gpu_idle.gpu_eff");
  RuleSet disabled_, in_need_of_samples_;
  Peers peers_;
};

// They fill Job's fields of a verdict, and Job::findings. `judge` is called only by a scan that wants them.
void AddVerdictEnrichers(const std::function<const Judge&()>& judge, JobSource& source);

// Of the whole job, whatever the window.
inline Real HoursOf(MeasureId measure, const Job& job) {
  return kMeasures.at(measure.index).of(job, WholeOf(job)).Hours();
}

}  // namespace effarchive
