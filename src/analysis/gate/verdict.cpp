#include "analysis/gate/verdict.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "analysis/gate/limits.h"
#include "model/quantity.h"

namespace effarchive {
namespace {

struct OutcomeWords {
  std::string_view name, section_title;
};
constexpr auto kOutcomeWords = std::to_array<OutcomeWords>({{"passed", "Passed"},
                                                            {"improved", "Improvements"},
                                                            {"new", "New stages"},
                                                            {"cannot_tell", "Cannot be judged"},
                                                            {"regressed", "Regressions"}});

Real ChangePercent(const Verdict& verdict) {
  if (!verdict.value || !verdict.baseline || *verdict.baseline <= 0) return std::nullopt;
  return 100 * (*verdict.value / *verdict.baseline - 1);
}

std::string Headline(std::span<const Verdict> verdicts) {
  const Outcome worst = WorstOutcome(verdicts);
  const std::int64_t count = std::ranges::count(verdicts, worst, &Verdict::outcome);
  if (worst == Outcome::kRegressed) return "Failed: " + Plural(count, "regression");
  return worst == Outcome::kCannotTell ? "Cannot tell: this run cannot be judged" : "Passed: no regression";
}

Section SectionOfOutcome(std::span<const Verdict> verdicts, Outcome outcome) {
  const OutcomeWords& words = kOutcomeWords[static_cast<std::size_t>(outcome)];
  Section section{std::string(words.name), std::string(words.section_title)};
  Facts lines;
  for (const Verdict& verdict : verdicts) {
    if (verdict.outcome == outcome) lines.facts.push_back({{verdict.stage}, verdict.subject, verdict.detail});
  }
  if (!lines.facts.empty()) section.blocks.emplace_back(std::move(lines));
  return section;
}

// A row for each stage that was compared, and a column for each metric that any of them has.
Table ChangeTable(std::span<const Verdict> verdicts) {
  Table table{.headings = {{"stage", "Stage"}}};
  for (const GateMetric& metric : kGateMetrics) {
    const auto has_change = [&](const Verdict& one) { return one.subject == metric.name && ChangePercent(one); };
    if (std::ranges::none_of(verdicts, has_change)) continue;
    table.headings.push_back({.name = std::string(metric.name), .unit = Unit::kPercent, .is_change = true});
  }
  for (const Verdict& verdict : verdicts) {
    const auto heading = std::ranges::find(table.headings, verdict.subject, &Heading::name);
    if (heading == table.headings.end() || !ChangePercent(verdict)) continue;
    if (table.rows.empty() || TextOf(table.rows.back().front()) != verdict.stage) {
      table.rows.emplace_back(table.headings.size()).front() = verdict.stage;
    }
    table.rows.back()[heading - table.headings.begin()] = ToCell(ChangePercent(verdict));
  }
  if (!table.rows.empty() && TextOf(table.rows.back().front()) == kWholeRun) {
    table.total = table.rows.back();
    table.rows.pop_back();
  }
  return table;
}

}  // namespace

std::string_view OutcomeName(Outcome outcome) { return kOutcomeWords[static_cast<std::size_t>(outcome)].name; }

Outcome WorstOutcome(std::span<const Verdict> verdicts) {
  return verdicts.empty() ? Outcome::kCannotTell : std::ranges::max(verdicts, {}, &Verdict::outcome).outcome;
}

Table VerdictTable(std::span<const Verdict> verdicts) {
  Table table{.title = Headline(verdicts),
              .headings = {{"stage", "Stage"},
                           {"metric", "Metric"},
                           {"outcome", "Outcome"},
                           {"baseline", "Baseline", Unit::kNumber},
                           {"value", "Value", Unit::kNumber},
                           {"limit", "Limit", Unit::kNumber},
                           {.name = "change", .title = "Change", .unit = Unit::kPercent, .is_change = true},
                           {"worst_job", "Worst job"},
                           {"detail", "Detail"}}};
  for (const Verdict& verdict : verdicts) {
    table.rows.push_back({verdict.stage, verdict.subject, ToCell(OutcomeName(verdict.outcome)),
                          ToCell(verdict.baseline), ToCell(verdict.value), ToCell(verdict.limit),
                          ToCell(ChangePercent(verdict)), ToCell(verdict.worst_job), verdict.detail});
  }
  return table;
}

Document VerdictPage(std::span<const Verdict> verdicts, std::string subtitle) {
  Document page{.title = Headline(verdicts), .subtitle = std::move(subtitle)};
  for (const Outcome outcome : {Outcome::kRegressed, Outcome::kCannotTell, Outcome::kNew, Outcome::kImproved}) {
    if (Section section = SectionOfOutcome(verdicts, outcome); !section.blocks.empty()) {
      page.sections.push_back(std::move(section));
    }
  }
  if (Table changes = ChangeTable(verdicts); !changes.rows.empty()) {
    page.sections.push_back({"changes", "Change against the baseline", {std::move(changes)}});
  }
  return page;
}

}  // namespace effarchive
