#include "housekeeping/forget.h"

#include <fmt/format.h>

#include <algorithm>
#include <atomic>
#include <ctime>

#include "archive/records.h"
#include "base/error.h"
#include "base/strings.h"
#include "housekeeping/attachment_kinds.h"
#include "system/keyed_hash.h"

namespace effarchive {
namespace {

// The jobs that go, for people to look over.
class JobTally {
 public:
  void Add(const Job& job) {
    groups_[{job.cluster.str(), job.account.str()}].Add(job);
    all_.Add(job);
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
    for (const auto& [key, sum] : groups_) table.rows.push_back(sum.ToRow(key.first, key.second, zone));
    if (groups_.size() > 1) table.total = all_.ToRow("Total", "", zone);
    return table;
  }

 private:
  struct Sum {
    std::int64_t jobs = 0;
    std::set<std::string> users;
    Number core_s, first, last;

    void Add(const Job& job) {
      ++jobs;
      if (job.user) users.insert(job.user.str());
      core_s = SumKnown(core_s, job.core_s);
      if (const std::optional<Window> span = SpanOf(job)) {
        first = MinKnown(first, span->since);
        last = std::max<Number>(last, span->until - 1);
      }
    }

    Row ToRow(std::string_view cluster, std::string_view account, Zone& zone) const {
      const auto day = [&](Number moment) { return moment ? Cell(zone.ToWall(*moment)) : Cell(); };
      const Cell core_hours = core_s ? Cell(static_cast<double>(*core_s) / kHour) : Cell();
      return {ToCell(cluster), ToCell(account), jobs, std::ssize(users), core_hours, day(first), day(last)};
    }
  };

