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

// What has no cause has no cure either, and would crowd a short list.
RuleSet WantedRules(const Arguments& arguments, bool is_short_list) {
  const RuleSet wanted = FindFindingRules(arguments.Get("rule").value_or(""));
  return wanted.any() ? wanted : ~RuleSet().set(kOtherRule, is_short_list);
}

ExitStatus RunFindings(const Arguments& arguments) {
  const Destination destination = DestinationOf(arguments);
  const bool is_for_terminal = destination.format.is_for_terminal;
  const std::string by = arguments.Get("by").value_or("user,workload");
  const std::size_t top = arguments.GetCount("top").value_or(is_for_terminal ? kFindingsOnATerminal : SIZE_MAX);
  const JobReader reader(arguments);
  const GroupKeys keys = reader.FindKeys(by);
  const FindingsRequest request{reader.source,
                                reader.filter,
                                reader.judge(),
                                keys,
                                WantedRules(arguments, is_for_terminal && by != "all"),
                                ComparedPeriodOf(arguments, keys, reader.filter.window, reader.archive.zone()),
                                top,
                                /*tops_groups=*/arguments.Has("top") && keys.size() == 1 && by != "all"};
  const std::string title = reader.TitleFor(destination.format, "Findings by waste");
  Document page;
  const auto [found, shown, has_jobs] =
      is_for_terminal ? MakeFindingsPage(request, title, page) : RankFindings(request, title, *OpenTable(destination));
  if (is_for_terminal) WriteDocument(page, destination);

  if (request.compares) reader.WarnOfMissingDays(*request.compares);
  reader.TellCaveats(!has_jobs);
  if (has_jobs && found == 0) Tell("note", "no rule fires; a rule is silent where its evidence was not measured");
  if (found > shown && !arguments.Has("top")) {
    Tell("note", fmt::format("{} more; --top N or --format csv shows them",
                             FormatCount(static_cast<std::int64_t>(found - shown))));
  }
  return kDone;
}

std::string FindingsDetails() {
  Glossary rules;
  for (const FindingRule& rule : FindingRules()) rules.emplace_back(rule.id, rule.summary);
  return FormatGlossary("Rules", rules) +
         "\nA group's cost_hours add up to its wasted_hours. Losses, risks and hints are no waste, and cost nothing.\n";
}

}  // namespace

Command FindingsCommand() {
  return {
      .name = "findings",
      .summary = "Say what is wrong with each workload and what to change, the costliest first",
      .examples = {"effarchive findings --month 2025-11", "effarchive findings --by all",
                   "effarchive findings --rule gpu_idle,serial --by account -o findings.csv"},
      .option_groups =
          {{"Ranking",
            {{"by", "KEY[,KEY]", "the keys of a report (default: user,workload)"},
             {"rule", "IDS", "only these rules, separated by commas"},
             {"top", "N",
              "only the first N rows, or with one key the N costliest groups (default: 15 rows in a table, else all)"},
             CompareOption()}},
           FilterOptions(),
           SourceOptions(),
           OutputOptions()},
      .run = RunFindings,
      .details = FindingsDetails};
}

}  // namespace effarchive
