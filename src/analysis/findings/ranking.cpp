#include "analysis/findings/ranking.h"

#include <fmt/format.h>

#include <cmath>
#include <utility>

#include "model/sum.h"
#include "query/scan/sorting.h"

namespace effarchive {
namespace {

Number MillisecondsIn(double hours) {
  return std::isfinite(hours) ? Number(std::llround(hours * kHour * 1000)) : Number();
}

// The job in which a finding cost the most; of equals, the latest.
struct WorstCase {
  Number ms;
  JobId id;
  Number submit;
  Evidence evidence;

  bool IsBelow(Number other_ms, const JobId& other_id, Number other_submit) const {
    return std::tie(ms, id.number, id.index, submit) <
           std::tie(other_ms, other_id.number, other_id.index, other_submit);
  }
};

struct FindingTally {
  std::size_t rule = 0;
  std::int64_t jobs = 0;
  Sum ms, cost_ms;
  WorstCase worst{};
};

// The findings of one group of jobs.
class FindingTallies {
 public:
  FindingTallies(const Examiner& examiner, RuleSet wanted) : examiner_(&examiner), wanted_(wanted) {}

  void Add(const Job& job, const Share& share) {
    const Evidence evidence = examiner_->Examine(job);
    const RuleSet fired = examiner_->RulesThatFire(evidence) & wanted_;
    const double in_window = Percent(share.elapsed_ms, job.elapsed_s * 1000).value_or(100) / 100;
    const std::span<const FindingRule> rules = FindingRules();
    bool are_idle_cores_explained = false;
    for (std::size_t i = 0; i < rules.size(); ++i) {
      if (!fired[i]) continue;
      if (rules[i].cost.kind == CostKind::kIdleCores && std::exchange(are_idle_cores_explained, true)) continue;
      const double hours = rules[i].cost.hours(evidence);
      const double cost = CostInCoreHours(rules[i].cost.kind, hours, evidence, examiner_->thresholds());
      const Number ms = MillisecondsIn(in_window * hours);
      FindingTally& tally = TallyOf(i);
      ++tally.jobs;
      tally.ms += ms;
      tally.cost_ms += MillisecondsIn(in_window * cost);
      if (tally.worst.IsBelow(ms, job.id, job.submit)) {
        tally.worst = {ms, {job.id.number, job.id.form, job.id.index}, job.submit, evidence};
      }
    }
  }

  FindingTallies& operator+=(const FindingTallies& others) {
    for (const FindingTally& other : others.tallies_) {
      FindingTally& tally = TallyOf(other.rule);
      tally.jobs += other.jobs;
      tally.ms += other.ms;
      tally.cost_ms += other.cost_ms;
      if (tally.worst.IsBelow(other.worst.ms, other.worst.id, other.worst.submit)) tally.worst = other.worst;
    }
    return *this;
  }

  void AppendRows(const Row& keys, std::vector<Row>& rows) const {
    for (const FindingTally& tally : tallies_) {
      const FindingRule& rule = FindingRules()[tally.rule];
      Row& row = rows.emplace_back(keys);
      row.insert(row.end(),
                 {ToCell(rule.id), tally.jobs, ToCell(tally.cost_ms.Hours()), ToCell(tally.ms.Hours()),
                  ToCell(NameOfHours(rule.cost.kind)), tally.worst.id.ToString(), rule.advice(tally.worst.evidence)});
    }
  }

 private:
  FindingTally& TallyOf(std::size_t rule) {
    const auto place = std::ranges::lower_bound(tallies_, rule, {}, &FindingTally::rule);
    return place != tallies_.end() && place->rule == rule ? *place : *tallies_.insert(place, {rule});
  }

  const Examiner* examiner_;
  RuleSet wanted_;
  std::vector<FindingTally> tallies_;  // In order of rule.
};

}  // namespace

Table RankFindings(const JobSource& source, const Filter& filter, const Examiner& examiner, const GroupKeys& keys,
                   RuleSet wanted) {
  Table table{.name = "findings"};
  for (const GroupKey* key : keys) table.headings.push_back(key->heading());
  table.headings.insert(table.headings.end(), {{"finding", "Finding"},
                                               {"jobs", "Jobs", Unit::kCount},
                                               {"cost_hours", "Cost, core-h", Unit::kHours},
                                               {"hours", "Hours", Unit::kHours, Ideal::kNone, 2},
                                               {"unit", "Unit", Unit::kText, Ideal::kNone, 2},
                                               {"worst_job", "Worst job", Unit::kText, Ideal::kNone, 1},
                                               {"advice", "Advice"}});
  for (const auto& [cells, tallies] :
       GroupJobs(source, filter, keys, EvidenceFields(), FindingTallies(examiner, wanted))) {
    tallies.AppendRows(cells, table.rows);
  }
  SortTable(table, SortOrder("hours"));  // For those that cost nothing.
  SortTable(table, SortOrder("cost_hours"));
  return table;
}

Document FindingsPage(Table ranking) {
  const std::size_t finding = FindHeading(ranking.headings, "finding");
  const std::size_t worst_job = FindHeading(ranking.headings, "worst_job");
  Facts advice;
  for (Row& row : ranking.rows) {
    const std::string rank = fmt::to_string(advice.facts.size() + 1);
    const std::string remark =
        fmt::format("{} in job {}: {}", TextOf(row[finding]), TextOf(row[worst_job]), TextOf(row.back()));
    advice.facts.push_back({{rank}, "", remark});
    row.pop_back();
    row.emplace(row.begin(), std::ssize(advice.facts));
  }
  ranking.headings.pop_back();
  ranking.headings.insert(ranking.headings.begin(), {"rank", "#", Unit::kCount});
  Document page{.sections = {{"findings", "", {std::move(ranking)}}}};
  if (!advice.facts.empty()) page.sections.push_back({"advice", "What to change", {std::move(advice)}});
  return page;
}

}  // namespace effarchive
