#include "analysis/gate/comparison.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <numeric>

#include "base/error.h"
#include "result/readable.h"

namespace effarchive {
namespace {

constexpr double kToleratedDeviations = 3;
constexpr double kMostDriftDeviations = 2;
// Fewer stages than this could not outvote one that has regressed.
constexpr std::size_t kStagesToSeeDrift = 5;

// What the baseline's values lead one to expect of the next run.
struct Expectation {
  explicit Expectation(std::span<const double> values) {
    const auto count = static_cast<double>(values.size());
    if (count > 0) mean = std::accumulate(values.begin(), values.end(), 0.0) / count;
    double squares = 0;
    for (const double value : values) squares += (value - mean) * (value - mean);
    // The mean is uncertain too.
    if (count > 1) deviation = std::sqrt(squares / (count - 1) * (1 + 1 / count));
  }

  double mean = 0, deviation = 0;
};

class BaselineComparer {
 public:
  BaselineComparer(const Footprint& run, const Baseline& baseline, const Floors& floors)
      : run_(run), baseline_(baseline), floors_(floors) {}

  std::vector<Check> Compare() {
    PerMetric<double> drift{};
    for (std::size_t metric = 0; metric < drift.size(); ++metric) drift[metric] = DriftOf(metric);
    for (const auto& [name, expected] : baseline_.stages) {
      if (const auto stage = run_.stages.find(name); stage != run_.stages.end()) {
        CompareStage(name, stage->second, expected, drift);
      } else if (Baseline::IsInEveryRun(expected)) {
        verdicts_.push_back(
            {name, std::string(kWholeStage), Outcome::kCannotTell, "is missing: the run has no job of it"});
      }
    }
    for (const auto& [name, stage] : run_.stages) {
      if (baseline_.stages.contains(name)) continue;
      verdicts_.push_back({name, std::string(kWholeStage), Outcome::kNew,
                           fmt::format("is new, with {}; the total counts it", stage.jobs.InWords())});
    }
    const bool is_partial = std::ranges::count(verdicts_, Outcome::kCannotTell, &Check::outcome) > 0;
    CompareStage(std::string(kWholeRun), run_.total, baseline_.total, {});
    // Without a stage the total would look like an improvement, but a rise is certain.
    std::erase_if(verdicts_, [&](const Check& one) {
      return is_partial && one.stage == kWholeRun && one.outcome != Outcome::kRegressed;
    });
    return std::move(verdicts_);
  }

 private:
  // A busy file system or slow nodes raise every stage at once. A stage is not blamed for the share by which the median
  // stage rose, as far as the baseline's runs differed as wholes. The total gets no such allowance.
  double DriftOf(std::size_t metric) const {
    std::vector<double> rises;
    for (const auto& [name, stage] : run_.stages) {
      const auto expected = baseline_.stages.find(name);
      const Real value = stage.metrics[metric].value;
      if (expected == baseline_.stages.end() || !value) continue;
      if (const double mean = Expectation(expected->second[metric].Counted()).mean; mean > 0)
        rises.push_back(*value / mean - 1);
    }
    const Expectation whole(baseline_.total[metric].Counted());
    if (rises.size() < kStagesToSeeDrift || whole.mean <= 0) return 0;
    std::ranges::sort(rises);
    return std::clamp(rises[(rises.size() - 1) / 2], 0.0, kMostDriftDeviations * whole.deviation / whole.mean);
  }

  void CompareStage(const std::string& name, const StageFootprint& stage, const StageBaseline& expected,
                    const PerMetric<double>& drift) {
    if (!stage.Obstacle().empty()) return;
    for (std::size_t metric = 0; metric < kGateMetrics.size(); ++metric) {
      if (!baseline_.metrics[metric]) continue;
      const std::vector<double> values = expected[metric].Counted();
      const GateMetric::Kind kind = kGateMetrics[metric].kind;
      const bool is_known = stage.metrics[metric].value.has_value(),
                 is_optional = kind == GateMetric::Kind::kOptionalSum;
      const bool has_vanished =
          !is_known && (kind == GateMetric::Kind::kSum || is_optional) && Expectation(values).mean > 0;
      const auto say = [&](Outcome outcome, const std::string& detail) {
        verdicts_.push_back({name, std::string(kGateMetrics[metric].name), outcome, detail});
      };
      if (const std::string obstacle = stage.Obstacle(metric); !obstacle.empty() || has_vanished) {
        say(Outcome::kCannotTell, obstacle.empty() ? "not measured, though it is in the baseline" : obstacle);
      } else if (is_known && (!values.empty() || is_optional)) {
        verdicts_.push_back(Judge(name, metric, stage.metrics[metric], expected[metric], drift[metric]));
      } else if (!is_optional && (&stage == &run_.total || IsMeasuredAnywhere(metric))) {
        say(Outcome::kNotMeasured, is_known         ? "not measured in the baseline"
                                   : values.empty() ? "not measured, in this run or in the baseline"
                                                    : "not measured in this run");
      }
    }
  }

  // If not, it is enough to say so of the total.
  bool IsMeasuredAnywhere(std::size_t metric) const {
    return run_.total.metrics[metric].value && !baseline_.total[metric].first.empty();
  }

