#include "housekeeping/verify.h"

#include <fmt/format.h>

#include <algorithm>

#include "archive/store/errors.h"
#include "base/quantity.h"
#include "base/unicode.h"
#include "cli/console.h"
#include "cli/options.h"
#include "reports/output.h"

namespace effarchive {
namespace {

void PrintChecks(std::string_view line) { WriteFile({}, Printable(line) + '\n'); }

void TellOfSalvage(const std::optional<Salvaged>& salvaged, const std::string& file) {
  if (!salvaged) return Tell("hint", "none of it can be read: restore a backup, or ingest the inputs again");
  const Number before = salvaged->jobs_before;
  const std::string share = before ? FormatCount(salvaged->jobs) + " of " : "";
  Tell(fmt::format("Copied {}{} to {}.", share, Plural(before ? *before : salvaged->jobs, "job"), file));
  std::ranges::for_each(salvaged->doubts, Warn);
  for (const std::string& loss : salvaged->losses) Tell("lost", loss);
  if (!salvaged->losses.empty())
    Tell("hint", "ingest the inputs again, or merge a backup, to make good what is lost; then repeat any `forget`");
}

ExitStatus RunVerify(const Arguments& arguments) {
  const ArchiveOptions options = ArchiveOptionsOf(arguments, SettingsOf(arguments));
  const std::optional<std::string> new_file = arguments.Get("salvage");
  if (new_file && std::filesystem::exists(*new_file))
    throw Error(fmt::format("{} exists", *new_file), "--salvage makes a new archive: give it another name");

  const Verified verified = Verify(options);
  const bool is_sound = verified.damages.empty();
  for (const std::string& damage : verified.damages) PrintChecks("damaged: " + damage);
  if (is_sound) {
    PrintChecks(fmt::format("{} is sound: every checksum holds, and its records give its {}.", options.file.string(),
                            Plural(verified.jobs, "job")));
  }
  if (new_file) TellOfSalvage(Salvage(options, verified, *new_file), *new_file);
  if (!new_file && !is_sound) Tell("hint", DamageError("").hint());
  return is_sound ? kDone : kFoundFault;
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