  std::map<std::pair<std::string, std::string>, Sum> groups_;
  Sum all_;
};

// With those that share jobs with them.
std::set<SegmentKey> SegmentsChangedSince(const Manifest& before, const Manifest& now) {
  std::set<SegmentKey> keys;
  for (const auto& [key, segment] : now.segments) {
    const auto earlier = before.segments.find(key);
    if (earlier != before.segments.end() && earlier->second.records.hash == segment.records.hash) continue;
    keys.insert(key);
    for (const SegmentKey linked : LinkedSegments(now, key)) keys.insert(linked);
  }
  return keys;
}

}  // namespace

bool ForgetSummary::RemovesTheSameAs(const ForgetSummary& other) const {
  return job_identities == other.job_identities && jobs.rows == other.jobs.rows && record_count == other.record_count &&
         attachments == other.attachments && inputs.size() == other.inputs.size();
}

std::set<InputId> FindInputs(const Archive& archive, const std::string& name) {
  const std::string path = name == "-" ? name : std::filesystem::absolute(name).lexically_normal().string();
  const std::string folder = path.ends_with('/') ? path : path + '/';
  std::set<InputId> by_path, by_number;
  for (const LedgerEntry& entry : ReadLedger(archive)) {
    if (entry.path == path || entry.path.starts_with(folder)) by_path.insert(entry.id);
    if (ParseInteger(name) == entry.id) by_number.insert(entry.id);
  }
  if (!by_path.empty()) return by_path;
  if (!by_number.empty()) return by_number;
  throw Error(fmt::format("'{}' is none of the archive's inputs", name),
              "`effarchive info --all` gives their numbers and paths");
}

ForgetPlan PlanToForget(const Archive& archive, const ForgetRequest& request, const ForgetSummary* shown) {
  const Exclusions earlier = ReadExclusions(archive);
  ForgetPlan plan{.exclusion = request.ToExclusion(earlier.empty() ? RandomHashKey() : earlier.front().key)};
  ForgetSummary& summary = plan.summary;
  Exclusion& exclusion = plan.exclusion;
  plan.removal =
      std::make_unique<Removal>(archive, request.inputs.empty() ? Exclusions{exclusion} : Exclusions(), request.inputs);
  exclusion.made_at = std::time(nullptr);

  JobTally tally;
  std::atomic<bool> spares_jobs = false;
  const auto spares = [&](const Job& job) {
    const bool is_new = shown && !std::ranges::binary_search(shown->job_identities, IdentityOf(job));
    if (is_new) spares_jobs = true;
    return is_new;
  };
  const auto on_job = [&](const Job& job) {
    tally.Add(job);
    summary.job_identities.push_back(IdentityOf(job));
    // A wrong clock or zone can put a job in the future.
    exclusion.made_at = std::max(exclusion.made_at, job.submit.Or(job.start).Or(job.end).OrZero());
  };
  const auto on_record = [&, subject = exclusion.Subject()](const Record& record) {
    const std::string sketch = subject < Exclusion::kNameKinds ? SketchIfNameless(record, subject) : "";
    if (!sketch.empty()) exclusion.nameless_records.insert(KeyedHash(exclusion.key, sketch));
  };
  summary.inputs = ReadLedger(archive);
  plan.removal->Plan(SegmentsChangedSince({}, archive.manifest()), summary.inputs, {spares, on_job, on_record});
  plan.spares_jobs = spares_jobs;

  std::ranges::sort(summary.job_identities);
  summary.jobs = tally.ToTable(archive.zone());
  summary.job_count = plan.removal->job_count();
  summary.record_count = plan.removal->record_count();
  summary.path_count = plan.removal->path_count();
  std::erase_if(summary.inputs, [&](const LedgerEntry& entry) { return !request.inputs.contains(entry.id); });
  for (const std::string& name : AttachmentsOfData(archive)) {
    if (KindOfAttachment(name).holds(archive, name, request))
      summary.attachments.emplace(name, archive.manifest().attachments.at(name).hash);
  }
  return plan;
}

void Forget(Archive& archive, const ForgetRequest& request, const ForgetPlan& plan) {
  plan.removal->Apply(archive);
  for (const auto& [name, hash] : plan.summary.attachments) KindOfAttachment(name).forget(archive, name, request);
  if (!request.IsToStayOut()) return;
  Exclusions exclusions = ReadExclusions(archive);
  AddExclusion(plan.exclusion, exclusions);
  WriteExclusions(archive, exclusions);

  std::vector<LedgerEntry> ledger = ReadLedger(archive);
  for (LedgerEntry& entry : ledger) {
    if (entry.path.starts_with(kForgottenPathPrefix)) HidePath(entry, plan.exclusion.key);
  }
  ReplaceLedger(archive, ledger);
}

bool UndoForgetting(Archive& archive, const ForgetRequest& request) {
  Exclusions kept;
  bool has_undone = false;
  for (Exclusion& exclusion : ReadExclusions(archive)) {
    const Exclusion named = request.ToExclusion(exclusion.key);
    const std::size_t subject = exclusion.Subject();
    bool is_ended = subject == named.Subject();
    if (is_ended && subject < Exclusion::kNameKinds) {
      for (const std::uint64_t hash : named.names[subject]) has_undone |= exclusion.names[subject].erase(hash) > 0;
      is_ended = exclusion.names[subject].empty();
    }
    has_undone |= is_ended;
    if (!is_ended) kept.push_back(std::move(exclusion));
  }
  if (!has_undone) return false;
  WriteExclusions(archive, kept);
  MarkInputsAsChanged(archive);
  return true;
}

std::optional<std::int64_t> ForgetAgain(Archive& archive, const Manifest& before) {
  Exclusions exclusions = ReadExclusions(archive);
  if (exclusions.empty()) return std::nullopt;
  std::vector<LedgerEntry> added;
  for (const std::string& name : archive.AttachmentNames(kLedgerPrefix)) {
    if (!before.attachments.contains(name)) DecodeLedger(archive.ReadAttachment(name), added);
  }
  Removal removal(archive, std::move(exclusions));
  removal.Plan(SegmentsChangedSince(before, archive.manifest()), std::move(added), {});
  if (removal.IsEmpty()) return std::nullopt;
  removal.Apply(archive);
  return removal.job_count();
}

}  // namespace effarchive