  Check Judge(const std::string& stage, std::size_t metric_index, const Measurement& measurement,
              const MetricHistory& history, double drift) const {
    const GateMetric& metric = kGateMetrics[metric_index];
    const Floor floor = floors_.Of(stage, metric_index);
    const auto tolerance_of = [&](const Expectation& some, double absolute) {
      return std::max({kToleratedDeviations * some.deviation, floor.relative * some.mean, absolute});
    };
    const auto limit_of = [&](const Expectation& some, double absolute) {
      return std::max(some.mean + tolerance_of(some, absolute), some.mean * (1 + floor.relative) * (1 + drift));
    };
    const double value = RoundForBaseline(measurement.value.value_or(0), metric.unit);
    const Expectation recent(history.Counted()), first(history.first);
    const bool has_crept =
        !history.first.empty() && value > limit_of(first, floor.absolute) && value <= limit_of(recent, floor.absolute);
    const Expectation& expected = has_crept ? first : recent;
    const double limit = limit_of(expected, floor.absolute);
    const auto readable = [&](double figure) { return ReadableNumber(metric.unit, figure); };

    Check check{stage, std::string(metric.name), Outcome::kPassed, readable(value), expected.mean, value,
                limit, measurement.users.id()};
    if (expected.mean > 0) check.detail += fmt::format(" ({:+.1f}%)", 100 * (value / expected.mean - 1));
    check.detail +=
        fmt::format(" against {} in the baseline{}", readable(expected.mean), has_crept ? "'s first runs" : "");
    if (value > limit) {
      check.outcome = Outcome::kRegressed;
      check.detail +=
          fmt::format(", over the limit of {}", readable(metric.unit == Unit::kCount ? std::floor(limit) : limit));
      if (!check.worst_job.empty()) check.detail += "; the worst job is " + check.worst_job;
    } else if (value < expected.mean - tolerance_of(expected, floor.absolute)) {
      const bool lacks_jobs = metric.kind == GateMetric::Kind::kJobCount;
      check.outcome = lacks_jobs ? Outcome::kCannotTell : Outcome::kImproved;
      if (lacks_jobs) check.detail += ", so a part of the run may be missing; if not, record a new baseline";
    } else if (value > limit_of(expected, 0) || value < expected.mean - tolerance_of(expected, 0)) {
      check.is_under_floor = true;
      check.detail += fmt::format(", which is under the floor of {}; --tolerance {}=AMOUNT lowers that",
                                  readable(floor.absolute), metric.name);
    }
    check.is_below_first_runs = value < first.mean - tolerance_of(first, floor.absolute);
    AllowForUnseenJobs(measurement, check);
    return check;
  }

  const Footprint& run_;
  const Baseline& baseline_;
  const Floors& floors_;
  std::vector<Check> verdicts_;
};

// A misspelt stage would silently get the usual tolerance.
void RequireKnownStages(const Floors& floors, const Baseline& baseline) {
  std::vector<std::string_view> known{kWholeRun};
  for (const auto& [name, stage] : baseline.stages) known.push_back(name);
  for (const std::string& stage : floors.NamedStages()) {
    if (std::ranges::count(known, stage) == 0) throw UnknownName("stage", stage, known);
  }
}

// A stage that has too few jobs, or whose jobs were killed, uses less of everything, which is no improvement.
void DropFalseImprovements(const Footprint& run, std::vector<Check>& checks) {
  std::vector<std::string> doubted;
  const std::size_t kills = FindGateMetric("memory_kills");
  for (const auto& [name, stage] : run.stages) {
    if (stage.metrics[kills].value > 0) doubted.insert(doubted.end(), {name, std::string(kWholeRun)});
  }
  for (const Check& check : checks) {
    if (check.outcome == Outcome::kCannotTell) doubted.push_back(check.stage);
  }
  std::erase_if(checks, [&](const Check& check) {
    return check.outcome == Outcome::kImproved && std::ranges::count(doubted, check.stage) > 0;
  });
}

}  // namespace

std::vector<Check> CompareWithBaseline(const Footprint& run, const Baseline& baseline, const Floors& floors) {
  RequireKnownStages(floors, baseline);
  std::vector<Check> checks = BaselineComparer(run, baseline, floors).Compare();
  DropFalseImprovements(run, checks);
  return checks;
}

void AllowForUnseenJobs(const Measurement& measurement, Check& check) {
  if (measurement.unseen_jobs.empty() || check.outcome > Outcome::kImproved) return;
  check.outcome = Outcome::kNotMeasured;
  check.detail += ", but not measured throughout for " + measurement.unseen_jobs.InWords();
}

std::vector<std::string> LooselyHeldFigures(const Baseline& baseline) {
  std::vector<std::string> figures;
  for (const auto& [name, stage] : baseline.stages) {
    for (std::size_t i = 0; i < kGateMetrics.size(); ++i) {
      const Expectation expected(stage[i].first);
      if (kToleratedDeviations * expected.deviation > std::max(expected.mean, kGateMetrics[i].absolute_floor))
        figures.push_back(fmt::format("{} {}", name, kGateMetrics[i].name));
    }
  }
  return figures;
}

}  // namespace effarchive
