#include "analysis/findings/ranking.h"

#include <fmt/format.h>

#include <set>
#include <utility>

#include "analysis/ranking/group.h"
#include "base/strings.h"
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
  std::int64_t jobs = 0, previous_jobs = 0;
  Sum ms, cost_ms, previous_cost_ms;
  WorstCase worst{};
};

// A period without any job says nothing of a group, where one with other groups' jobs says that it had none.
struct PeriodsWithJobs {
  std::atomic<bool> current = false, previous = false;
};

// The findings of one group of jobs.
class FindingTallies {
 public:
  FindingTallies(const FindingsRequest& request, bool can_mend, PeriodsWithJobs& periods)
      : request_(&request), periods_(&periods), totals_(can_mend ? 1 : 0) {}

  void Add(const Job& job, const Share& share) {
    if (std::atomic<bool>& has_jobs = share.is_previous ? periods_->previous : periods_->current; !has_jobs)
      has_jobs = true;
    if (!totals_.empty() && !share.is_previous) totals_.front().Add(job, share, kNeedsOfRank.sums);
    const Verdict verdict = request_->judge.VerdictOn(job);
    const Evidence& evidence = verdict.evidence;
    const RuleSet found = verdict.findings & request_->wanted;
    const double in_window = Percent(share.elapsed_ms, job.elapsed_s * 1000).value_or(100) / 100;
    const std::span<const FindingRule> rules = FindingRules();
    for (std::size_t i = 0; i < rules.size(); ++i) {
      if (!found[i]) continue;
      const Number cost_ms = verdict.CostMs(i, job, share);
      const Number ms = rules[i].hours.of ? MillisecondsIn(in_window * rules[i].hours.of(evidence)) : cost_ms;
      FindingTally& tally = TallyOf(i);
      if (share.is_previous) {
        ++tally.previous_jobs;
        tally.previous_cost_ms += cost_ms;
        continue;
      }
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
      tally.previous_jobs += other.previous_jobs;
      tally.previous_cost_ms += other.previous_cost_ms;
      if (tally.worst.IsBelow(other.worst.ms, other.worst.id, other.worst.submit)) tally.worst = other.worst;
    }
    return *this;
  }

  void Offer(const Row& keys, const FindingTaker& take) const {
    const bool has_mended = !totals_.empty() && HasMended(totals_.front(), request_->judge.site().settings().ranking);
    Sum all_ms;
    for (const FindingTally& tally : tallies_) all_ms += tally.cost_ms;
    for (const FindingTally& tally : tallies_) {
      const FindingRule& rule = FindingRules()[tally.rule];
      const Real cost = tally.jobs > 0 ? tally.cost_ms.Hours() : 0;
      const std::int64_t urgency = !cost ? 0 : rule.kind == FindingKind::kLoss ? 1 : 2 + static_cast<int>(rule.kind);
      const bool is_mended = has_mended && cost > 0 && tally.rule != kOtherRule;
      SortKey order;
      order.Add(cost.value_or(0), /*descends=*/true).Add(urgency).Add(ToCell(tally.ms.Hours()), /*descends=*/true);
      order.AddNames(keys).Add(static_cast<std::int64_t>(tally.rule));
      take({keys, rule, tally.jobs, cost, all_ms.Hours().value_or(0), is_mended, std::move(order),
            [&] { return RowOf(keys, tally, cost, is_mended); }});
    }
  }

 private:
  Row RowOf(Row row, const FindingTally& tally, Real cost, bool is_mended) const {
    const FindingRule& rule = FindingRules()[tally.rule];
    const bool is_gone = tally.jobs == 0;
    row.insert(row.end(), {ToCell(rule.id), tally.jobs, ToCell(cost), is_gone ? Cell(0.0) : ToCell(tally.ms.Hours()),
                           ToCell(rule.hours.unit), is_gone ? Cell() : tally.worst.id.ToString(),
                           is_gone     ? "It no longer shows."
                           : is_mended ? rule.describe(tally.worst.evidence) + " The later jobs have mended that."
                                       : rule.Advice(tally.worst.evidence),
                           ToCell(NameOf(rule.kind)), ToCell(rule.summary)});
    if (!request_->compares) return row;
    if (!periods_->previous) {
      row.resize(row.size() + 3);
      return row;
    }
    const Real before = tally.previous_jobs > 0 ? tally.previous_cost_ms.Hours() : 0;
    const Cell change = cost && before > 0 ? Cell(100 * (*cost / OrNan(before) - 1)) : Cell();
    row.insert(row.end(), {tally.previous_jobs, ToCell(before), change});
    return row;
  }

  FindingTally& TallyOf(std::size_t rule) {
    const auto place = std::ranges::lower_bound(tallies_, rule, {}, &FindingTally::rule);
    return place != tallies_.end() && place->rule == rule ? *place : *tallies_.insert(place, {rule});
  }

  const FindingsRequest* request_;
  PeriodsWithJobs* periods_;
  std::vector<Totals> totals_;         // One, or none where it is of no use: they are large.
  std::vector<FindingTally> tallies_;  // In order of rule.
};

