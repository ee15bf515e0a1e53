#include "housekeeping/merge.h"

#include <fmt/format.h>

#include "analysis/pages/archive_info.h"
#include "base/quantity.h"
#include "cli/console.h"
#include "cli/options.h"

namespace effarchive {
namespace {

ExitStatus RunMerge(const Arguments& arguments) {
  const Merged merged = Merge(ArchiveOptionsOf(arguments, SettingsOf(arguments)), arguments.operands());
  Tell(fmt::format("Merged {}. {}", Plural(std::ssize(arguments.operands()), "archive"),
                   DescribeGrowth(*merged.archive, merged.jobs_before)));
  return kDone;
}

std::string MergeDetails() {
  return "The result is what one ingest of all their inputs gives. The ARCHIVEs are not changed. The one of --archive\n"
         "is made if it is absent, in the time zone of the first.\n";
}

}  // namespace

Command MergeCommand() {
  return {.name = "merge",
          .operands = "ARCHIVE...",
          .summary = "Add other archives to the archive",
          .examples = {"effarchive merge effarchive.db --archive centre.db"},
          .run = RunMerge,
          .details = MergeDetails};
}

}  // namespace effarchive
