#include <fmt/format.h>

#include "analysis/findings/ranking.h"
#include "base/quantity.h"
#include "base/strings.h"
#include "cli/console.h"
#include "cli/help.h"
#include "cli/job_reader.h"
#include "cli/options.h"

namespace effarchive {
namespace {

constexpr std::size_t kFindingsOnATerminal = 15;

RuleSet WantedRules(const Arguments& arguments) {
  const std::string ids = arguments.Get("rule").value_or("");
  RuleSet wanted;
  for (const std::string_view id : SplitList(ids)) wanted.set(FindFindingRule(id));
  return wanted.any() ? wanted : ~RuleSet();
}

ExitStatus RunFindings(const Arguments& arguments) {
  const Destination destination = DestinationOf(arguments);
  const bool is_for_terminal = destination.format.is_for_terminal;
  const GroupKeys keys = FindGroupKeys(arguments.Get("by").value_or("user,workload"));
  const std::size_t top = arguments.GetCount("top").value_or(is_for_terminal ? kFindingsOnATerminal : SIZE_MAX);
  const JobReader reader(arguments);
  TableCollector for_page;
  const auto sink = is_for_terminal ? nullptr : OpenTable(destination);
  const auto [found, has_jobs] =
      RankFindings(reader.source, reader.filter, reader.examiner, keys, WantedRules(arguments), top,
                   reader.TitleWithWindow("Findings by cost"), sink ? *sink : for_page);
  if (is_for_terminal) WriteDocument(FindingsPage(std::move(for_page.table)), destination);

  reader.TellCaveats(!has_jobs);
  if (has_jobs && found == 0) Tell("note", "no rule fires; a rule is silent where its evidence was not measured");
  if (found > top && !arguments.Has("top")) {
    Tell("note", fmt::format("{} more; --top N or --format csv shows them",
                             FormatCount(static_cast<std::int64_t>(found - top))));
  }
  return kDone;
}

std::string FindingsDetails() {
  Glossary rules;
  for (const FindingRule& rule : FindingRules()) rules.emplace_back(rule.id, rule.summary);
  return FormatGlossary("Rules", rules) +
         "\nA job's idle cores count for the first of the rules that explain them. Other costs may overlap.\n";
}

}  // namespace

Command FindingsCommand() {
  return {.name = "findings",
          .summary = "Say what is wrong with each workload and what to change, the costliest first",
          .examples = {"effarchive findings --month 2025-11", "effarchive findings --by all",
                       "effarchive findings --rule gpu_idle,serial --by account -o findings.csv"},
          .option_groups = {{"Ranking",
                             {{"by", "KEY[,KEY]", "the keys of a report (default: user,workload)"},
                              {"rule", "IDS", "only these rules, separated by commas"},
                              {"top", "N", "only the first N rows (default: 15 in a table, else all)"}}},
                            FilterOptions(),
                            OutputOptions()},
          .run = RunFindings,
          .details = FindingsDetails};
}

}  // namespace effarchive
