#include "housekeeping/forget.h"

#include <fmt/format.h>

#include <algorithm>
#include <ctime>
#include <mutex>

#include "archive/jobs.h"
#include "archive/links.h"
#include "base/error.h"
#include "base/quantity.h"
#include "base/strings.h"
#include "housekeeping/attachment_kinds.h"
#include "housekeeping/removal.h"
#include "query/group/tally.h"
#include "system/keyed_hash.h"

namespace effarchive {
namespace {

// The jobs that go, for people to look over.
class JobTally {
 public:
  void Add(const Job& job) {
    groups_.try_emplace({ToCell(job.cluster), ToCell(job.account)}, empty_).first->second.Add(job, WholeOf(job));
  }

  Table ToTable(Zone zone) const {
    Table table{.title = "Jobs to forget",
                .headings = {{"cluster", "Cluster"},
                             {"account", "Account"},
                             {"jobs", "Jobs", Unit::kCount},
                             {"users", "Users", Unit::kCount},
                             {"core_hours", "Core-hours", Unit::kHours},
                             {"first_day", "From", Unit::kDate},
                             {"last_day", "To", Unit::kDate}}};
    const auto row_of = [&](Row row, const Tally& tally) {
      const auto day = [&](Number moment) { return moment ? Cell(zone.ToWall(*moment)) : Cell(); };
      row.insert(row.end(), {tally.totals.jobs, tally.users.Count().OrZero(), ToCell(tally.totals.AmountOf("core_ms")),
                             day(tally.first_moment), day(tally.last_moment)});
      return row;
    };
    Tally all = empty_;
    for (const auto& [key, tally] : groups_) {
      table.rows.push_back(row_of(key, tally));
      all += tally;
    }
    if (groups_.size() > 1) table.total = row_of({"Total", {}}, all);
    return table;
  }

