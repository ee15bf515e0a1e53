#include "analysis/gate/baseline.h"

#include <fmt/format.h>

#include "analysis/gate/baseline_file.h"
#include "base/error.h"
#include "base/quantity.h"
#include "base/strings.h"
#include "cli/console.h"
#include "cli/run_options.h"
#include "reports/output.h"

namespace effarchive {
namespace {

constexpr std::size_t kRunsToSeeSpread = 3;

Baseline StartingBaseline(const Arguments& arguments, const std::string& file) {
  if (arguments.Has("add")) {
    if (arguments.Has("stage") || arguments.Has("metrics"))
      throw Error("--add keeps the stages and metrics of the file");
    return ReadBaselineFile(file, ReadFor::kRewriting);
  }
  Baseline baseline{.stage_pattern = arguments.Get("stage").value_or("")};
  if (const auto names = arguments.Get("metrics")) {
    baseline.metrics.reset();
    for (const std::string_view name : SplitList(*names)) baseline.metrics.set(FindGateMetric(name));
    if (baseline.metrics.none()) throw Error("--metrics names nothing");
  }
  return baseline;
}

ExitStatus RunBaseline(const Arguments& arguments) {
  const std::string file = arguments.Get("output").value_or("-");
  const SettingsFile settings = SettingsOf(arguments);
  Baseline baseline = StartingBaseline(arguments, file);
  std::vector<std::optional<std::string>> inputs(arguments.operands().begin(), arguments.operands().end());
  if (inputs.empty()) inputs.emplace_back();
  for (const auto& input : inputs) baseline.Add(RunOf(arguments, settings, input, {baseline.stage_pattern}));
  WriteFile(file == "-" ? "" : file, FormatBaseline(baseline));

  Tell(fmt::format("Recorded {} over {}.", Plural(std::ssize(baseline.stages), "stage"),
                   Plural(static_cast<std::int64_t>(baseline.runs), "run")));
  if (baseline.runs < kRunsToSeeSpread) {
    Tell("note", "so few runs say little about the noise; five are better, and --add adds more");
  }
  return kDone;
}

std::string BaselineDetails() {
  return "A RUN is a file or folder that `ingest` can read, with the jobs of one run. It needs no archive.\n"
         "Without one, the filters choose one run from the archive.\n";
}

}  // namespace

Command BaselineCommand() {
  return {
      .name = "baseline",
      .operands = "[RUN...]",
      .summary = "Record what each stage of a pipeline uses, for `check` to hold later runs to",
      .examples = {"effarchive baseline sample-data/pipeline/baseline-*.txt -o footprint.json"},
      .option_groups = WithRunOptions(
          {"Recording",
           {{"output", "FILE", "the baseline, in JSON (default: standard output)", 'o'},
            {"add", "", "add the runs to those that the file holds"},
            {"metrics", "A,B,...", "only these of cpu_s, mem_peak_bytes, elapsed_s, core_hours, gpu_hours and jobs"}}}),
      .run = RunBaseline,
      .details = BaselineDetails};
}

}  // namespace effarchive
