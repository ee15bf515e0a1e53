#include "analysis/ranking/report.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "analysis/ranking/report_chart.h"
#include "base/quantity.h"
#include "base/strings.h"
#include "cli/console.h"
#include "cli/help.h"
#include "cli/job_reader.h"
#include "cli/options.h"
#include "parsers/registry.h"

namespace effarchive {
namespace {

Report DrawReport(const JobReader& reader, ReportRequest request, const Destination& destination) {
  TableCollector rows;
  request.top = std::min(request.top, kMostRowsForPeople);
  Report report = WriteReport(reader, reader.filter, request, rows);
  rows.table.title.clear();
  Blocks blocks{ChartOfReport(rows.table, request.keys), rows.table};
  if (rows.table.rows.size() == kMostRowsForPeople)
    blocks.emplace_back(Note("A page holds only the first rows. A workbook, CSV and JSON have them all."));
  WriteDocument({request.title, {{"report", "", std::move(blocks)}}}, destination);
  return report;
}

ExitStatus RunReport(const Arguments& arguments) {
  const Destination destination = DestinationOf(arguments);
  const std::string by = arguments.Get("by").value_or("account");
  const JobReader reader(arguments);
  ReportRequest request{
      .title = reader.TitleFor(destination.format, fmt::format("Efficiency by {}", fmt::join(SplitList(by), " and "))),
      .keys = reader.FindKeys(by),
      .columns = arguments.Get("columns"),
      .sort = arguments.Get("sort"),
      .top = arguments.GetCount("top").value_or(SIZE_MAX),
      .is_fair = arguments.Has("fair"),
      .is_for_reading = destination.format.IsPlainText(),
      .is_for_people = destination.format.is_for_reading};
  request.compares = ComparedPeriodOf(arguments, request.keys, reader.filter.window, reader.archive.zone());
  const bool is_drawn = destination.format.IsPage() || !destination.format.open_table;
  const Report report = is_drawn ? DrawReport(reader, request, destination)
                                 : WriteReport(reader, reader.filter, request, *OpenTable(destination));
  if (request.compares) reader.WarnOfMissingDays(*request.compares);

  reader.TellCaveats(!report.has_jobs, HasKey(request.keys, GroupKey::Kind::kTime));
  if (report.is_fair) reader.WarnOfUnknownNames();
  if (!report.unknown_figures.empty()) {
    Tell("note", fmt::format("no selected job has {}: its columns or its steps (sacct -X) were not in the inputs; {}",
                             fmt::join(report.unknown_figures, ", "), ExportHint()));
  }
  if (report.rests_on_estimate) {
    Tell("note",
         "the waste rests on an estimate of the nodes; ingest `scontrol show node` or `pbsnodes -av`, or describe them "
         "in the settings");
  }
  return kDone;
}

std::string ReportDetails() {
  std::string text;
  std::set<std::string> listed;
  const auto list = [&](std::string_view title, std::span<const GroupColumn> columns) {
    Glossary glossary;
    for (const GroupColumn& column : columns) {
      if (!column.help.empty() && listed.insert(column.heading.name).second)
        glossary.emplace_back(column.heading.name, column.help);
    }
    if (!glossary.empty()) text += FormatGlossary(title, glossary) + "\n";
  };
  for (const auto& [title, names] : {kUsualColumns, kFairColumns, kWasteColumns, kArrayColumns, kNodeColumns})
    list(title, FindGroupColumns(names));
  list("Further columns", AllGroupColumns());
  return text +
         "--columns and --sort take any of these, whatever the keys.\n"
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
                         {OneOf(GroupKeyNames(),
                                {"by", "KEY[,KEY]",
                                 "{}; level1 and so on of the tree of accounts; or an attribute (default: account)"}),
                          {"sort", "COLUMN", "largest first, or COLUMN:asc (default: idle_core_hours)"},
                          {"top", "N", "only the first N rows"},
                          {"columns", "A,B,...", "only these columns"},
                          {"fair", "", "rank by wasted hours, and add losses, waits, cost and capacity"},
                          CompareOption(),
                          StageOption()}},
                        FilterOptions(),
                        SourceOptions(),
                        OutputOptions({"svg"})},
      .run = RunReport,
      .details = ReportDetails};
}

}  // namespace effarchive
