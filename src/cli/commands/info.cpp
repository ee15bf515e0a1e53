#include "analysis/pages/archive_info.h"
#include "cli/job_reader.h"
#include "cli/options.h"

namespace effarchive {
namespace {

ExitStatus RunInfo(const Arguments& arguments) {
  constexpr std::size_t kRowsOnTerminal = 20;
  const Destination destination = DestinationOf(arguments);
  const JobReader reader(arguments);
  const bool is_short = destination.format.is_for_terminal && !arguments.Has("all");
  WriteDocument(ArchiveInfo(reader.source, is_short ? kRowsOnTerminal : SIZE_MAX), destination);
  return kDone;
}

}  // namespace

Command InfoCommand() {
  return {
      .name = "info",
      .summary = "Show what the archive holds: its inputs, the lines set aside and the days without data",
      .examples = {"effarchive info", "effarchive info --format json"},
      .option_groups = {{"Showing", {{"all", "", "every row of each table, not only the last 20"}}}, OutputOptions()},
      .run = RunInfo};
}

}  // namespace effarchive