// Gives `take` the findings that may be shown, and counts all.
FindingCounts FindShown(const FindingsRequest& request, const FindingTaker& take) {
  std::set<Row> chosen;
  if (request.tops_groups) {
    // A group comes once for each of its findings.
    SortedRows groups(std::min(request.top, SIZE_MAX / RuleSet().size()) * RuleSet().size(),
                      request.source.work_memory());
    FindFindings(request, [&](const GroupFinding& one) {
      groups.Add(SortKey().Add(one.group_cost_hours, /*descends=*/true).AddNames(one.keys), [&] { return one.keys; });
    });
    groups.Drain([&](const Row& keys) {
      if (chosen.size() < request.top) chosen.insert(keys);
    });
  }
  std::atomic<std::size_t> findings = 0;
  const bool has_jobs = FindFindings(request, [&](const GroupFinding& one) {
    ++findings;
    if (!request.tops_groups || chosen.contains(one.keys)) take(one);
  });
  return {.findings = findings, .has_jobs = has_jobs};
}

std::size_t MostRows(const FindingsRequest& request) { return request.tops_groups ? SIZE_MAX : request.top; }

}  // namespace

std::vector<Heading> FindingHeadings(const GroupKeys& keys, bool compares) {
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
  if (compares) {
    headings.insert(headings.end(), {{"previous_jobs", "Jobs before", Unit::kCount, Ideal::kNone, 3},
                                     {"previous_cost_hours", "Wasted before", Unit::kHours},
                                     {.name = "cost_hours_change",
                                      .title = "Change",
                                      .unit = Unit::kPercent,
                                      .is_change = true,
                                      .can_be_new = true}});
  }
  return headings;
}

bool FindFindings(const FindingsRequest& request, const FindingTaker& take) {
  const Window window = request.filter.window;
  const bool can_mend = window.since != -Window::kOpen || HasKey(request.keys, GroupKey::Kind::kTime);
  PeriodsWithJobs periods;
  Grouping groups(request.source,
                  {.keys = request.keys,
                   .window = window,
                   .fields = Judge::Fields() | (can_mend ? kNeedsOfRank.Fields() : FieldSet()),
                   .bytes_per_group = 3 * sizeof(FindingTally) + (can_mend ? sizeof(Totals) : 0),
                   .previous = request.compares},
                  FindingTallies(request, can_mend, periods));
  const auto offer = [&](GroupId&& id, FindingTallies&& tallies) { tallies.Offer(id.cells, take); };
  if (!request.compares) groups.HandOverEarly(offer);
  Filter both_periods = request.filter;
  both_periods.window = window.Joined(request.compares.value_or(window));
  request.source.Feed(both_periods, {&groups});
  if (periods.current) groups.ForEach(offer);
  return periods.current;
}

FindingCounts RankFindings(const FindingsRequest& request, std::string_view title, TableSink& sink) {
  SortedRows rows(MostRows(request), request.source.work_memory());
  FindingCounts counts = FindShown(request, [&](const GroupFinding& one) { rows.Add(one.order, one.make_row); });
  sink.Begin(title, FindingHeadings(request.keys, request.compares.has_value()));
  rows.Drain([&](const Row& row) {
    sink.Add(row);
    ++counts.shown;
  });
  sink.End({});
  return counts;
}

FindingCounts MakeFindingsPage(const FindingsRequest& request, std::string_view title, Document& page) {
  const GroupKeys& keys = request.keys;
  const std::size_t top = MostRows(request);
  SortedRows costly(top, request.source.work_memory()), others(top - top / 2, request.source.work_memory());
  FindingCounts counts = FindShown(request, [&](const GroupFinding& one) {
    const bool was_costly = one.jobs == 0 && IsWaste(one.rule.kind);
    if (one.is_mended && !request.compares) return;
    (one.IsCostly() || was_costly ? costly : others).Add(one.order, one.make_row);
  });

  Facts advice;
  const auto add = [&](SortedRows& rows, Table table, std::vector<std::string_view> names) {
    table.headings = FindingHeadings(keys, request.compares.has_value());
    rows.Drain([&](Row& row) {
      const auto text = [&](std::string_view name) { return TextOf(row[FindHeading(table.headings, name)]); };
      advice.facts.push_back({{fmt::to_string(advice.facts.size() + 1)},
                              "",
                              fmt::format("{}{}{}: {}", text("finding"), text("worst_job").empty() ? "" : " in job ",
                                          text("worst_job"), text("advice"))});
      row.emplace_back(std::ssize(advice.facts));
      table.rows.push_back(std::move(row));
    });
    table.headings.push_back({"rank", "#", Unit::kCount});
    for (auto key = keys.rbegin(); key != keys.rend(); ++key) names.insert(names.begin(), (*key)->heading().name);
    names.insert(names.begin(), "rank");
    SelectColumns(table, names);
    if (!table.rows.empty()) page.sections.push_back({table.name, "", {std::move(table)}});
  };
  add(costly, {.title = std::string(title), .name = "findings"},
      SplitList(request.compares ? "summary,jobs,cost_hours,previous_cost_hours,cost_hours_change,worst_job"
                                 : "summary,jobs,cost_hours,worst_job"));
  add(others, {.title = "Other findings", .name = "others"},
      SplitList(request.compares ? "summary,jobs,previous_jobs,hours,unit,worst_job"
                                 : "summary,jobs,hours,unit,worst_job"));
  counts.shown = advice.facts.size();
  if (counts.shown > 0) page.sections.push_back({"advice", "What to change", {std::move(advice)}});
  return counts;
}

}  // namespace effarchive
