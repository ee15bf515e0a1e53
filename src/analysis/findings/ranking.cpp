#include "analysis/findings/ranking.h"

#include <fmt/format.h>

#include <utility>

#include "analysis/ranking/group.h"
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
  FindingTallies(const Judge& judge, RuleSet wanted, bool can_mend)
      : judge_(&judge), wanted_(wanted), totals_(can_mend ? 1 : 0) {}

  void Add(const Job& job, const Share& share) {
    for (Totals& totals : totals_) totals.Add(job, share, kNeedsOfRank.sums);
    const Verdict verdict = judge_->VerdictOn(job);
    const Evidence& evidence = verdict.evidence;
    const RuleSet found = verdict.findings & wanted_;
    const double in_window = Percent(share.elapsed_ms, job.elapsed_s * 1000).value_or(100) / 100;
    const std::span<const FindingRule> rules = FindingRules();
    for (std::size_t i = 0; i < rules.size(); ++i) {
      if (!found[i]) continue;
      const Number cost_ms = verdict.CostMs(i, job, share);
      const Number ms = rules[i].hours.of ? MillisecondsIn(in_window * rules[i].hours.of(evidence)) : cost_ms;
      FindingTally& tally = TallyOf(i);
      ++tally.jobs;
      tally.ms += ms;
      tally.cost_ms += cost_ms;
      if (tally.worst.IsBelow(ms, job.id, job.submit)) {
        tally.worst = {ms, {job.id.number, job.id.form, job.id.index}, job.submit, evidence};
      }
    }
  }

  FindingTallies& operator+=(const FindingTallies& others) {
    for (Totals& totals : totals_) totals += others.totals_.front();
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
    const bool has_mended = !totals_.empty() && HasMended(totals_.front(), judge_->site().settings().ranking);
    for (const FindingTally& tally : tallies_) {
      const FindingRule& rule = FindingRules()[tally.rule];
      const Real cost = tally.cost_ms.Hours();
      const Cell hours = ToCell(tally.ms.Hours());
      const std::int64_t urgency = !cost ? 0 : rule.kind == FindingKind::kLoss ? 1 : 2 + static_cast<int>(rule.kind);
      const bool is_mended = has_mended && cost > 0 && tally.rule != kOtherRule;
      SortKey order;
      order.Add(cost.value_or(0), /*descends=*/true).Add(urgency).Add(hours, /*descends=*/true);
      order.AddNames(keys).Add(static_cast<std::int64_t>(tally.rule));
      take({keys, rule, tally.jobs, cost, is_mended, std::move(order), [&] {
              Row row = keys;
              row.insert(
                  row.end(),
                  {ToCell(rule.id), tally.jobs, ToCell(cost), hours, ToCell(rule.hours.unit), tally.worst.id.ToString(),
                   is_mended ? rule.describe(tally.worst.evidence) + " The later jobs have mended that."
                             : rule.Advice(tally.worst.evidence),
                   ToCell(NameOf(rule.kind)), ToCell(rule.summary)});
              return row;
            }});
    }
  }

 private:
  FindingTally& TallyOf(std::size_t rule) {
    const auto place = std::ranges::lower_bound(tallies_, rule, {}, &FindingTally::rule);
    return place != tallies_.end() && place->rule == rule ? *place : *tallies_.insert(place, {rule});
  }

  const Judge* judge_;
  RuleSet wanted_;
  std::vector<Totals> totals_;         // One, or none where it is of no use: they are large.
  std::vector<FindingTally> tallies_;  // In order of rule.
};

}  // namespace

std::vector<Heading> FindingHeadings(const GroupKeys& keys) {
  std::vector<Heading> headings;
  for (const GroupKey* key : keys) headings.push_back(key->heading());
  headings.insert(headings.end(), {{"finding", "Rule"},
                                   {"jobs", "Jobs", Unit::kCount},
                                   {"cost_hours", "Wasted core-h", Unit::kHours},
                                   {"hours", "Hours", Unit::kHours, Ideal::kNone, 2},
                                   {"unit", "Unit", Unit::kText, Ideal::kNone, 2},
                                   {"worst_job", "Worst job", Unit::kText, Ideal::kNone, 1},
                                   {"advice", "Advice"},
                                   {"kind", "Kind"},
                                   {"summary", "Finding"}});
  return headings;
}

bool FindFindings(const JobSource& source, const Filter& filter, const Judge& judge, const GroupKeys& keys,
                  RuleSet wanted, const FindingTaker& take) {
  const bool can_mend = filter.window.since != -Window::kOpen || HasKey(keys, GroupKey::Kind::kMonth);
  const FieldSet fields = Judge::Fields() | (can_mend ? kNeedsOfRank.Fields() : FieldSet());
  Grouping groups(source, {keys, filter.window, fields, 3 * sizeof(FindingTally) + (can_mend ? sizeof(Totals) : 0)},
                  FindingTallies(judge, wanted, can_mend));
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

FindingCounts RankFindings(const JobSource& source, const Filter& filter, const Judge& judge, const GroupKeys& keys,
                           RuleSet wanted, std::size_t top, std::string_view title, TableSink& sink) {
  SortedRows rows(top, source.work_memory());
  std::atomic<std::size_t> findings = 0;
  const bool has_jobs = FindFindings(source, filter, judge, keys, wanted, [&](const GroupFinding& finding) {
    ++findings;
    rows.Add(finding.order, finding.make_row);
  });
  sink.Begin(title, FindingHeadings(keys));
  rows.Drain([&](const Row& row) { sink.Add(row); });
  sink.End({});
  return {findings, std::min<std::size_t>(findings, top), has_jobs};
}

FindingCounts MakeFindingsPage(const JobSource& source, const Filter& filter, const Judge& judge, const GroupKeys& keys,
                               RuleSet wanted, std::size_t top, std::string_view title, Document& page) {
  SortedRows costly(top, source.work_memory()), others(top - top / 2, source.work_memory());
  std::atomic<std::size_t> findings = 0;
  const bool has_jobs = FindFindings(source, filter, judge, keys, wanted, [&](const GroupFinding& finding) {
    ++findings;
    if (!finding.is_mended) (finding.IsCostly() ? costly : others).Add(finding.order, finding.make_row);
  });

  Facts advice;
  const auto add = [&](SortedRows& rows, Table table, std::vector<std::string_view> names) {
    table.headings = FindingHeadings(keys);
    rows.Drain([&](Row& row) {
      const auto text = [&](std::string_view name) { return TextOf(row[FindHeading(table.headings, name)]); };
      advice.facts.push_back({{fmt::to_string(advice.facts.size() + 1)},
                              "",
                              fmt::format("{} in job {}: {}", text("finding"), text("worst_job"), text("advice"))});
      row.emplace_back(std::ssize(advice.facts));
      table.rows.push_back(std::move(row));
    });
    table.headings.push_back({"rank", "#", Unit::kCount});
    for (auto key = keys.rbegin(); key != keys.rend(); ++key) names.insert(names.begin(), (*key)->heading().name);
    names.insert(names.begin(), "rank");
    SelectColumns(table, names);
    if (!table.rows.empty()) page.sections.push_back({table.name, "", {std::move(table)}});
  };
  add(costly, {.title = std::string(title), .name = "findings"}, {"summary", "jobs", "cost_hours", "worst_job"});
  add(others, {.title = "Other findings", .name = "others"}, {"summary", "jobs", "hours", "unit", "worst_job"});
  const std::size_t shown = advice.facts.size();
  if (shown > 0) page.sections.push_back({"advice", "What to change", {std::move(advice)}});
  return {findings, shown, has_jobs};
}

}  // namespace effarchive
