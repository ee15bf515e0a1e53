#include "housekeeping/merge.h"

#include <fmt/format.h>

#include <deque>

#include "analysis/pages/archive_info.h"
#include "archive/codec/bytes.h"
#include "base/quantity.h"
#include "cli/commands.h"
#include "cli/console.h"
#include "cli/forgetting.h"
#include "cli/options.h"

namespace effarchive {
namespace {

std::deque<Archive> OpenSources(const std::vector<std::string>& names, const ArchiveOptions& target) {
  std::deque<Archive> sources;
  for (const std::string& name : names) {
    if (std::error_code ignored; std::filesystem::equivalent(name, target.file, ignored)) {
      throw Error(fmt::format("{} is the archive that the others go into", name),
                  "leave it out, or name another with --archive");
    }
    ArchiveOptions options = target;
    options.file = name;
    try {
      sources.emplace_back(options, Access::kRead);
    } catch (const DamageError& damage) {
      throw Error(fmt::format("{}: {}", name, damage.what()));
    } catch (const NewerError& newer) {
      throw Error(fmt::format("{}: {}", name, newer.what()), newer.hint());
    }
  }
  return sources;
}

ExitStatus RunMerge(const Arguments& arguments) {
  ArchiveOptions options = ArchiveOptionsOf(arguments, SettingsOf(arguments));
  std::deque<Archive> sources = OpenSources(arguments.operands(), options);
  if (options.zone.empty()) options.zone = sources.front().manifest().zone;
  Archive target(options, Access::kCreate);
  const Manifest before = target.manifest();

  std::vector<const Archive*> pointers;
  std::vector<std::string> notes;
  for (const Archive& source : sources) {
    pointers.push_back(&source);
    if (source.manifest().zone == target.manifest().zone) continue;
    notes.push_back(fmt::format("{} has the zone {}; its jobs keep their instants, and are shown in {}",
                                source.file().string(), source.manifest().zone, target.manifest().zone));
  }
  for (const Archive* source : Merge(target, pointers)) {
    notes.push_back(fmt::format("{} has forgotten jobs that {} holds; they stay until you run `forget` there too",
                                source->file().string(), options.file.string()));
  }
  sources.clear();  // No lock is held while anything is printed.
  CommitWithoutForgotten(target, before);

  for (const std::string& note : notes) Tell("note", note);
  Tell(fmt::format("Merged {}. {}", Plural(std::ssize(arguments.operands()), "archive"),
                   DescribeGrowth(target, before.CountJobs())));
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
