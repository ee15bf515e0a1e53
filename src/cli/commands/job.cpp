#include <fmt/format.h>

#include "analysis/pages/explain.h"
#include "analysis/pages/job_page.h"
#include "analysis/pages/node_sections.h"
#include "base/quantity.h"
#include "cli/console.h"
#include "cli/job_reader.h"
#include "cli/options.h"

namespace effarchive {
namespace {

// A terminal has room for a few sparklines, and CSV and Markdown would give pages of numbers.
Plots PlotsFor(const OutputFormat& format) {
  if (format.is_for_terminal) return Plots::kMain;
  return format.has_pictures || format.has_nesting ? Plots::kEveryMetric : Plots::kNone;
}

// Of a job's runs, and of its steps.
Number MostRowsFor(const OutputFormat& format) {
  if (format.IsForPrograms()) return {};
  return format.IsPlainText() ? 100 : 2000;
}

ExitStatus RunJob(const Arguments& arguments) {
  const Destination destination = DestinationOf(arguments);
  JobReader reader(arguments);
  const std::string& id = arguments.operands().front();
  // One job must not take longer to show as the archive grows.
  Filter by_id;
  by_id.ids.emplace_back(id);
  reader.context.NarrowToNeighbourhood(by_id);
  const JobDetail detail = FindJobDetail(reader.source, reader.filter, id);
  const Number most_rows = MostRowsFor(destination.format);
  Document page = JobPage(detail, reader.archive.zone(), most_rows);
  AddNodeSections(detail.job, reader.nodes, PlotsFor(destination.format), reader.archive.zone(), page);
  if (Section notes = FindingNotes(detail.job, reader.examiner); !notes.blocks.empty()) {
    page.sections.push_back(std::move(notes));
  }
  if (arguments.Has("explain")) page.sections.push_back(Explain(detail, reader.archive, most_rows));
  WriteDocument(page, destination);
  if (detail.others > 0) {
    Tell("note", fmt::format("{0} also names {1}: `effarchive jobs {0}` lists them, and filters choose among them", id,
                             Plural(detail.others, "other job")));
  }
  return kDone;
}

}  // namespace

Command JobCommand() {
  return {.name = "job",
          .operands = "ID",
          .summary = "Show one job: its efficiencies, steps and nodes",
          .examples = {"effarchive job 481200_3", "effarchive job 481200_3 --explain",
                       "effarchive job 481200_3 -o job.html"},
          .option_groups = {{"Showing", {{"explain", "", "also say which rule, field and input gave each figure"}}},
                            FilterOptions(),
                            OutputOptions()},
          .run = RunJob};
}

}  // namespace effarchive
