#include "base/strings.h"
#include "cli/help.h"
#include "cli/job_reader.h"
#include "cli/options.h"
#include "query/nodes/nested_listing.h"
#include "query/scan/listing.h"
#include "reports/text/lines.h"

namespace effarchive {
namespace {

constexpr std::string_view kDefaultJobColumns = "job_id,state,elapsed_s,time_eff,cpu_eff,mem_eff";

Nesting NestingFor(const OutputFormat& format) { return format.is_for_terminal ? Nesting::kIndented : Nesting::kKeyed; }

ExitStatus RunJobs(const Arguments& arguments) {
  const std::string format = arguments.Get("format").value_or("");
  const std::string_view lone_column = format == "jobid" ? "job_id" : format == "path" ? "output" : "";
  const bool is_nested = arguments.Has("gpu") && lone_column.empty();
  const std::string usual_columns = std::string(kDefaultJobColumns) + (is_nested ? ",gpu_eff,gpu_mem_eff" : "");
  std::string columns = arguments.Get("columns").value_or(usual_columns);
  if (columns.starts_with('+')) columns.replace(0, 1, usual_columns + ",");

  Listing listing{.columns = FindJobColumns(lone_column.empty() ? columns : lone_column),
                  .top = arguments.GetCount("top").value_or(SIZE_MAX)};
  if (const auto order = arguments.Get("sort")) listing.order.emplace(*order);
  JobReader reader(arguments);
  for (const std::string& operand : arguments.operands()) {
    for (const std::string_view id :
         Contains(operand, "[") ? std::vector<std::string_view>{operand} : SplitList(operand)) {
      reader.filter.ids.emplace_back(id);
    }
  }
  const auto sink = lone_column.empty() ? OpenTable(DestinationOf(arguments))
                                        : OpenLines(DestinationOf(arguments, kTerminalFormat).file);
  const bool has_jobs = is_nested ? ListJobsWithNodes(reader.source, reader.nodes, reader.filter, listing,
                                                      NestingFor(DestinationOf(arguments).format), *sink)
                                  : ListJobs(reader.source, reader.filter, listing, *sink);
  reader.TellCaveats(!has_jobs);
  return kDone;
}

std::string JobsDetails() {
  Glossary columns;
  for (const JobColumn& column : JobColumns()) columns.emplace_back(column.heading.name, column.help);
  return "An array's id lists its tasks. --format jobid prints ids alone, and --format path log files alone.\n\n" +
         FormatGlossary("Columns", columns);
}

}  // namespace

Command JobsCommand() {
  return {
      .name = "jobs",
      .operands = "[ID...]",
      .summary = "List jobs with their efficiencies",
      .examples = {"effarchive jobs --since 2025-11-28 --state TO,F",
                   "effarchive jobs --where 'cpu_eff<25' --columns +user,core_hours --sort idle_core_hours --top 20",
                   "effarchive jobs --columns all -o jobs.csv"},
      .option_groups = {{"Listing",
                         {{"columns", "A,B,...", "these columns; +A,B adds to the usual ones; all gives every one"},
                          {"sort", "COLUMN", "largest first, or COLUMN:asc (default: by id)"},
                          {"top", "N", "only the first N jobs"},
                          {"gpu", "", "under each job, its measured nodes and their GPUs", 'g'}}},
                        FilterOptions(),
                        OutputOptions()},
      .run = RunJobs,
      .details = JobsDetails};
}

}  // namespace effarchive
