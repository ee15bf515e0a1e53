#include "ingest/ingest.h"

#include <fmt/format.h>

#include "analysis/archive_info.h"
#include "cli/commands.h"
#include "cli/console.h"
#include "cli/inputs.h"
#include "cli/options.h"
#include "model/quantity.h"
#include "parsers/registry.h"

namespace effarchive {
namespace {

ExitStatus RunIngest(const Arguments& arguments) {
  const SettingsFile settings(arguments);
  const ArchiveOptions options = ArchiveOptionsOf(arguments, settings);
  Archive archive(options, Access::kCreate);
  const Manifest before = archive.manifest();
  if (!options.zone.empty()) archive.manifest().zone = options.zone;
  archive.zone().Check();
  const IngestSummary summary =
      IngestWithProgress(archive, arguments.operands(), IngestOptionsOf(arguments, archive.zone()));
  archive.Commit();

  TellAboutInputs(summary);
  const Doubts doubts = archive.manifest().SumDoubts(), earlier = before.SumDoubts();
  for (const std::string& doubt :
       DescribeDoubts({doubts.ambiguous_records - earlier.ambiguous_records, doubts.shifted_runs - earlier.shifted_runs,
                       doubts.waiting_steps - earlier.waiting_steps})) {
    Warn(doubt);
  }
  std::int64_t records = 0;
  for (const LedgerEntry& entry : summary.read) records += entry.records;
  const std::int64_t jobs = archive.manifest().CountJobs();
  Tell(fmt::format(
      "Read {} from {}{}. {} holds {} ({} new).", Plural(records, "record"), Plural(std::ssize(summary.read), "input"),
      summary.unchanged_inputs > 0
          ? fmt::format(", and passed over {} read before", FormatCount(summary.unchanged_inputs))
          : "",
      archive.file().string(), Plural(jobs, "job"), FormatCount(std::max<std::int64_t>(jobs - before.CountJobs(), 0))));
  return kDone;
}

std::string IngestDetails() {
  return "An INPUT is a file, a folder, or - for standard input. Its format is told from its content, and gzip, zstd, "
         "bzip2\n"
         "and xz are read directly. A call is one transaction, and ingesting the same jobs again changes nothing.\n\n"
         "For every figure, " +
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
