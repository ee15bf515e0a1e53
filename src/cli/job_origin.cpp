#include "cli/job_origin.h"

#include <fmt/format.h>

#include <ctime>
#include <set>

#include "archive/records.h"
#include "cli/console.h"
#include "cli/inputs.h"
#include "cli/options.h"
#include "ingest/live.h"
#include "parsers/workflow/formats.h"
#include "system/protection.h"

namespace effarchive {
namespace {

// An archive that was named and is missing is a mistake.
bool HasNoArchive(const Arguments& arguments) {
  return !arguments.Has("archive") && Environment("EFFARCHIVE_ARCHIVE").empty() &&
         !std::filesystem::exists(ArchiveFileOf(arguments));
}

// Also of the logs that hold no summary, and so make no job.
std::vector<std::string> IdsIn(const Archive& archive) {
  std::set<std::string> ids;
  for (const auto& [key, segment] : archive.manifest().segments) {
    RecordBatch batch;
    LoadRecords(archive, segment, batch);
    for (const Record& record : batch.records)
      ids.insert(record.id.form == IdForm::kArrayRange ? fmt::to_string(*record.id.number) : record.id.ToString());
  }
  return {ids.begin(), ids.end()};
}

}  // namespace

OptionGroup SourceOptions() {
  return {"Without an archive",
          {{"read", "PATH", "take the jobs from this file or folder, or - for standard input; repeatable", 0, true}}};
}

OptionGroup LiveSourceOptions() {
  OptionGroup group = SourceOptions();
  group.options.push_back(
      {"live", "",
       "ask sacct or qstat, as is done where there is no archive; with --read, about the jobs found there"});
  return group;
}

JobOrigin::JobOrigin(const Arguments& arguments, const SettingsFile& settings, JobWish wish)
    : options_(ArchiveOptionsOf(arguments, settings)), name_(options_.file) {
  for (const std::string& input : arguments.All("read")) wish.inputs.push_back(input);
  const bool asks = wish.can_ask && (arguments.Has("live") || (wish.inputs.empty() && HasNoArchive(arguments)));
  if (const auto logs = arguments.Get("from"); asks && logs) wish.inputs.push_back(*logs);
  if (!asks && wish.inputs.empty()) return;

  options_.file = folder_.emplace().path() / "jobs.db";
  Archive archive(options_, Access::kCreate);
  archive.zone().Check();
  IngestOptions reading = IngestOptionsOf(arguments, settings, archive.zone());
  if (NamesOf(arguments, "cluster").size() > 1) reading.cluster.clear();
  Read(archive, wish.inputs, reading);
  // Not what was skipped in a folder, which may be an earlier output.
  ForEachInLedger(archive, [](const LedgerEntry& entry) { ProtectInput(entry.path); });
  std::ranges::for_each(wish.inputs, ProtectInput);
  if (asks) Read(archive, Ask(arguments, archive, wish), reading);
  name_ = asks ? "the scheduler's answer" : "the inputs";
  archive.Commit();
}

void JobOrigin::Read(Archive& archive, const std::vector<std::string>& inputs, const IngestOptions& options) {
  if (inputs.empty()) return;
  const IngestSummary summary = IngestWithProgress(archive, inputs, options);
  TellAboutInputs(summary);
  saw_cached_tasks_ |= summary.warnings.contains(std::string(kCachedTasksWarning));
}

std::vector<std::string> JobOrigin::Ask(const Arguments& arguments, const Archive& so_far, const JobWish& wish) {
  constexpr std::int64_t kUsualDays = 7;
  LiveQuestion question{.clusters = NamesOf(arguments, "cluster")};
  for (const std::string& id : wish.ids) question.ids.push_back(IdPattern(id).id().ToString());
  if (wish.ids.empty() && !wish.inputs.empty()) {
    question.ids = IdsIn(so_far);
    if (question.ids.empty()) return {};
  }
  if (question.ids.empty()) {
    const Window window = WindowOf(arguments, so_far.zone());
    question.until = std::min<std::int64_t>(window.until, std::time(nullptr));
    question.since = window.since == -Window::kOpen ? question.until - kUsualDays * kDay : window.since;
    users_ = question.users = arguments.Has("user") ? NamesOf(arguments, "user") : std::vector{OwnLogin()};
  }
  if (arguments.Has("wait")) question.time_limit = options_.patience;

  const auto answers = AskScheduler(question, std::filesystem::path(options_.file).parent_path(),
                                    [](const std::string& text) { Warn(text); });
  if (answers) return *answers;
  throw Error(arguments.Has("live")
                  ? "neither sacct nor qstat is on the PATH"
                  : fmt::format("there is no archive at {}, and neither sacct nor qstat is on the PATH", name_),
              "give --read a dump or a folder of logs, or make an archive with `effarchive ingest`");
}

}  // namespace effarchive
