#include "analysis/verdict/judge.h"

#include <fmt/format.h>

#include <algorithm>

#include "base/calendar.h"
#include "base/strings.h"
#include "model/measures.h"

namespace effarchive {
namespace {

// What is left of `held`. Unknown where a figure that could justify it was not measured.
double Unneeded(double held, InCores needed) {
  if (std::isnan(needed.cpus)) return NAN;
  if (needed.Largest() >= held) return 0;
  return std::isnan(needed.memory + needed.gpus) ? NAN : held - needed.Largest();
}

void Weigh(Verdict& verdict) {
  const Evidence& job = verdict.evidence;
  const double held = std::isnan(job.cpus) ? NAN : job.held.Largest();
  verdict.held = held * verdict.worth.core_weight;
  if (verdict.is_exempt || verdict.acceptance) {
    verdict.wasted = verdict.reclaimable = verdict.wasted_gpu_share = 0;
    return;
  }
  // A share of a GPU has no size, so it stands for the job's cores.
  const double own_cores_for_gpus = job.is_gpu_job ? job.cpus * job.gpu_use / 100 : 0;
  InCores needed = job.needed;
  if (!(job.held.gpus > 0)) needed.gpus = own_cores_for_gpus;
  verdict.wasted = job.is_doubtful ? NAN : Unneeded(held, needed) * verdict.worth.core_weight;
  verdict.reclaimable = Unneeded(job.cpus, {needed.cpus, needed.memory, own_cores_for_gpus});
  verdict.wasted_gpu_share = std::max(1 - job.gpu_use / 100, 0.0);
}

// Waste lies between what was needed and what was held. The GPUs answer for as much of that as they held, the cores
// for what they held beyond, and the memory for the rest: what comes with a job's own cores keeps no one waiting.
double WasteOf(FindingKind kind, const Verdict& verdict) {
  const InCores held = verdict.evidence.held;
  const double weight = verdict.worth.core_weight, needed = (verdict.held - verdict.wasted) / weight;
  const auto above = [&](double level, double floor) {
    return weight * std::fmax(level - std::fmax(needed, floor), 0);
  };
  switch (kind) {
    case FindingKind::kIdleGpus:
      return above(held.gpus, 0);
    case FindingKind::kIdleCores:
      return above(held.cpus, held.gpus);
    case FindingKind::kIdleMemory:
      return above(held.memory, std::fmax(held.cpus, held.gpus));
    default:
      return verdict.wasted;
  }
}

// Several rules may explain the same idle resource, and the first has it.
void FindCauses(Verdict& verdict) {
  const std::span<const FindingRule> rules = FindingRules();
  std::bitset<8> is_explained;
  double rest = verdict.wasted;
  for (std::size_t i = 0; i < rules.size(); ++i) {
    if (!verdict.fired[i]) continue;
    const FindingKind kind = rules[i].kind;
    const auto has = [&](FindingKind one) { return is_explained[static_cast<std::size_t>(one)]; };
    if (IsWaste(kind) && (has(kind) || has(FindingKind::kIdleJob))) continue;
    verdict.findings[i] = true;
    if (!IsWaste(kind)) continue;
    is_explained[static_cast<std::size_t>(kind)] = true;
    if (std::isnan(rest)) continue;
    const double cores = std::min(rest, WasteOf(kind, verdict));
    verdict.cause_list.at(verdict.cause_count++) = {i, cores};
    rest -= cores;
  }
  constexpr double kRoundingError = 1e-9;
  if (!(rest > kRoundingError * verdict.held)) return;
  verdict.findings[kOtherRule] = true;
  verdict.cause_list.at(verdict.cause_count++) = {kOtherRule, rest};
}

void FillVerdict(const Verdict& verdict, Job& job) {
  job.held_parts = verdict.PartsOf(verdict.held);
  job.wasted_parts = verdict.PartsOf(verdict.wasted);
  job.explained_parts = verdict.PartsOf(verdict.Explained());
  job.reclaimable_parts = verdict.PartsOf(verdict.reclaimable);
  job.wasted_gpu_parts = AsParts(verdict.wasted_gpu_share);
  job.is_doubtful = verdict.evidence.is_doubtful;
  job.is_estimated = verdict.worth.is_estimate && !verdict.is_exempt && !verdict.acceptance;
  job.is_accepted = verdict.acceptance != nullptr;
  job.sat_idle = verdict.evidence.sat_idle;
  job.has_something_to_change = verdict.signs.any();
}

}  // namespace

double Verdict::Explained() const {
  double cores = wasted * 0;
  for (const Cause& cause : causes()) cores += cause.rule == kOtherRule ? 0 : cause.cores;
  return cores;
}

Number Verdict::CostMs(std::size_t rule, const Job& job, const Share& share) const {
  if (!IsWaste(FindingRules()[rule].kind)) return 0;
  const auto ms_of = [&](double cores) { return accounting::JudgedMs(PartsOf(cores), job, share); };
  double before = 0;
  for (const Cause& cause : causes()) {
    const double after = &cause == &causes().back() ? wasted : before + cause.cores;
    if (cause.rule == rule) return ms_of(after) - ms_of(before);
    before = after;
  }
  return {};
}

std::string DescribeAcceptance(const Acceptance& acceptance) {
  return fmt::format("The centre accepts this workload as it is until {}: {}", FormatDay(acceptance.last_day),
                     acceptance.reason);
}

Judge::Judge(const JobSource& context, const Site& site, const Thresholds& thresholds)
    : site_(site), thresholds_(thresholds), peers_(context, site.months()) {
  for (const std::string& id : thresholds_.disabled) disabled_.set(FindFindingRule(id));
  for (const FindingRule& rule : FindingRules()) {
    in_need_of_samples_[limits_.size()] = rule.shown == Shown::kBySamples;
    std::ranges::transform(rule.test.thresholds, limits_.emplace_back().begin(), [&](const Threshold& one) {
      if (one.name.empty()) return 0.0;
      return thresholds_.of_rules.at(Contains(one.name, ".") ? std::string(one.name)
                                                             : fmt::format("{}.{}", rule.id, one.name));
    });
  }
}

Verdict Judge::VerdictOn(const Job& job) const {
  const Worth worth = site_.WorthOf(job);
  Verdict verdict{EvidenceOf(job, worth, peers_, idle_gpu_eff_), worth, site_.AcceptanceOf(job),
                  site_.PartitionOf(job).is_exempt};
  Weigh(verdict);
  if (verdict.acceptance) return verdict;
  const std::span<const FindingRule> rules = FindingRules();
  for (std::size_t i = 0; i < rules.size(); ++i) {
    const bool is_excused = verdict.is_exempt && rules[i].kind == FindingKind::kIdleCores;
    verdict.signs[i] = !is_excused && rules[i].test.holds(verdict.evidence, limits_[i]);
  }
  verdict.signs &= ~disabled_;
  const bool was_sampled = verdict.evidence.elapsed_s >= thresholds_.min_elapsed_s;
  verdict.fired = was_sampled ? verdict.signs : verdict.signs & ~in_need_of_samples_;
  FindCauses(verdict);
  return verdict;
}

void AddVerdictEnrichers(const std::function<const Judge&()>& judge, JobSource& source) {
  const FieldSet needs = Judge::Fields();
  source.Add(
      {{&Job::held_parts, &Job::wasted_parts, &Job::explained_parts, &Job::reclaimable_parts, &Job::wasted_gpu_parts,
        &Job::is_doubtful, &Job::is_estimated, &Job::is_accepted, &Job::sat_idle, &Job::has_something_to_change},
       needs,
       [judge] { return [&known = judge()](Job& job, TextPool&) { FillVerdict(known.VerdictOn(job), job); }; }});
  source.Add({&Job::findings, needs, [judge] {
                return [&known = judge()](Job& job, TextPool& texts) {
                  job.findings = texts.Intern(IdsOf(known.VerdictOn(job).fired));
                };
              }});
}

}  // namespace effarchive
