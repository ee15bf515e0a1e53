#include "analysis/pages/verdict_sections.h"

#include <fmt/format.h>

#include <cmath>

#include "analysis/advice/wording.h"
#include "analysis/findings/ranking.h"
#include "analysis/ranking/group_columns.h"
#include "base/quantity.h"
#include "query/group/grouping.h"
#include "result/readable.h"

namespace effarchive {
namespace {

std::string AsHours(double hours) { return ReadableNumber(Unit::kHours, hours); }

// "held 416 core-hours and wasted 390 of them (94%): several cores, and work for about one."
std::string DescribeWaste(double held, double wasted, RuleSet causes) {
  const double percent = 100 * wasted / held;
  if (causes.none()) return fmt::format("held {} core-hours and needed {:.0f}% of them.", AsHours(held), 100 - percent);
  return fmt::format("held {} core-hours and wasted {} of them ({:.0f}%): {}.", AsHours(held), AsHours(wasted), percent,
                     SummariesOf(causes));
}

std::string WhyUnjudged(const Evidence& job) {
  if (job.is_doubtful) {
    return fmt::format(
        "accounting sees work on at most one of its {} nodes. The others may have been idle, or reached over ssh",
        job.nodes);
  }
  if (IsLive(job.state) && std::isnan(job.needed.cpus)) return "it has not ended";
  if (job.mem_need_bytes > 0 && job.needed.cpus >= 0 && std::isnan(job.needed.memory))
    return "it is not known how much memory its nodes have";
  const char* resource = std::isnan(job.needed.cpus) ? "CPU" : std::isnan(job.needed.memory) ? "memory" : "GPU";
  return fmt::format("its {} use was not measured", resource);
}

std::string VerdictInWords(const Job& job, const Verdict& verdict) {
  const Real held = HoursOf("held_ms", job), wasted = HoursOf("wasted_ms", job);
  if (job.state == State::kPending || (job.elapsed_s == 0 && verdict.findings.none())) return "This job has not run.";
  const std::string holding = fmt::format("This job held {} core-hours", AsHours(held.value_or(0)));
  if (verdict.acceptance) return DescribeAcceptance(*verdict.acceptance);

  RuleSet causes;
  for (const Verdict::Cause& cause : verdict.causes()) causes[cause.rule] = cause.rule != kOtherRule && cause.cores > 0;
  std::vector<std::string> sentences{
      !(held > 0)         ? "It is not known what this job held."
      : verdict.is_exempt ? holding + " in a partition where nothing counts as waste."
      : wasted            ? "This job " + DescribeWaste(*held, *wasted, causes)
               : fmt::format("{}, and its waste cannot be judged: {}.", holding, WhyUnjudged(verdict.evidence))};
  const RuleSet losses = verdict.findings & RulesOfKind(FindingKind::kLoss);
  const RuleSet rest = verdict.findings & ~causes & ~losses & ~RuleSet().set(kOtherRule);
  const bool has_idle_gpus = (verdict.findings & RulesOfKind(FindingKind::kIdleGpus)).any();
  if (const Real idle = HoursOf("wasted_gpu_ms", job); has_idle_gpus && idle)
    sentences.push_back(fmt::format("It left {} GPU-hours idle.", AsHours(*idle)));
  if (losses.any()) sentences.push_back(fmt::format("Its work was lost: {}.", SummariesOf(losses)));
  if (rest.any()) sentences.push_back(fmt::format("Worth a look: {}.", SummariesOf(rest)));
  if (wasted && verdict.signs.none()) sentences.emplace_back("There is nothing to change.");
  if (wasted && verdict.fired.none() && verdict.signs.any()) sentences.emplace_back("It was too short to show why.");
  return JoinSentences(sentences);
}

void AddLinesToChange(const WorkloadAdvice& advice, std::vector<Section>& sections) {
  const auto [changes, deletions, lines] = DescribeEdit(advice);
  if (lines.empty()) return;
  Blocks blocks{Paragraph{JoinSentences({changes, deletions})}, Paragraph{lines, Paragraph::Tone::kCode}};
  if (std::string note = NoteOnAdvice(advice); !note.empty()) blocks.emplace_back(Note(std::move(note)));
  sections.push_back({"lines", "What to change", std::move(blocks)});
}

Section FindingNotes(const Job& job, const Verdict& verdict) {
  Section section{"findings", "Findings"};
  std::ptrdiff_t costly = 0;
  for (std::size_t i = 0; i < kOtherRule; ++i) {
    if (!verdict.findings[i]) continue;
    const FindingRule& rule = FindingRules()[i];
    const double cost = OrNan(Sum(verdict.CostMs(i, job, WholeOf(job))).Hours()),
                 hours = rule.hours.of(verdict.evidence);
    const std::string size = cost > 0            ? fmt::format(" ({} core-hours)", AsHours(cost))
                             : std::isnan(hours) ? ""
                                                 : fmt::format(" ({}{} {})", std::isnan(cost) ? "up to " : "",
                                                               AsHours(hours), rule.hours.unit);
    section.blocks.emplace(cost > 0 ? section.blocks.begin() + costly++ : section.blocks.end(),
                           Paragraph{fmt::format("{}{}: {}", rule.id, size, rule.Advice(verdict.evidence))});
  }
  return section;
}

Cell CellOf(double figure) { return std::isnan(figure) ? Cell() : Cell(figure); }

}  // namespace

std::vector<Section> VerdictSections(const Job& job, const AnalysedArchive& archive, bool is_for_programs) {
  const Verdict verdict = archive.judge().VerdictOn(job);
  std::vector<Section> sections{{"verdict", "", {Paragraph{VerdictInWords(job, verdict)}}}};
  if (const InCores& held = verdict.evidence.held; job.elapsed_s > 0 && held.Largest() > held.cpus + 1) {
    sections.front().blocks.emplace_back(Note(fmt::format(
        "Its {} kept {:.0f} cores from others, where it had {:.0f}{}.", held.gpus >= held.Largest() ? "GPUs" : "memory",
        held.Largest(), held.cpus, verdict.worth.is_estimate ? ", by an estimate of the nodes' size" : "")));
  }
  if (is_for_programs) {
    Facts figures;
    for (const JobColumn* column : FindJobColumns("held_hours,wasted_hours,wasted_gpu_hours,wasted_cost"))
      figures.facts.push_back({column->heading, column->read(job)});
    sections.front().blocks.emplace_back(std::move(figures));
  }
  if (verdict.fired.any()) AddLinesToChange(AdviseOnJob(archive.context, archive.judge(), job), sections);
  if (Section notes = FindingNotes(job, verdict); !notes.blocks.empty()) sections.push_back(std::move(notes));
  return sections;
}

Section ExplainWaste(const Job& job, const Judge& judge) {
  const Verdict verdict = judge.VerdictOn(job);
  const Evidence& seen = verdict.evidence;
  const Worth& worth = verdict.worth;
  Table cores{"Each resource, counted in cores",
              {{"resource", "Resource"},
               {"held", "Held", Unit::kNumber},
               {"needed", "Needed", Unit::kNumber},
               {"method", "How"}},
              {},
              {},
              "resources"};
  cores.rows.push_back({"CPUs", CellOf(seen.held.cpus), CellOf(seen.is_doubtful ? NAN : seen.needed.cpus),
                        worth.threads_per_core > 1 ? "a busy thread needs its whole core" : "those that were busy"});
  cores.rows.push_back({"memory", CellOf(seen.held.memory), CellOf(seen.needed.memory),
                        worth.bytes_per_cpu > 0 ? FormatBytes(worth.bytes_per_cpu) + " comes with a core" : ""});
  if (job.gpus > 0) {
    cores.rows.push_back({"GPUs", CellOf(seen.held.gpus), CellOf(seen.needed.gpus),
                          fmt::format("each counts as {:.3g}; by their {} use", worth.cores_for_gpu,
                                      std::isnan(seen.gpu_eff) ? "peak" : "average")});
  }

  Facts hours;
  const auto add = [&](std::string_view name, Real value, std::string remark) {
    hours.facts.push_back({{std::string(name), std::string(name), Unit::kHours}, ToCell(value), std::move(remark)});
  };
  const std::string weight =
      worth.core_weight == 1 ? "" : fmt::format(" x the cluster's weight of {:g}", worth.core_weight);
  add("held_hours", HoursOf("held_ms", job), "the largest that it held x its run time" + weight);
  add("wasted_hours", HoursOf("wasted_ms", job),
      verdict.is_exempt || verdict.acceptance ? "none counts for this job"
      : std::isnan(verdict.wasted)            ? WhyUnjudged(seen)
                                              : "(the largest held - the largest needed) x its run time" + weight);
  for (const Verdict::Cause& cause : verdict.causes()) {
    if (cause.cores == 0) continue;
    const FindingRule& rule = FindingRules()[cause.rule];
    add(rule.id, Sum(verdict.CostMs(cause.rule, job, WholeOf(job))).Hours(),
        fmt::format("of that waste: {}", rule.summary));
  }
  add("reclaimable_core_hours", HoursOf("reclaimable_core_ms", job), "the same for its own cores alone");
  Section section{"waste", "How the waste was worked out", {std::move(cores), std::move(hours)}};
  if (worth.is_estimate)
    section.blocks.emplace_back(
        Note("What comes with a core is estimated from the partition's jobs of the same month."));
  return section;
}

std::vector<Section> ArraySections(const AnalysedArchive& archive, const Filter& filter) {
  const GroupColumns columns = FindGroupColumns(
      "tasks,failed_tasks,held_hours,wasted_hours,lost_core_hours,cpu_eff,mem_eff,time_eff,gpu_eff,elapsed_min_s,"
      "elapsed_median_s,elapsed_max_s,mem_peak_median_bytes,mem_peak_max_bytes");
  const Needs needs = NeedsOf(columns) | kNeedsOfRank;
  Group all{{needs}};
  for (const auto& [key, tasks] : GroupJobs(archive.source, filter, {}, needs.Fields(), all)) all += tasks;
  all.Finish(archive);
  Facts facts;
  for (const GroupColumn& column : columns) {
    if (Cell cell = column.read(all); IsKnown(cell)) facts.facts.push_back({column.heading, std::move(cell)});
  }

  RuleSet causes;
  TableCollector findings;
  RankFindings({archive.source, filter, archive.judge(), {}, ~RuleSet().set(kOtherRule)}, "", findings);
  Section notes{"array_findings", "Findings"};
  for (const Row& row : findings.table.rows) {
    const auto cell = [&](std::string_view name) { return row[FindHeading(findings.table.headings, name)]; };
    causes[FindFindingRule(TextOf(cell("finding")))] = AsReal(cell("cost_hours")) > 0.05 * OrNan(all.HeldHours());
    notes.blocks.emplace_back(Paragraph{fmt::format("{} in {}, most in {}: {}", TextOf(cell("finding")),
                                                    Plural(std::llround(OrNan(AsReal(cell("jobs")))), "task"),
                                                    TextOf(cell("worst_job")), TextOf(cell("advice")))});
  }

  const std::string subject = "This array of " + Plural(std::llround(OrNan(all.totals.AmountOf("tasks"))), "task");
  const double held = all.HeldHours().value_or(0);
  const Real wasted = all.WastedHours();
  std::vector<Section> sections{
      {"array_verdict",
       "",
       {Paragraph{held == 0 ? subject + " has not run."
                  : wasted
                      ? fmt::format("{} {}", subject, DescribeWaste(held, *wasted, causes))
                      : fmt::format("{} held {} core-hours. Its use was not measured.", subject, AsHours(held))}}}};
  std::mutex mutex;
  std::optional<std::pair<SortKey, WorkloadAdvice>> first;
  Filter by_id;
  by_id.ids = filter.ids;
  Advise({archive.context, by_id, archive.judge(), /*least_runs=*/1},
         [&](const WorkloadAdvice& one, const SortKey& order) {
           const std::lock_guard lock(mutex);
           if (!first || order < first->first) first.emplace(order, one);
         });
  if (first) AddLinesToChange(first->second, sections);
  if (!notes.blocks.empty()) sections.push_back(std::move(notes));
  sections.push_back({"array", "Its tasks", {std::move(facts)}});
  return sections;
}

}  // namespace effarchive
