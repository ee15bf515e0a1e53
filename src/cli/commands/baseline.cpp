#include <fmt/format.h>

#include "analysis/gate/admission.h"
#include "analysis/gate/baseline_file.h"
#include "analysis/gate/comparison.h"
#include "base/quantity.h"
#include "base/strings.h"
#include "base/unicode.h"
#include "cli/console.h"
#include "cli/options.h"
#include "cli/run_options.h"
#include "reports/output.h"

namespace effarchive {
namespace {

constexpr std::size_t kRunsToSeeSpread = 3;

bool ChangesFile(const Arguments& arguments) {
  return arguments.Has("add") || arguments.Has("accept") || arguments.Has("drop");
}

Baseline StartingBaseline(const Arguments& arguments, const std::string& file) {
  if (ChangesFile(arguments)) {
    if (arguments.Has("stage") || arguments.Has("metrics"))
      throw Error("--add keeps the stages and metrics of the file");
    return ReadBaselineFile(file, ReadFor::kRewriting);
  }
  Baseline baseline{.naming = {arguments.Get("stage").value_or("")}};
  if (const auto names = arguments.Get("metrics")) {
    baseline.metrics.reset();
    for (const std::string_view name : SplitList(*names)) baseline.metrics.set(FindGateMetric(name));
    if (baseline.metrics.none()) throw Error("--metrics names nothing");
  }
  return baseline;
}

// The runs of a new baseline show its noise, so they are not held to each other.
void AddRuns(const Arguments& arguments, Baseline& baseline) {
  const SettingsFile settings = SettingsOf(arguments);
  const std::vector<std::string> accepted = arguments.All("accept"), labels = arguments.All("label");
  std::vector<std::optional<std::string>> inputs(arguments.operands().begin(), arguments.operands().end());
  if (inputs.empty() && (arguments.Has("add") || !arguments.Has("drop"))) inputs.emplace_back();
  if (labels.size() > 1 && labels.size() != inputs.size()) throw Error("give one --label, or one for each run");
  for (std::size_t i = 0; i < inputs.size(); ++i) {
    const PipelineRun run = RunOf(arguments, settings, inputs[i], {baseline.naming});
    BaselineRun about{labels.empty() ? "" : labels[i % labels.size()], run.date};
    if (baseline.Has(run) && accepted.empty()) {
      Warn(fmt::format("{} is in the baseline already, so it was not added again", run.name));
    } else if (ChangesFile(arguments)) {
      AdmitRun(run, std::move(about), FloorsOf(arguments, settings), accepted, baseline);
    } else {
      baseline.Add(run, std::move(about));
    }
  }
}

void WarnOfUnmeasured(const Baseline& baseline) {
  const std::size_t memory = FindGateMetric("mem_peak_bytes");
  std::vector<std::string> blind;
  for (const auto& [name, stage] : baseline.stages) {
    if (baseline.metrics[memory] && stage[memory].first.empty()) blind.push_back(name);
  }
  if (!blind.empty())
    Warn(fmt::format("memory was not measured in {}, so no rise in it can be caught there", ListInWords(blind)));
}

ExitStatus RunBaseline(const Arguments& arguments) {
  const std::string file = arguments.Get("output").value_or("-");
  Baseline baseline = StartingBaseline(arguments, file);
  if (const auto label = arguments.Get("drop")) baseline.Drop(*label);
  AddRuns(arguments, baseline);
  baseline.KeepLast(arguments.GetCount("keep").value_or(SIZE_MAX));
  WriteFile(file == "-" ? "" : file, FormatBaseline(baseline));
  Tell(fmt::format("Recorded {} over {}.", Plural(std::ssize(baseline.stages), "stage"),
                   Plural(std::ssize(baseline.runs), "run")));
  WarnOfUnmeasured(baseline);
  if (const std::vector<std::string> loose = LooselyHeldFigures(baseline); !loose.empty())
    Warn("the runs differ so much that twice their mean would pass in " + Shorten(ListInWords(loose), 200));
  if (baseline.runs.size() < kRunsToSeeSpread)
    Tell("note", "so few runs say little about the noise; five are better, and --add adds more");
  return kDone;
}

std::string BaselineDetails() {
  return "A RUN is a file or folder that `ingest` can read, with the jobs of one run. It needs no archive.\n"
         "Without one, the filters choose one run from the archive.\n";
}

}  // namespace

Command BaselineCommand() {
  return {.name = "baseline",
          .operands = "[RUN...]",
          .summary = "Record what each stage of a pipeline uses, for `check` to hold later runs to",
          .examples =
              {"effarchive baseline sample-data/pipeline/baseline-*.txt -o footprint.json",
               "effarchive baseline --add sample-data/pipeline/good.txt --label 3f2a91c --keep 5 -o footprint.json"},
          .option_groups = WithRunOptions(
              {"Recording",
               {{"output", "FILE", "the baseline, in JSON (default: standard output)", 'o'},
                {"add", "", "add the runs to those that the file holds, if they pass"},
                {"accept", "STAGE", "add them although this stage has changed; `all` for any; repeatable", 0, true},
                {"label", "TEXT", "a name for the run, such as its commit", 0, true},
                {"keep", "N", "then keep only the last N runs"},
                {"drop", "RUN", "first take out the run with this label, or at this place from 1 on"},
                {"metrics", "A,B,...", "only these of " + ListGateMetrics()}}}),
          .run = RunBaseline,
          .details = BaselineDetails};
}

}  // namespace effarchive
