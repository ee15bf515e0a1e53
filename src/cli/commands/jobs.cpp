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
// People need to know which job is which.
constexpr std::string_view kJobColumnsForPeople = "job_id,name,user,start,state,elapsed_s,time_eff,cpu_eff,mem_eff";

constexpr std::string_view kStatementColumns =
    "job_id,account,user,name,partition,start,end,cpus,gpus,core_hours,window_core_hours,window_gpu_hours,window_"
    "service_units,window_cost";

// The usual ones, and those of `+A,B` that are not among them.
std::string ColumnsOf(const Arguments& arguments, bool is_for_people, bool is_nested) {
  std::string usual = std::string(arguments.Has("statement") ? kStatementColumns
                                  : is_for_people            ? kJobColumnsForPeople
                                                             : kDefaultJobColumns) +
                      (is_nested ? ",gpu_eff,gpu_mem_eff" : "");
  std::string columns = arguments.Get("columns").value_or("+");
  if (!columns.starts_with('+')) return columns;
  const std::vector<const JobColumn*> shown = FindJobColumns(usual);
  for (const std::string_view name : SplitList(std::string_view(columns).substr(1))) {
    if (!is_for_people || name == "all" || std::ranges::count(shown, &FindJobColumn(name)) == 0)
      usual.append(",").append(name);
  }
  return usual;
}

Nesting NestingFor(const OutputFormat& format) { return format.is_for_terminal ? Nesting::kIndented : Nesting::kKeyed; }

ExitStatus RunJobs(const Arguments& arguments) {
  const std::string format = arguments.Get("format").value_or("");
  const std::string_view lone_column = format == "jobid" ? "job_id" : format == "path" ? "output" : "";
  const bool is_nested = arguments.Has("gpu") && lone_column.empty();
  const std::string columns =
      ColumnsOf(arguments, lone_column.empty() && DestinationOf(arguments).format.is_for_reading, is_nested);

  Listing listing{.columns = FindJobColumns(lone_column.empty() ? columns : lone_column),
                  .top = arguments.GetCount("top").value_or(SIZE_MAX)};
  if (const auto order = arguments.Get("sort")) listing.order.emplace(*order);
  const std::vector<std::string> ids = IdsOf(arguments);
  JobReader reader(arguments, {.can_ask = true, .ids = ids});
  for (const std::string& id : ids) reader.filter.ids.emplace_back(id);
  if (arguments.Has("statement")) listing.title = reader.TitleFor(DestinationOf(arguments).format, "Statement");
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
  return {.name = "jobs",
          .operands = "[ID...]",
          .summary = "List jobs with their efficiencies",
          .examples = {"effarchive jobs --since 2025-11-28 --state TO,F",
                       "effarchive jobs --where 'cpu_eff<25' --columns +core_hours --sort idle_core_hours --top 20",
                       "effarchive jobs --read sample-data/logs", "effarchive jobs --columns all -o jobs.csv"},
          .option_groups = {{"Listing",
                             {{"columns", "A,B,...", "these columns; +A,B adds to the usual ones; all gives every one"},
                              {"sort", "COLUMN", "largest first, or COLUMN:asc (default: by id)"},
                              {"top", "N", "only the first N jobs"},
                              {"statement", "",
                               "each job's hours, service units and cost within the period, and their total"},
                              {"gpu", "", "under each job, its measured nodes and their GPUs", 'g'}}},
                            FilterOptions(),
                            LiveSourceOptions(),
                            OutputOptions({"jobid", "path"})},
          .run = RunJobs,
          .details = JobsDetails};
}

}  // namespace effarchive
