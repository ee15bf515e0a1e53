#include <fmt/format.h>

#include "analysis/pages/explain.h"
#include "analysis/pages/job_page.h"
#include "analysis/pages/node_sections.h"
#include "analysis/pages/verdict_sections.h"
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

Document PageOfJob(const JobDetail& detail, const JobReader& reader, const OutputFormat& format, bool explains) {
  const Number most_rows = MostRowsFor(format);
  Document page = JobPage(detail, reader.archive.zone(), most_rows);
  const std::vector<Section> verdict = VerdictSections(detail.job, reader, format.IsForPrograms());
  AddNodeSections(detail.job, reader.nodes, PlotsFor(format), reader.archive.zone(), page);
  // Programs find the job first, as they always have.
  page.sections.insert(format.IsForPrograms() ? page.sections.end() : page.sections.begin(), verdict.begin(),
                       verdict.end());
  if (explains) {
    page.sections.push_back(Explain(detail, reader.archive, most_rows));
    page.sections.push_back(ExplainWaste(detail.job, reader.judge()));
  }
  return page;
}

// Nothing unless the id is that of an array with several tasks.
std::optional<Filter> TasksOfArray(const JobReader& reader, const IdPattern& id) {
  if (!id.is_bare()) return std::nullopt;
  Filter tasks = reader.filter;
  tasks.ids.push_back(id);
  tasks.Require(&Job::id, [id](const Job& job) { return job.id.IsArray() && job.id.number == id.number(); });
  std::atomic<std::size_t> count = 0;
  reader.source.Scan(tasks, {}, [&] { return [&](std::span<const Job* const> jobs) { count += jobs.size(); }; });
  return count > 1 ? std::optional(std::move(tasks)) : std::nullopt;
}

ExitStatus RunJob(const Arguments& arguments) {
  const Destination destination = DestinationOf(arguments);
  const std::string& id = arguments.operands().front();
  JobReader reader(arguments, {.can_ask = true, .ids = {id}});
  const std::optional<Filter> tasks = TasksOfArray(reader, IdPattern(id));
  const JobDetail detail = reader.FindJob(id, /*takes_any=*/tasks.has_value());
  const bool is_array = tasks && detail.job.id.IsArray();
  // Programs, and those who ask for an explanation, also get the task that has the array's id as its own.
  const bool shows_job = !is_array || destination.format.IsForPrograms() || arguments.Has("explain");
  Document page = shows_job ? PageOfJob(detail, reader, destination.format, arguments.Has("explain")) : Document();
  if (is_array) {
    page.title = "Array " + id;
    const std::vector<Section> sections = ArraySections(reader, *tasks);
    page.sections.insert(destination.format.IsForPrograms() ? page.sections.end() : page.sections.begin(),
                         sections.begin(), sections.end());
  }
  WriteDocument(page, destination);
  if (is_array) {
    Tell("note", fmt::format("`effarchive jobs {}` lists its tasks, and `effarchive job {}` shows one", id,
                             detail.job.id.ToString()));
  } else if (detail.others > 0) {
    Tell("note", fmt::format("{0} also names {1}: `effarchive jobs {0}` lists them, and filters choose among them", id,
                             Plural(detail.others, "other job")));
  }
  return kDone;
}

}  // namespace

Command JobCommand() {
  return {
      .name = "job",
      .operands = "ID",
      .summary = "Judge one job or array: what to change, and its efficiencies, steps and nodes",
      .examples = {"effarchive job 481200_3", "effarchive job 481200_3 --explain",
                   "effarchive job 481200_3 -o job.html"},
      .option_groups = {{"Showing",
                         {{"explain", "", "also say where each figure came from, and how the waste was worked out"}}},
                        FilterOptions(),
                        LiveSourceOptions(),
                        OutputOptions()},
      .run = RunJob};
}

}  // namespace effarchive
