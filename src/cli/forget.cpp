#include "housekeeping/forget.h"

#include <fmt/format.h>

#include "cli/commands.h"
#include "cli/console.h"
#include "cli/options.h"
#include "model/error.h"
#include "model/quantity.h"
#include "query/moments.h"

namespace effarchive {
namespace {

Unwanted UnwantedOf(const Arguments& arguments, const Archive& archive) {
  for (const char* option : {"since", "until"}) RefuseLoneM(arguments.Get(option).value_or(""));
  Zone zone = archive.zone();
  Unwanted unwanted{.users = NamesOf(arguments, "user"),
                    .accounts = NamesOf(arguments, "account"),
                    .clusters = NamesOf(arguments, "cluster"),
                    .period = WindowOf(arguments, zone)};
  const bool names_jobs = !unwanted.users.empty() || !unwanted.accounts.empty() || !unwanted.clusters.empty() ||
                          !unwanted.period.IsAllTime();
  if (names_jobs == arguments.Has("input")) {
    throw Error(names_jobs ? "--input goes with no other choice of what to forget" : "forget needs to be told what",
                "give either --input, or any of --user, --account, --cluster, --since, --until and --month");
  }
  for (const std::string& name : arguments.All("input")) unwanted.inputs.merge(FindInputs(archive, name));
  return unwanted;
}

std::string DescribePlan(const ForgetPlan& plan) {
  std::vector<std::string> parts{Plural(plan.job_count, "job"), Plural(plan.record_count, "record")};
  if (!plan.inputs.empty()) parts.push_back(Plural(std::ssize(plan.inputs), "input"));
  if (!plan.attachments.empty()) parts.push_back(Plural(std::ssize(plan.attachments), "set") + " of node data");
  return fmt::to_string(fmt::join(parts, ", "));
}

void ShowPlan(const ForgetPlan& plan, const Arguments& arguments) {
  constexpr std::size_t kInputsShown = 20;
  if (plan.job_count > 0) OpenTable(DestinationOf(arguments))->Write(plan.jobs);
  for (const LedgerEntry& entry : std::span(plan.inputs).first(std::min(plan.inputs.size(), kInputsShown))) {
    Tell(fmt::format("input {}", entry.id), entry.path + (entry.options.empty() ? "" : " " + entry.options));
  }
}

// Says what would go, and asks. No lock is held while it waits for the answer.
bool UserAgrees(const Arguments& arguments, const ArchiveOptions& options) {
  const ForgetPlan plan = [&] {
    const Archive archive(options, Access::kRead);
    return PlanToForget(archive, UnwantedOf(arguments, archive));
  }();
  if (plan.IsEmpty()) {
    Tell("Nothing matches, so nothing is forgotten.");
    return false;
  }
  ShowPlan(plan, arguments);
  if (arguments.Has("dry-run")) {
    Tell(fmt::format("This would forget {}.", DescribePlan(plan)));
    return false;
  }
  const std::optional<bool> answer = Ask(fmt::format("Forget {}, for good?", DescribePlan(plan)));
  if (!answer) throw Error("nothing is forgotten: there is no terminal to ask on", "add --yes to forget all this");
  if (!*answer) throw Error("nothing is forgotten");
  return true;
}

ExitStatus RunForget(const Arguments& arguments) {
  const ArchiveOptions options = ArchiveOptionsOf(arguments, SettingsFile(arguments));
  const bool asks = !arguments.Has("yes") || arguments.Has("dry-run");
  if (asks && !UserAgrees(arguments, options)) return kDone;

  Archive archive(options, Access::kWrite);
  const Unwanted unwanted = UnwantedOf(arguments, archive);
  const ForgetPlan plan = PlanToForget(archive, unwanted);
  if (!asks) ShowPlan(plan, arguments);
  Forget(archive, unwanted, plan);
  archive.Wipe();
  archive.Commit();
  Tell(fmt::format("Forgot {}. {} holds {}.", DescribePlan(plan), options.file.string(),
                   Plural(archive.manifest().CountJobs(), "job")));
  try {
    archive.Compact();
  } catch (const Error& error) {
    Tell("note", fmt::format("no trace is left, but the file keeps its size: {}", error.what()));
  }
  return kDone;
}

std::string ForgetDetails() {
  return "A job goes, with all its records, if it passes every test given; for a period it must lie wholly inside.\n"
         "--input removes only what no other input held. The file is rewritten, so that no trace stays in it.\n";
}

}  // namespace

Command ForgetCommand() {
  return {
      .name = "forget",
      .summary = "Remove a user, an account, a cluster, a period or an input for good",
      .examples = {"effarchive forget --user u014 --dry-run", "effarchive forget --until 2020-12-31 --yes",
                   "effarchive forget --input sample-data/sacct/2025-10.txt --dry-run"},
      .option_groups = {{"What to forget",
                         {{"user", "NAMES", "the jobs of these users, separated by commas", 'u', true},
                          {"account", "NAMES", "of these accounts", 'A', true},
                          {"cluster", "NAMES", "of these clusters", 'M', true},
                          {"since", "WHEN", "that started then or later", 'S'},
                          {"until", "WHEN", "that had ended by then; a date includes its day", 'E'},
                          {"month", "MONTH", "that ran wholly in that month"},
                          {"input", "FILE", "an input, all in a folder, or one by its number in `info`", 0, true}}},
                        {"Asking", {{"yes", "", "do not ask", 'y'}, {"dry-run", "", "only show what would go", 'n'}}}},
      .run = RunForget,
      .details = ForgetDetails};
}

}  // namespace effarchive
