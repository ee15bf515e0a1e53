#include <fmt/format.h>
#include <filesystem>
#include "analysis/advice/advice_page.h"
#include "analysis/advice/pipeline_config.h"
#include "base/quantity.h"
#include "base/strings.h"
#include "base/unicode.h"
#include "cli/console.h"
#include "cli/job_reader.h"
#include "cli/options.h"
#include "reports/output.h"

namespace effarchive {
namespace {

constexpr std::size_t kWorkloadsOnAPage = 10;

void WritePipelineConfig(const AdviceRequest& request, std::string_view format, const std::string& file) {
  const PipelineConfig config = AdviseOnPipeline(request, format);
  if (!config.left_out.empty())
    Warn(fmt::format("left out what is no process or rule, or was not measured: {}",
                     Shorten(ListInWords(config.left_out), 200)));
  if (config.stages == 0)
    throw Error("there is no stage to advise on",
                "give a trace, a folder of benchmarks, or a dump of the pipeline's jobs");
  WriteFile(file == "-" ? "" : file, config.text);
}

ExitStatus RunAdvise(const Arguments& arguments) {
  const std::string format = Lowercase(arguments.Get("format").value_or(""));
  const bool is_for_pipeline = std::ranges::count(kPipelineFormats, format) > 0;
  const Destination destination = is_for_pipeline ? Destination() : DestinationOf(arguments);
  JobWish wish{.can_ask = true};
  for (const std::string& operand : IdsOf(arguments)) {
    const bool is_run = operand == "-" || (!ParseInteger(operand) && std::filesystem::exists(operand));
    (is_run ? wish.inputs : wish.ids).push_back(operand);
  }
  const bool takes_one_run = is_for_pipeline || !arguments.operands().empty();
  const std::size_t least_runs = arguments.GetCount("min-runs").value_or(takes_one_run ? 1 : kLeastRunsToAdvise);
  const std::optional<std::size_t> top = arguments.GetCount("top");
  JobReader reader(arguments, wish);
  for (const std::string& id : wish.ids) reader.filter.ids.emplace_back(id);
  const AdviceRequest request{
      reader.source, reader.filter, reader.judge(), least_runs, reader.FindKeys("stage"), arguments.Has("stage")};
  if (is_for_pipeline) {
    WritePipelineConfig(request, format, arguments.Get("output").value_or("-"));
    return kDone;
  }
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
         "jobs.\n"
         "A RUN is a file or folder, as for --read. --format nextflow and --format snakemake write a file that the\n"
         "workflow manager loads.\n";
}

}  // namespace

Command AdviseCommand() {
  return {.name = "advise",
          .operands = "[ID|RUN...]",
          .summary = "Give each recurring workload the lines to put in its job script, back-tested",
          .examples = {"effarchive advise --user u014", "effarchive advise --since 2025-10 -o advice.csv",
                       "effarchive advise sample-data/nextflow/trace.txt --format nextflow"},
          .option_groups = {{"Advising",
                             {{"min-runs", "N",
                               "give no advice from fewer runs (default: 3, or 1 with operands or for a pipeline)"},
                              {"top", "N", "only the first N workloads (default: 10 on a page, else all)"},
                              StageOption()}},
                            FilterOptions(),
                            LiveSourceOptions(),
                            OutputOptions({kPipelineFormats.begin(), kPipelineFormats.end()})},
          .run = RunAdvise,
          .details = AdviseDetails};
}

}  // namespace effarchive
