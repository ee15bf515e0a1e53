#include <fmt/format.h>

#include "analysis/gate/baseline_file.h"
#include "analysis/gate/gate.h"
#include "analysis/gate/trend.h"
#include "cli/console.h"
#include "cli/options.h"
#include "cli/run_options.h"
#include "reports/output.h"
#include "reports/text/junit.h"

namespace effarchive {
namespace {

Gate GateOf(const Arguments& arguments, const SettingsFile& settings) {
  Gate gate;
  if (const auto file = arguments.Get("baseline")) gate.baseline = ReadBaselineFile(*file);
  if (gate.baseline) gate.naming = gate.baseline->naming;
  gate.naming.pattern = arguments.Get("stage").value_or(gate.naming.pattern);
  gate.floors = FloorsOf(arguments, settings);
  for (const std::string& text : arguments.All("max")) gate.maximums.emplace_back(text);
  const std::string zone = ArchiveOptionsOf(arguments, settings).zone;
  for (const std::string& text : arguments.All("require"))
    gate.requirements.push_back({text, ParseCondition(text, zone.empty() ? Zone::OfSystem() : Zone(zone))});
  if (!gate.baseline && gate.requirements.empty() && gate.maximums.empty())
    throw Error("there is nothing to check the run against", "give --baseline, --require or --max");
  return gate;
}

std::string JunitOf(std::span<const Check> checks) {
  using enum JunitCase::Result;
  std::vector<JunitCase> cases;
  for (const Check& check : checks) {
    const auto result = check.outcome == Outcome::kRegressed     ? kFailure
                        : check.outcome == Outcome::kCannotTell  ? kError
                        : check.outcome == Outcome::kNotMeasured ? kSkipped
                                                                 : kPassed;
    cases.push_back({check.stage, check.subject, result, check.detail});
  }
  return JunitReport("effarchive check", cases);
}

ExitStatus RunCheck(const Arguments& arguments) {
  const Destination destination = DestinationOf(arguments);
  const SettingsFile settings = SettingsOf(arguments);
  const Gate gate = GateOf(arguments, settings);
  const auto input = arguments.operands().empty() ? std::nullopt : std::optional(arguments.operands().front());
  const PipelineRun run = RunOf(arguments, settings, input, gate.Plan());
  const auto [checks, subject] = gate.Judge(run);

  Document page = CheckPage(checks, subject);
  if (Section trend = gate.baseline ? TrendOfStages(*gate.baseline, run.footprint) : Section(); !trend.blocks.empty())
    page.sections.push_back(std::move(trend));
  if (const auto file = arguments.Get("junit")) WriteFile(*file == "-" ? "" : *file, JunitOf(checks));
  if (const auto file = arguments.Get("markdown")) WriteDocument(page, {kMarkdownFormat, *file == "-" ? "" : *file});
  if (destination.file.empty() && (arguments.Get("markdown") == "-" || arguments.Get("junit") == "-")) {
    Tell(page.title);
  } else if (destination.format.is_for_reading) {
    WriteDocument(page, destination);
  } else {
    OpenTable(destination)->Write(CheckTable(checks));
  }

  if (run.footprint.total.jobs.empty()) Tell("error", fmt::format("{} has no jobs", run.name));
  const Outcome outcome = WorstOutcome(checks);
  if (outcome == Outcome::kRegressed) return kFoundFault;
  return outcome == Outcome::kCannotTell ? kCannotTell : kDone;
}

std::string CheckDetails() {
  return "A RUN is a file or folder that `ingest` can read. Without one, the filters choose the run from the archive.\n"
         "`effarchive baseline --help` lists the metrics.\n\n"
         "Exit status: 0 no regression; 1 a regression; 2 a wrong call or input; 3 the run cannot be judged, since\n"
         "jobs are unfinished, failed, unmeasured or missing.\n";
}

}  // namespace

Command CheckCommand() {
  std::vector<OptionGroup> groups = WithRunOptions(
      {"Checking",
       {{"baseline", "FILE", "compare with what `effarchive baseline` recorded"},
        {"require", "TEST", "every job must pass it: 'mem_eff>=40'; repeatable", 0, true},
        {"max", "LIMIT", "the most for the run or a stage: core_hours=500, STAGE:mem_peak_bytes=16G; repeatable", 0,
         true},
        {"junit", "FILE", "also write the checks as JUnit XML"},
        {"markdown", "FILE", "also write a summary in Markdown"}}});
  groups.push_back(OutputOptions());
  return {.name = "check",
          .operands = "[RUN]",
          .summary = "Fail a build whose pipeline uses more than it did, or more than it may",
          .examples = {"effarchive check sample-data/pipeline/good.txt --baseline sample-data/pipeline/footprint.json",
                       "effarchive check sample-data/pipeline/regressed.txt --baseline "
                       "sample-data/pipeline/footprint.json --junit j.xml",
                       "effarchive check sample-data/pipeline/good.txt --require 'mem_eff>=25' --max core_hours=500"},
          .option_groups = std::move(groups),
          .run = RunCheck,
          .details = CheckDetails};
}

}  // namespace effarchive
