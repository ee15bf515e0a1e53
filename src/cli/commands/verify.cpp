#include "housekeeping/verify.h"

#include <fmt/format.h>

#include <algorithm>

#include "archive/store/errors.h"
#include "base/quantity.h"
#include "base/unicode.h"
#include "cli/commands.h"
#include "cli/console.h"
#include "cli/options.h"
#include "cli/safeguards.h"
#include "housekeeping/merge.h"
#include "housekeeping/remains.h"
#include "reports/output.h"
#include "system/stall.h"

namespace effarchive {
namespace {

void PrintChecks(std::string_view line) { WriteFile({}, Printable(line) + '\n'); }

// `remains` is null for a sound archive.
void SalvageInto(ArchiveOptions options, const Archive& source, const Remains* remains) {
  options.zone = source.manifest().zone;
  Archive target(options, Access::kCreate);
  const std::vector<std::string> losses =
      Salvage(target, source, remains ? remains->losses() : std::vector<std::string>());
  target.Commit();
  const std::int64_t copied = target.manifest().CountJobs();
  const std::string jobs =
      remains && !remains->has_manifest()
          ? Plural(copied, "job")
          : fmt::format("{} of {}", FormatCount(copied), Plural(source.manifest().CountJobs(), "job"));
  Tell(fmt::format("Copied {} to {}.", jobs, options.file.string()));
  if (remains) std::ranges::for_each(remains->doubts(), Warn);
  for (const std::string& loss : losses) Tell("lost", loss);
  if (!losses.empty())
    Tell("hint", "ingest the inputs again, or merge a backup, to make good what is lost; then repeat any `forget`");
}

// Returns what is damaged. Leaves `archive` empty if that keeps it from being opened.
std::vector<std::string> OpenAndVerify(const ArchiveOptions& options, std::optional<Archive>& archive) {
  try {
    archive.emplace(options, Access::kRead);
  } catch (const DamageError& damage) {
    return {damage.damage()};
  } catch (const NotAnArchiveError&) {
    if (Remains(options, nullptr).IsEmpty()) throw;
    return {"SQLite's header is not that of an archive"};
  }
  return Verify(*archive);
}

ExitStatus RunVerify(const Arguments& arguments) {
  const ArchiveOptions options = ArchiveOptionsOf(arguments, SettingsOf(arguments));
  ArchiveOptions salvaged = options;
  salvaged.file = arguments.Get("salvage").value_or("");
  if (std::filesystem::exists(salvaged.file)) {
    throw Error(fmt::format("{} exists", salvaged.file.string()),
                "--salvage makes a new archive: give it another name");
  }
  std::optional<Archive> archive;
  const std::vector<std::string> damages = OpenAndVerify(options, archive);
  const StallWatch watch([&] {
    if (archive) LetWritersIn(*archive);
  });
  for (const std::string& damage : damages) PrintChecks("damaged: " + damage);
  if (damages.empty()) {
    PrintChecks(fmt::format("{} is sound: every checksum holds, and its records give its {}.", options.file.string(),
                            Plural(archive->manifest().CountJobs(), "job")));
    if (arguments.Has("salvage")) SalvageInto(salvaged, *archive, nullptr);
    return kDone;
  }
  if (!arguments.Has("salvage")) {
    Tell("hint", DamageError("").hint());
  } else if (Remains remains(options, archive ? &*archive : nullptr); remains.IsEmpty()) {
    Tell("hint", "none of it can be read: restore a backup, or ingest the inputs again");
  } else {
    SalvageInto(salvaged, remains.archive(), &remains);
  }
  return kFoundFault;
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
