#include "ingest/ingest.h"

#include <fmt/format.h>

#include <algorithm>

#include "analysis/pages/archive_info.h"
#include "archive/series/series.h"
#include "base/quantity.h"
#include "cli/console.h"
#include "cli/inputs.h"
#include "cli/options.h"
#include "housekeeping/forget.h"
#include "parsers/registry.h"
#include "query/nodes/unmatched.h"

namespace effarchive {
namespace {

// A login node never has jobs, so each node is named once: when it is new, or when the first jobs come.
std::vector<std::string> NewNodesWithoutJobs(const Archive& archive, const Manifest& before) {
  const auto is_old = [&](const std::string& node) {
    return before.CountJobs() > 0 && before.attachments.contains(std::string(kSeriesPrefix) + node);
  };
  if (archive.manifest().CountJobs() == 0 || std::ranges::all_of(NodesWithSeries(archive), is_old)) return {};
  std::vector<std::string> nodes = NodesWithoutJobs(archive);
  std::erase_if(nodes, is_old);
  return nodes;
}

void WarnOfNewDoubts(const Doubts& now, const Doubts& before) {
  const Doubts added{now.ambiguous_records - before.ambiguous_records, now.shifted_runs - before.shifted_runs,
                     now.waiting_steps - before.waiting_steps,
                     now.runs_without_first_steps - before.runs_without_first_steps,
                     now.records_of_either_hour - before.records_of_either_hour};
  for (const std::string& doubt : DescribeDoubts(added)) Warn(doubt);
}

std::string DescribeWhatWasRead(const IngestSummary& summary) {
  std::string words =
      fmt::format("Read {} from {}", Plural(summary.records, "record"), Plural(summary.inputs, "input"));
  if (summary.unchanged_inputs == 0) return words;
  return fmt::format("{}, and passed over {} read before", words, FormatCount(summary.unchanged_inputs));
}

ExitStatus RunIngest(const Arguments& arguments) {
  const SettingsFile settings = SettingsOf(arguments);
  const ArchiveOptions options = ArchiveOptionsOf(arguments, settings);
  Archive archive(options, Access::kCreate);
  const Manifest before = archive.manifest();
  if (!options.zone.empty()) archive.manifest().zone = options.zone;
  archive.zone().Check();

  const IngestSummary summary =
      IngestWithProgress(archive, arguments.operands(), IngestOptionsOf(arguments, settings, archive.zone()));
  const std::vector<std::string> unmatched_nodes = NewNodesWithoutJobs(archive, before);
  CommitWithoutForgotten(archive, before);

  TellAboutInputs(summary);
  WarnOfNewDoubts(archive.manifest().SumDoubts(), before.SumDoubts());
  if (!unmatched_nodes.empty()) Warn(DescribeNodesWithoutJobs(unmatched_nodes));
  Tell(fmt::format("{}. {}", DescribeWhatWasRead(summary), DescribeGrowth(archive, before.CountJobs())));
  return kDone;
}

std::string IngestDetails() {
  return "An INPUT is a file, a folder, or - for standard input. Its format is told from its content, and gzip,\n"
         "zstd, bzip2 and xz are read directly. A call is one transaction, and ingesting the same jobs again changes\n"
         "nothing.\n\nFor every figure, " +
         ExportHint() + "\n";
}

}  // namespace

Command IngestCommand() {
  return {.name = "ingest",
          .operands = "INPUT...",
          .summary = "Add dumps, logs and metrics to the archive",
          .examples = {"effarchive ingest sample-data/sacct",
                       "cat sample-data/sacct/* | effarchive ingest - --timezone Europe/Oslo --strict"},
          .option_groups = {InputOptions()},
          .run = RunIngest,
          .details = IngestDetails};
}

}  // namespace effarchive