 private:
  Tally empty_{{SetOf({"core_ms"}), Needs::kUsers | Needs::kSpan}};
  std::map<Row, Tally> groups_;
};

// With those that share jobs with them.
std::set<SegmentKey> SegmentsChangedSince(const Manifest& before, const Manifest& now) {
  std::set<SegmentKey> keys;
  for (const auto& [key, segment] : now.segments) {
    const auto earlier = before.segments.find(key);
    if (earlier != before.segments.end() && earlier->second.records.hash == segment.records.hash) continue;
    keys.insert(key);
    keys.merge(LinkedSegments(now, segment));
  }
  return keys;
}

// It holds for the one transaction that it was made in.
struct ForgetPlan {
  ForgetSummary summary;
  Exclusion exclusion;
  bool takes_jobs_without_cluster = false;
  std::unique_ptr<Removal> removal;
};

// For jobs of any time of submission.
Exclusion ExclusionOf(const ForgetRequest& request, const std::string& key) {
  Exclusion exclusion{
      .key = key, .since = request.period.since, .until = request.period.until, .made_at = Window::kOpen};
  for (std::size_t kind = 0; kind < request.names.size(); ++kind) {
    for (const std::string& name : request.names[kind]) exclusion.names[kind].insert(KeyedHash(key, name));
  }
  return exclusion;
}

// None where it would not be stored, since a path that was hidden under it could not be found again.
std::string KeyFor(const Exclusions& earlier, const ForgetRequest& request) {
  if (!earlier.empty()) return earlier.front().key;
  return request.IsToStayOut() ? RandomHashKey() : "";
}

ForgetPlan PlanToForget(const Archive& archive, const ForgetRequest& request, const ForgetSummary* shown) {
  const Exclusions earlier = ReadExclusions(archive);
  ForgetPlan plan{.exclusion = ExclusionOf(request, KeyFor(earlier, request))};
  ForgetSummary& summary = plan.summary;
  Exclusion& exclusion = plan.exclusion;
  for (const Exclusion& other : earlier) {
    if (other.key == exclusion.key)
      exclusion.recurring_jobs.insert(other.recurring_jobs.begin(), other.recurring_jobs.end());
  }
  plan.removal =
      std::make_unique<Removal>(archive, request.inputs.empty() ? Exclusions{exclusion} : Exclusions(), request.inputs);
  exclusion.made_at = std::time(nullptr);
  exclusion.made_ns = std::chrono::system_clock::now().time_since_epoch() / std::chrono::nanoseconds(1);

  JobTally tally;
  std::mutex mutex;
  const auto spares = [&](const Job& job) {
    if (!shown || std::ranges::binary_search(shown->job_identities, IdentityOf(job))) return false;
    const std::lock_guard lock(mutex);
    exclusion.spared_jobs.insert(HashOfId(exclusion, job));
    return true;
  };
  const auto on_job = [&](const Job& job, std::int64_t runs) {
    if (runs > 0) exclusion.recurring_jobs.insert(HashOfId(exclusion, job));
    tally.Add(job);
    summary.job_identities.push_back(IdentityOf(job));
    plan.takes_jobs_without_cluster |= !job.cluster;
    // A wrong clock or zone can put a job in the future.
    exclusion.made_at = std::max(exclusion.made_at, job.submit.Or(job.start).Or(job.end).OrZero());
  };
  const auto on_record = [&, subject = exclusion.Subject()](const Record& record) {
    const std::string sketch = subject < Exclusion::kNameKinds ? SketchIfNameless(record, subject) : "";
    if (!sketch.empty()) exclusion.nameless_records.insert(KeyedHash(exclusion.key, sketch));
  };
  plan.removal->Plan(archive.manifest().Keys(), LedgerParts(archive), {spares, on_job, on_record});
  summary.spares_jobs = !exclusion.spared_jobs.empty();

  std::ranges::sort(summary.job_identities);
  summary.jobs = tally.ToTable(archive.zone());
  summary.job_count = plan.removal->job_count();
  summary.run_count = plan.removal->run_count();
  summary.record_count = plan.removal->record_count();
  summary.path_count = plan.removal->path_count();
  ForEachInLedger(archive, [&](const LedgerEntry& entry) {
    constexpr std::int64_t kInputsShown = 20;
    if (request.inputs.contains(entry.id) && ++summary.input_count <= kInputsShown)
      summary.first_inputs.push_back(entry);
  });
  for (const std::string& name : AttachmentsOfData(archive)) {
    if (KindOfAttachment(name).holds(archive, name, request))
      summary.attachments.emplace(name, archive.manifest().attachments.at(name).hash);
  }
  return plan;
}

// Before its jobs are removed. A job without a cluster may come again with any.
void KeepOut(Archive& archive, Exclusion exclusion, bool is_for_any_cluster) {
  Exclusions exclusions = ReadExclusions(archive);
  if (!is_for_any_cluster && exclusion.names[Exclusion::kCluster].empty()) {
    std::set<std::string> clusters;
    ForEachStoredJob(archive, &Job::cluster, [&](const Job& job) {
      if (job.cluster) clusters.insert(job.cluster.str());
    });
    for (const std::string& cluster : clusters) exclusion.home_clusters.insert(KeyedHash(exclusion.key, cluster));
    for (const Exclusion& earlier : exclusions) {
      if (earlier.key == exclusion.key)
        exclusion.home_clusters.insert(earlier.home_clusters.begin(), earlier.home_clusters.end());
    }
  }
  ChangeLedger(archive, [&](std::vector<LedgerEntry>& entries) {
    for (LedgerEntry& entry : entries) {
      if (entry.path.starts_with(kForgottenPathPrefix)) HidePath(entry, exclusion.key);
    }
  });
  AddExclusion(std::move(exclusion), exclusions);
  WriteExclusions(archive, exclusions);
}

bool IsWithinApartFromSubject(const Exclusion& exclusion, const Exclusion& given) {
  for (std::size_t kind = exclusion.Subject() + 1; kind < Exclusion::kNameKinds; ++kind) {
    const auto &own = exclusion.names[kind], &wanted = given.names[kind];
    if (!wanted.empty() && (own.empty() || !std::ranges::includes(wanted, own))) return false;
  }
  return exclusion.Subject() == given.Subject() && given.since <= exclusion.since && given.until >= exclusion.until;
}

void CommitWithoutTraces(Archive& archive) {
  archive.Wipe();
  archive.Commit();
  try {
    archive.Compact();
  } catch (const Error& error) {
    EndIfInterrupted();
    archive.Note(fmt::format("no trace is left, but the file keeps its size: {}", error.what()));
  }
}

}  // namespace

bool ForgetSummary::RemovesTheSameAs(const ForgetSummary& other) const {
  return job_identities == other.job_identities && jobs.rows == other.jobs.rows && record_count == other.record_count &&
         attachments == other.attachments && input_count == other.input_count;
}

std::set<InputId> FindInputs(const Archive& archive, const std::string& name) {
  const std::string path = name == "-" ? name : std::filesystem::absolute(name).lexically_normal().string();
  const std::string folder = path.ends_with('/') ? path : path + '/';
  std::set<InputId> by_path, by_number;
  ForEachInLedger(archive, [&](const LedgerEntry& entry) {
    if (entry.path == path || entry.path.starts_with(folder)) by_path.insert(entry.id);
    if (ParseInteger(name) == entry.id) by_number.insert(entry.id);
  });
  if (!by_path.empty()) return by_path;
  if (!by_number.empty()) return by_number;
  throw Error(fmt::format("'{}' is none of the archive's inputs", name),
              "`effarchive info --all` gives their numbers and paths");
}

ForgetSummary PreviewForgetting(const Archive& archive, const ForgetRequest& request) {
  return PlanToForget(archive, request, nullptr).summary;
}

ForgetSummary Forget(Archive& archive, const ForgetRequest& request, const ForgetSummary* shown) {
  const ForgetPlan plan = PlanToForget(archive, request, shown);
  if (shown && !plan.summary.RemovesTheSameAs(*shown))
    throw Error("nothing is forgotten: what was shown has changed while you were asked", "run the command again");
  if (request.IsToStayOut()) KeepOut(archive, plan.exclusion, plan.takes_jobs_without_cluster);
  plan.removal->Apply(archive);
  for (const auto& [name, hash] : plan.summary.attachments) KindOfAttachment(name).forget(archive, name, request);
  CommitWithoutTraces(archive);
  return plan.summary;
}

void UndoForgetting(Archive& archive, const ForgetRequest& request) {
  Exclusions kept;
  bool has_undone = false;
  for (Exclusion& exclusion : ReadExclusions(archive)) {
    const Exclusion given = ExclusionOf(request, exclusion.key);
    const std::size_t subject = exclusion.Subject();
    bool is_ended = request.inputs.empty() && IsWithinApartFromSubject(exclusion, given);
    if (is_ended && subject < Exclusion::kNameKinds) {
      for (const std::uint64_t hash : given.names[subject]) has_undone |= exclusion.names[subject].erase(hash) > 0;
      is_ended = exclusion.names[subject].empty();
    }
    has_undone |= is_ended;
    if (!is_ended) kept.push_back(std::move(exclusion));
  }
  if (!has_undone) {
    throw Error("that is not kept out, so there is nothing to undo",
                "give --undo the --user, --account, --cluster and --until that were forgotten");
  }
  WriteExclusions(archive, kept);
  MarkInputsAsChanged(archive);
}

void CommitWithoutForgotten(Archive& archive, const Manifest& before) {
  Exclusions exclusions = ReadExclusions(archive);
  if (exclusions.empty()) return archive.Commit();
  std::vector<std::string> added = LedgerParts(archive);
  std::erase_if(added, [&](const std::string& part) { return before.attachments.contains(part); });
  Removal removal(archive, std::move(exclusions));
  removal.Plan(SegmentsChangedSince(before, archive.manifest()), added, {});
  if (removal.IsEmpty()) return archive.Commit();
  removal.Apply(archive);
  CommitWithoutTraces(archive);
  if (removal.job_count() + removal.run_count() == 0) return;
  archive.Note(
      fmt::format("left out {} that `forget` keeps out; `effarchive forget --undo` with the same choice ends that",
                  DescribeJobsAndRuns(removal.job_count(), removal.run_count())));
}

std::string DescribeJobsAndRuns(std::int64_t jobs, std::int64_t runs) {
  if (runs == 0) return Plural(jobs, "job");
  return fmt::format("{} and {} of recurring jobs", Plural(jobs, "job"), Plural(runs, "run"));
}

}  // namespace effarchive
