#include "analysis/findings/examiner.h"

#include <fmt/format.h>

#include <cmath>

#include "base/strings.h"
#include "result/readable.h"

namespace effarchive {
namespace {

std::string JoinRuleIds(RuleSet fired) {
  std::string ids;
  for (std::size_t i = 0; i < fired.size(); ++i) {
    if (fired[i]) ids.append(ids.empty() ? "" : ";").append(FindingRules()[i].id);
  }
  return ids;
}

}  // namespace

Examiner::Examiner(const JobSource& source, Thresholds thresholds)
    : thresholds_(std::move(thresholds)), peers_(source) {
  for (const std::string& id : thresholds_.disabled) disabled_.set(FindFindingRule(id));
  for (const FindingRule& rule : FindingRules()) {
    std::ranges::transform(rule.test.thresholds, limits_.emplace_back().begin(), [&](const Threshold& one) {
      if (one.name.empty()) return 0.0;
      return thresholds_.of_rules.at(Contains(one.name, ".") ? std::string(one.name)
                                                             : fmt::format("{}.{}", rule.id, one.name));
    });
  }
}

RuleSet Examiner::RulesThatFire(const Evidence& evidence) const {
  const std::span<const FindingRule> rules = FindingRules();
  RuleSet fired;
  for (std::size_t i = 0; i < rules.size(); ++i) fired[i] = rules[i].test.holds(evidence, limits_[i]);
  return fired & ~disabled_;
}

Enricher FindingsEnricher(const Examiner& examiner) {
  return {&Job::findings, EvidenceFields(), [&examiner] {
            return [&examiner](Job& job, TextPool& texts) {
              job.findings = texts.Intern(JoinRuleIds(examiner.RulesThatFire(examiner.Examine(job))));
            };
          }};
}

Section FindingNotes(const Job& job, const Examiner& examiner) {
  const Evidence evidence = examiner.Examine(job);
  const RuleSet fired = examiner.RulesThatFire(evidence);
  Section section{"findings", "Notes"};
  for (std::size_t i = 0; i < fired.size(); ++i) {
    if (!fired[i]) continue;
    const FindingRule& rule = FindingRules()[i];
    const double hours = rule.cost.hours(evidence);
    const std::string cost =
        std::isnan(hours) ? ""
                          : fmt::format(" ({} {})", ReadableNumber(Unit::kHours, hours), NameOfHours(rule.cost.kind));
    section.blocks.emplace_back(Paragraph{fmt::format("{}{}: {}", rule.id, cost, rule.advice(evidence))});
  }
  return section;
}

}  // namespace effarchive
