#include "analysis/gate/admission.h"

#include <fmt/format.h>

#include <algorithm>

#include "analysis/gate/comparison.h"
#include "base/error.h"

namespace effarchive {

void AdmitRun(const PipelineRun& run, BaselineRun about, const Floors& floors, const std::vector<std::string>& accepted,
              Baseline& baseline) {
  RequireFitForBaseline(run, baseline.metrics);
  std::vector<std::string_view> known{"all", kWholeRun};
  for (const auto& [name, stage] : baseline.stages) known.push_back(name);
  for (const auto& [name, stage] : run.footprint.stages) known.push_back(name);
  for (const std::string& stage : accepted) {
    if (std::ranges::count(known, stage) == 0) throw UnknownName("stage", stage, known);
  }
  const auto is_accepted = [&](std::string_view stage) {
    return std::ranges::count(accepted, stage) + std::ranges::count(accepted, "all") > 0;
  };

  RunEffects effects;
  // The total's checks come last.
  for (const Check& check : CompareWithBaseline(run.footprint, baseline, floors)) {
    const bool is_of_metric = check.subject != kWholeStage;
    if (check.is_below_first_runs) effects.drops.emplace(check.stage, FindGateMetric(check.subject));
    if (is_accepted(check.stage) && (check.outcome >= Outcome::kImproved || check.is_under_floor)) {
      for (std::size_t metric = 0; metric < kGateMetrics.size(); ++metric) {
        if (is_of_metric && metric != FindGateMetric(check.subject)) continue;
        effects.restarts.insert({{check.stage, metric}, {std::string(kWholeRun), metric}});
      }
    } else if (check.outcome >= Outcome::kCannotTell &&
               !(is_of_metric && effects.restarts.contains({check.stage, FindGateMetric(check.subject)}))) {
      throw Error(fmt::format("{} would not pass, so it was not added: {} {} {}", run.name, check.stage, check.subject,
                              check.detail),
                  fmt::format("if that change is meant, add --accept '{}'", check.stage));
    }
  }
  baseline.Add(run, std::move(about), effects);
}

}  // namespace effarchive
