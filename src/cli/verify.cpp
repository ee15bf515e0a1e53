#include "housekeeping/verify.h"

#include <fmt/format.h>

#include "archive/bytes.h"
#include "cli/commands.h"
#include "cli/console.h"
#include "cli/options.h"
#include "housekeeping/merge.h"
#include "model/quantity.h"
#include "reports/output.h"
#include "reports/text/unicode.h"

namespace effarchive {
namespace {

void PrintVerdict(std::string_view line) { WriteFile({}, Printable(line) + '\n'); }

void SalvageInto(ArchiveOptions options, const Archive& damaged) {
  options.zone = damaged.manifest().zone;
  Archive target(options, Access::kCreate);
  const std::vector<std::string> losses = Salvage(target, damaged);
  target.Commit();
  Tell(fmt::format("Copied {} of {} to {}.", FormatCount(target.manifest().CountJobs()),
                   Plural(damaged.manifest().CountJobs(), "job"), options.file.string()));
  for (const std::string& loss : losses) Tell("lost", loss);
  if (!losses.empty())
    Tell("hint", "ingest the inputs again, or merge a backup, to make good what is lost; then repeat any `forget`");
}

ExitStatus RunVerify(const Arguments& arguments) {
  ArchiveOptions options = ArchiveOptionsOf(arguments, SettingsFile(arguments));
  const std::optional<std::string> salvage = arguments.Get("salvage");
  if (salvage && std::filesystem::exists(*salvage)) {
    throw Error(fmt::format("{} exists", *salvage), "--salvage makes a new archive: give it another name");
  }
  std::optional<Archive> archive;
  try {
    archive.emplace(options, Access::kRead);
  } catch (const DamageError& damage) {
    PrintVerdict("damaged: " + damage.damage());
    Tell("hint", "none of it can be read: restore a backup, or ingest the inputs again");
    return kFoundFault;
  }

  const std::vector<std::string> damages = Verify(*archive);
  for (const std::string& damage : damages) PrintVerdict("damaged: " + damage);
  if (damages.empty()) {
    PrintVerdict(fmt::format("{} is sound: every checksum holds, and its records give its {}.", options.file.string(),
                             Plural(archive->manifest().CountJobs(), "job")));
  }
  if (salvage) {
    options.file = *salvage;
    SalvageInto(options, *archive);
  } else if (!damages.empty()) {
    Tell("hint", DamageError("").hint());
  }
  return damages.empty() ? kDone : kFoundFault;
}

std::string VerifyDetails() { return "The exit status is 1 if there is damage. The archive itself is not changed.\n"; }

}  // namespace

Command VerifyCommand() {
  return {.name = "verify",
          .summary = "Check every checksum, and every job against its records",
          .examples = {"effarchive verify", "effarchive verify --salvage rescued.db"},
          .option_groups = {{"Mending", {{"salvage", "FILE", "copy all that is sound into a new archive"}}}},
          .run = RunVerify,
          .details = VerifyDetails};
}

}  // namespace effarchive
