#include "analysis/ranking/report.h"

#include <fmt/format.h>

#include "analysis/ranking/fair_report.h"
#include "base/strings.h"
#include "cli/commands.h"
#include "cli/console.h"
#include "cli/fair_options.h"
#include "cli/help.h"
#include "cli/job_reader.h"
#include "cli/options.h"
#include "parsers/registry.h"
#include "query/scan/sorting.h"

namespace effarchive {
namespace {

// The figures that no selected job has, which is the sign of a dump that lacks their columns.
std::string DescribeUnknownFigures(const Table& table, std::span<const GroupKey* const> keys) {
  std::vector<std::string_view> wanted{"core_hours", "cpu_eff", "mem_eff"}, unknown;
  for (const GroupKey* key : keys) wanted.emplace_back(key->heading.name);
  for (const std::string_view name : wanted) {
    const std::size_t column = FindHeading(table.headings, name);
    if (std::ranges::none_of(table.rows, [&](const Row& row) { return IsKnown(row[column]); })) unknown.push_back(name);
  }
  if (table.rows.empty() || unknown.empty()) return {};
  return fmt::format("no selected job has {}: its columns or its steps (sacct -X) were not in the inputs; {}",
                     fmt::join(unknown, ", "), ExportHint());
}

ExitStatus RunReport(const Arguments& arguments) {
  const Destination destination = DestinationOf(arguments);
  const std::string by = arguments.Get("by").value_or("account");
  const std::vector<const GroupKey*> keys = FindGroupKeys(by);
  const JobReader reader(arguments);
  const bool is_fair = WantsFairColumns(arguments);
  const auto rank = [&](const Filter& filter) {
    return is_fair ? FairReport(reader.source, reader.site(), filter, keys) : Report(reader.source, filter, keys);
  };
  Table table = rank(reader.filter);
  const std::string unknown_figures = DescribeUnknownFigures(table, keys);
  if (arguments.GetChoice("compare")) CompareWithPrevious(reader, keys, rank, table);
  const std::string estimates = is_fair ? DescribeEstimates(table) : "";

  if (const auto order = arguments.Get("sort")) SortTable(table, SortOrder(*order));
  table.rows.resize(std::min(table.rows.size(), arguments.GetCount("top").value_or(SIZE_MAX)));
  if (const auto columns = arguments.Get("columns")) SelectColumns(table, SplitList(*columns));
  if (is_fair) ArrangeFairColumns(arguments, destination.format, keys.size(), table);
  table.title = reader.TitleWithWindow(fmt::format("Efficiency by {}", fmt::join(SplitList(by), " and ")));
  OpenTable(destination)->Write(table);

  reader.TellCaveats(table.rows.empty(), std::ranges::count(keys, GroupKey::Kind::kMonth, &GroupKey::kind) > 0);
  if (is_fair) reader.WarnOfUnknownPartitions();
  if (!unknown_figures.empty()) Tell("note", unknown_figures);
  if (!estimates.empty()) Tell("note", estimates);
  return kDone;
}

std::string ReportDetails() {
  Glossary columns;
  for (const ReportColumn& column : ReportColumns()) columns.emplace_back(column.heading.name, column.help);
  return FormatGlossary("Columns", columns) + "\n" + FairColumnsHelp() +
         "\nA report by array adds tasks, failed_tasks, and the min, median, p95 and max of run time and peak memory.\n"
         "One by node adds held_cpus and, from Ganglia, busy_cpus, avg_node_load, node_gpu_use and node_coverage.\n"
         "A window takes the share of each run that falls in it, so twelve months add up to the year.\n";
}

}  // namespace

Command ReportCommand() {
  return {
      .name = "report",
      .summary = "Rank accounts, users or other groups by the core-hours that they left idle",
      .examples = {"effarchive report --by account", "effarchive report --by user --month 2025-11 --top 10",
                   "effarchive report --fair --month 2025-11 --compare previous",
                   "effarchive report --by partition,month --sort month -o partitions.csv"},
      .option_groups = {{"Ranking",
                         {OneOf(GroupKeyNames(), {"by", "KEY[,KEY]", "{} (default: account)"}),
                          {"sort", "COLUMN", "largest first, or COLUMN:asc (default: idle_core_hours)"},
                          {"top", "N", "only the first N rows"},
                          {"columns", "A,B,...", "only these columns"},
                          {"fair", "", "rank by reclaimable core-hours, and add losses, waits, cost and capacity"},
                          OneOf({"previous"}, {"compare", "previous", "add the change against the period before"})}},
                        FilterOptions(),
                        OutputOptions()},
      .run = RunReport,
      .details = ReportDetails};
}

}  // namespace effarchive
