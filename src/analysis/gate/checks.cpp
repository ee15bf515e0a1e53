#include "analysis/gate/checks.h"

#include <algorithm>
#include <array>

#include "analysis/gate/limits.h"
#include "base/quantity.h"

namespace effarchive {
namespace {

struct OutcomeWords {
  std::string_view name, section_title;
};
constexpr auto kOutcomeWords = std::to_array<OutcomeWords>({{"passed", "Changes under the floor"},
                                                            {"not_measured", "Not measured"},
                                                            {"improved", "Improvements"},
                                                            {"new", "New stages"},
                                                            {"cannot_tell", "Cannot be judged"},
                                                            {"regressed", "Regressions"}});

Real ChangePercent(const Check& check) {
  if (!check.value || !check.baseline || *check.baseline <= 0) return std::nullopt;
  return 100 * (*check.value / *check.baseline - 1);
}

std::string Headline(std::span<const Check> checks) {
  const Outcome worst = WorstOutcome(checks);
  // The total only repeats what a stage has done.
  const std::int64_t of_stages =
      std::ranges::count_if(checks, [&](const Check& one) { return one.outcome == worst && one.stage != kWholeRun; });
  if (worst == Outcome::kRegressed)
    return "Failed: " +
           Plural(of_stages > 0 ? of_stages : std::ranges::count(checks, worst, &Check::outcome), "regression");
  if (worst == Outcome::kCannotTell) return "Cannot tell: this run cannot be judged";
  const auto is_blind = [](const Check& one) {
    return one.outcome == Outcome::kNotMeasured && one.subject.ends_with("mem_peak_bytes");
  };
  return std::ranges::any_of(checks, is_blind) ? "Passed: no regression, but memory was not measured everywhere"
                                               : "Passed: no regression";
}

Section SectionOfOutcome(std::span<const Check> checks, Outcome outcome) {
  const OutcomeWords& words = kOutcomeWords[static_cast<std::size_t>(outcome)];
  Section section{std::string(words.name), std::string(words.section_title)};
  Facts lines;
  for (const Check& check : checks) {
    if (check.outcome != outcome || (outcome == Outcome::kPassed && !check.is_under_floor)) continue;
    if (!lines.facts.empty() && outcome == Outcome::kNotMeasured && lines.facts.back().heading.name == check.stage &&
        lines.facts.back().remark == check.detail) {
      std::get<std::string>(lines.facts.back().value) += ", " + check.subject;
    } else {
      lines.facts.push_back({{check.stage}, check.subject, check.detail});
    }
  }
  if (!lines.facts.empty()) section.blocks.emplace_back(std::move(lines));
  return section;
}

// A row for each stage that was compared, and a column for each metric that any of them has.
Table ChangeTable(std::span<const Check> checks) {
  Table table{.headings = {{"stage", "Stage"}}};
  for (const GateMetric& metric : kGateMetrics) {
    const auto has_change = [&](const Check& one) {
      return one.subject == metric.name && ChangePercent(one) &&
             (metric.kind != GateMetric::Kind::kRequest || ChangePercent(one) != 0);
    };
    if (std::ranges::none_of(checks, has_change)) continue;
    table.headings.push_back({.name = std::string(metric.name), .unit = Unit::kPercent, .is_change = true});
  }
  for (const Check& check : checks) {
    const auto heading = std::ranges::find(table.headings, check.subject, &Heading::name);
    if (heading == table.headings.end() || !ChangePercent(check)) continue;
    if (table.rows.empty() || TextOf(table.rows.back().front()) != check.stage) {
      table.rows.emplace_back(table.headings.size()).front() = check.stage;
    }
    table.rows.back()[heading - table.headings.begin()] = ToCell(ChangePercent(check));
  }
  if (!table.rows.empty() && TextOf(table.rows.back().front()) == kWholeRun) {
    table.total = table.rows.back();
    table.rows.pop_back();
  }
  return table;
}

}  // namespace

std::string_view OutcomeName(Outcome outcome) { return kOutcomeWords[static_cast<std::size_t>(outcome)].name; }

Outcome WorstOutcome(std::span<const Check> checks) {
  return checks.empty() ? Outcome::kCannotTell : std::ranges::max(checks, {}, &Check::outcome).outcome;
}

Table CheckTable(std::span<const Check> checks) {
  Table table{.title = Headline(checks),
              .headings = {{"stage", "Stage"},
                           {"metric", "Metric"},
                           {"outcome", "Outcome"},
                           {"baseline", "Baseline", Unit::kNumber},
                           {"value", "Value", Unit::kNumber},
                           {"limit", "Limit", Unit::kNumber},
                           {.name = "change", .title = "Change", .unit = Unit::kPercent, .is_change = true},
                           {"worst_job", "Worst job"},
                           {"detail", "Detail"}}};
  for (const Check& check : checks) {
    table.rows.push_back({check.stage, check.subject, ToCell(OutcomeName(check.outcome)), ToCell(check.baseline),
                          ToCell(check.value), ToCell(check.limit), ToCell(ChangePercent(check)),
                          ToCell(check.worst_job), check.detail});
  }
  return table;
}

Document CheckPage(std::span<const Check> checks, std::string subtitle) {
  Document page{.title = Headline(checks), .subtitle = std::move(subtitle)};
  for (const Outcome outcome : {Outcome::kRegressed, Outcome::kCannotTell, Outcome::kNew, Outcome::kImproved,
                                Outcome::kNotMeasured, Outcome::kPassed}) {
    if (Section section = SectionOfOutcome(checks, outcome); !section.blocks.empty()) {
      page.sections.push_back(std::move(section));
    }
  }
  if (Table changes = ChangeTable(checks); !changes.rows.empty()) {
    page.sections.push_back({"changes", "Change against the baseline", {std::move(changes)}});
  }
  return page;
}

}  // namespace effarchive
