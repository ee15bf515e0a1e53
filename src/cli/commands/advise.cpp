#include "analysis/advice/advice_page.h"
#include "cli/job_reader.h"
#include "cli/options.h"

namespace effarchive {
namespace {

constexpr std::size_t kLeastRunsToAdvise = 3, kWorkloadsOnAPage = 10;

ExitStatus RunAdvise(const Arguments& arguments) {
  const Destination destination = DestinationOf(arguments);
  const std::vector<std::string> ids = IdsOf(arguments);
  const std::size_t least_runs = arguments.GetCount("min-runs").value_or(ids.empty() ? kLeastRunsToAdvise : 1);
  const std::optional<std::size_t> top = arguments.GetCount("top");
  JobReader reader(arguments, {.can_ask = true, .ids = ids});
  for (const std::string& id : ids) reader.filter.ids.emplace_back(id);
  const AdviceRequest request{reader.source, reader.filter, reader.judge(), least_runs};
  Document page;
  const bool has_jobs = destination.format.is_for_reading
                            ? MakeAdvicePage(request, top.value_or(kWorkloadsOnAPage), page)
                            : WriteAdviceTable(request, top.value_or(SIZE_MAX), *OpenTable(destination));
  if (destination.format.is_for_reading) WriteDocument(page, destination);
  reader.TellCaveats(!has_jobs);
  return kDone;
}

std::string AdviseDetails() {
  return "A workload is one user's jobs of like name in one partition. In CSV, JSON and xlsx the advice is in cpus,\n"
         "mem_bytes and time_limit_s, for the whole job, and killed_percent is the share of the last quarter of its\n"
         "runs that advice from the earlier ones would have killed. Given ids, it advises on the scripts of those "
         "jobs.\n";
}

}  // namespace

Command AdviseCommand() {
  return {.name = "advise",
          .operands = "[ID...]",
          .summary = "Give each recurring workload the #SBATCH or #PBS lines to use instead, back-tested",
          .examples = {"effarchive advise --user u014", "effarchive advise --since 2025-10 -o advice.csv"},
          .option_groups = {{"Advising",
                             {{"min-runs", "N", "give no advice from fewer runs (default: 3, or 1 with ids)"},
                              {"top", "N", "only the first N workloads (default: 10 on a page, else all)"}}},
                            FilterOptions(),
                            LiveSourceOptions(),
                            OutputOptions()},
          .run = RunAdvise,
          .details = AdviseDetails};
}

}  // namespace effarchive
