#include "housekeeping/forget.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "base/error.h"
#include "base/quantity.h"
#include "cli/console.h"
#include "cli/options.h"
#include "query/filter/moments.h"

namespace effarchive {
namespace {

ForgetRequest ForgetRequestOf(const Arguments& arguments, const Archive& archive) {
  for (const char* option : {"since", "until"}) RefuseLoneM(arguments.Get(option).value_or(""));
  ForgetRequest request{
      .names = {NamesOf(arguments, "user"), NamesOf(arguments, "account"), NamesOf(arguments, "cluster")},
      .period = WindowOf(arguments, archive.zone())};
  const bool names_jobs = request.NamesPeople() || arguments.Has("cluster") || !request.period.IsAllTime();
  if (names_jobs == arguments.Has("input")) {
    throw Error(names_jobs ? "--input goes with no other choice of what to forget" : "forget needs to be told what",
                "give either --input, or any of --user, --account, --cluster, --since, --until and --month");
  }
  for (const std::string& name : arguments.All("input")) request.inputs.merge(FindInputs(archive, name));
  return request;
}

std::string DescribeSummary(const ForgetSummary& summary) {
  std::vector<std::string> parts{DescribeJobsAndRuns(summary.job_count, summary.run_count),
                                 Plural(summary.record_count, "record")};
  if (summary.input_count > 0) parts.push_back(Plural(summary.input_count, "input"));
  if (!summary.attachments.empty()) parts.push_back(Plural(std::ssize(summary.attachments), "set") + " of node data");
  if (summary.path_count > 0) parts.push_back("the name in " + Plural(summary.path_count, "path"));
  return fmt::to_string(fmt::join(parts, ", "));
}

// Only while no lock is held, since a pager may keep it waiting.
void ShowSummary(const ForgetSummary& summary, const Arguments& arguments) {
  if (!summary.jobs.rows.empty()) OpenTable(DestinationOf(arguments))->Write(summary.jobs);
  for (const LedgerEntry& entry : summary.first_inputs) {
    Tell(fmt::format("input {}", entry.id), entry.path + (entry.options.empty() ? "" : " " + entry.options));
  }
}

// A folder's inputs, and a time such as `30d`, are worked out once, so that they mean the same after the answer.
struct Proposal {
  ForgetRequest request;
  ForgetSummary summary;
};

Proposal Propose(const Arguments& arguments, const ArchiveOptions& options) {
  const Archive archive(options, Access::kRead);
  const ForgetRequest request = ForgetRequestOf(arguments, archive);
  return {request, PreviewForgetting(archive, request)};
}

bool UserAgrees(const ForgetSummary& summary, const Arguments& arguments) {
  if (summary.IsEmpty()) {
    Tell("Nothing matches, so nothing is forgotten.");
    return false;
  }
  ShowSummary(summary, arguments);
  if (arguments.Has("dry-run")) {
    Tell(fmt::format("This would forget {}.", DescribeSummary(summary)));
    return false;
  }
  const std::optional<bool> answer = Ask(fmt::format("Forget {}, for good?", DescribeSummary(summary)));
  if (!answer) throw Error("nothing is forgotten: there is no terminal to ask on", "add --yes to forget all this");
  if (!*answer) throw Error("nothing is forgotten");
  return true;
}

ExitStatus RunUndo(const Arguments& arguments, const ArchiveOptions& options) {
  Archive archive(options, Access::kWrite);
  UndoForgetting(archive, ForgetRequestOf(arguments, archive));
  if (!arguments.Has("dry-run")) archive.Commit();
  Tell(fmt::format("It {} no longer be kept out. To have the jobs back, ingest their inputs again or merge a backup.",
                   arguments.Has("dry-run") ? "would" : "will"));
  return kDone;
}

ExitStatus RunForget(const Arguments& arguments) {
  const ArchiveOptions options = ArchiveOptionsOf(arguments, SettingsOf(arguments));
  if (arguments.Has("undo")) return RunUndo(arguments, options);
  std::optional<Proposal> agreed;
  if (!arguments.Has("yes") || arguments.Has("dry-run")) {
    agreed = Propose(arguments, options);
    if (!UserAgrees(agreed->summary, arguments)) return kDone;
  }

  Archive archive(options, Access::kWrite);
  const ForgetRequest request = agreed ? agreed->request : ForgetRequestOf(arguments, archive);
  const ForgetSummary summary = Forget(archive, request, agreed ? &agreed->summary : nullptr);
  if (!agreed) ShowSummary(summary, arguments);
  Tell(fmt::format("Forgot {}. {} holds {}.", DescribeSummary(summary), options.file.string(),
                   Plural(archive.manifest().CountJobs(), "job")));
  if (summary.spares_jobs) Warn("more such jobs came while you were asked, and are still there: run the command again");
  if (request.NamesPeople() && summary.job_count > 0)
    Tell("note", "reviews and exports that were written before still hold the name");
  return kDone;
}

std::string ForgetDetails() {
  return "A job goes, with all its records, if it passes every test given; for a period it must lie wholly inside.\n"
         "Of a job that starts afresh again and again, as one from scrontab does, the runs inside the period go.\n"
         "--input removes only what no other input held. The file is rewritten, so that no trace stays in it.\n"
         "Later ingests and merges leave out the jobs of a forgotten user or account, but take new ones; and those\n"
         "before a forgotten --until. An input, a cluster or a month can simply be ingested again.\n";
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
                        {"Asking", {{"yes", "", "do not ask", 'y'}, {"dry-run", "", "only show what would go", 'n'}}},
                        {"Undoing",
                         {{"undo", "", "stop keeping this out of later ingests; it brings nothing back by itself"}}}},
      .run = RunForget,
      .details = ForgetDetails};
}

}  // namespace effarchive
