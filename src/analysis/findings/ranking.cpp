#include "analysis/findings/ranking.h"

#include <fmt/format.h>

#include <utility>

#include "model/sum.h"
#include "query/group/grouping.h"
#include "query/scan/sorting.h"

namespace effarchive {
namespace {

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

  void Offer(const Row& keys, const FindingTaker& take) const {
    for (const FindingTally& tally : tallies_) {
      const Cell cost = ToCell(tally.cost_ms.Hours()), hours = ToCell(tally.ms.Hours());
      SortKey order;
      order.Add(cost, /*descends=*/true)
          .Add(hours, /*descends=*/true)
          .AddNames(keys)
          .Add(static_cast<std::int64_t>(tally.rule));
      take(keys, order, [&] {
        const FindingRule& rule = FindingRules()[tally.rule];
        Row row = keys;
        row.insert(row.end(), {ToCell(rule.id), tally.jobs, cost, hours, ToCell(NameOfHours(rule.cost.kind)),
                               tally.worst.id.ToString(), rule.advice(tally.worst.evidence)});
        return row;
      });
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

std::vector<Heading> FindingHeadings(const GroupKeys& keys) {
  std::vector<Heading> headings;
  for (const GroupKey* key : keys) headings.push_back(key->heading());
  headings.insert(headings.end(), {{"finding", "Finding"},
                                   {"jobs", "Jobs", Unit::kCount},
                                   {"cost_hours", "Cost, core-h", Unit::kHours},
                                   {"hours", "Hours", Unit::kHours, Ideal::kNone, 2},
                                   {"unit", "Unit", Unit::kText, Ideal::kNone, 2},
                                   {"worst_job", "Worst job", Unit::kText, Ideal::kNone, 1},
                                   {"advice", "Advice"}});
  return headings;
}

bool FindFindings(const JobSource& source, const Filter& filter, const Examiner& examiner, const GroupKeys& keys,
                  RuleSet wanted, const FindingTaker& take) {
  Grouping groups(source, {keys, filter.window, EvidenceFields(), 3 * sizeof(FindingTally)},
                  FindingTallies(examiner, wanted));
  std::atomic<bool> has_jobs = false;
  const auto offer = [&](GroupId&& id, FindingTallies&& tallies) {
    has_jobs = true;
    tallies.Offer(id.cells, take);
  };
  groups.HandOverEarly(offer);
  source.Feed(filter, {&groups});
  groups.ForEach(offer);
  return has_jobs;
}

FindingCounts RankFindings(const JobSource& source, const Filter& filter, const Examiner& examiner,
                           const GroupKeys& keys, RuleSet wanted, std::size_t top, std::string_view title,
                           TableSink& sink) {
  SortedRows rows(top, source.work_memory());
  std::atomic<std::size_t> findings = 0;
  const bool has_jobs =
      FindFindings(source, filter, examiner, keys, wanted, [&](const Row&, const SortKey& order, const auto& make_row) {
        ++findings;
        rows.Add(order, make_row);
      });
  sink.Begin(title, FindingHeadings(keys));
  rows.Drain([&](const Row& row) { sink.Add(row); });
  sink.End({});
  return {findings, has_jobs};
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
  ranking.name = "findings";
  Document page{.sections = {{"findings", "", {std::move(ranking)}}}};
  if (!advice.facts.empty()) page.sections.push_back({"advice", "What to change", {std::move(advice)}});
  return page;
}

}  // namespace effarchive
