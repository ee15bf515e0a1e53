#include "housekeeping/forget.h"

#include <fmt/format.h>

#include <algorithm>
#include <mutex>

#include "archive/records.h"
#include "archive/updater.h"
#include "housekeeping/attachment_kinds.h"
#include "housekeeping/input_map.h"
#include "model/error.h"
#include "model/parallel.h"
#include "model/strings.h"

namespace effarchive {
namespace {

// The jobs that go, for people to look over. Several threads may add to it.
class JobTally {
 public:
  void Add(const Job& job) {
    const std::lock_guard lock(mutex_);
    groups_[{job.cluster.str(), job.account.str()}].Add(job);
    all_.Add(job);
  }

  std::int64_t count() const { return all_.jobs; }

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

  std::mutex mutex_;
  std::map<std::pair<std::string, std::string>, Sum> groups_;
  Sum all_;
};

bool HasWord(std::string_view text, std::string_view word) {
  const auto is_edge = [&](std::size_t at) { return at >= text.size() || !(IsLetter(text[at]) || IsDigit(text[at])); };
  for (std::size_t at = text.find(word); at != std::string_view::npos; at = text.find(word, at + 1)) {
    if (is_edge(at - 1) && is_edge(at + word.size())) return true;
  }
  return false;
}

// An entry stays, so that a folder's ingest does not bring its jobs back, but ceases to name whoever is forgotten.
void StrikeNames(LedgerEntry& entry, const Unwanted& unwanted) {
  if (!unwanted.period.IsAllTime()) return;
  const std::vector<std::string>& names = !unwanted.users.empty()      ? unwanted.users
                                          : !unwanted.accounts.empty() ? unwanted.accounts
                                                                       : unwanted.clusters;
  for (const std::string& name : names) {
    if (HasWord(entry.path, name) || HasWord(entry.options, name)) {
      entry.path = ForgottenPath(entry.path, std::exchange(entry.options, ""));
    }
    std::erase_if(entry.rejections, [&](const RejectedLine& rejection) { return HasWord(rejection.cause, name); });
  }
}

}  // namespace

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

ForgetPlan PlanToForget(const Archive& archive, const Unwanted& unwanted) {
  ForgetPlan plan;
  JobTally tally;
  std::mutex mutex;
  ForEachInParallel(archive.manifest().partitions, [&](const auto& entry) {
    Verdicts verdicts = JudgePartition(archive, entry.first, unwanted, [&](const Job& job) { tally.Add(job); });
    if (!verdicts.has_change) return;
    const std::lock_guard lock(mutex);
    plan.record_count += std::count(verdicts.goes.begin(), verdicts.goes.end(), true);
    plan.partitions.emplace(entry.first, std::move(verdicts));
  });
  plan.jobs = tally.ToTable(archive.zone());
  plan.job_count = tally.count();

  plan.inputs = ReadLedger(archive);
  std::erase_if(plan.inputs, [&](const LedgerEntry& entry) { return !unwanted.inputs.contains(entry.id); });
  for (const std::string& name : AttachmentsBesideLedger(archive)) {
    if (KindOfAttachment(name).holds(archive, name, unwanted)) plan.attachments.push_back(name);
  }
  return plan;
}

void Forget(Archive& archive, const Unwanted& unwanted, const ForgetPlan& plan) {
  std::vector<LedgerEntry> ledger = ReadLedger(archive);
  std::erase_if(ledger, [&](const LedgerEntry& entry) { return unwanted.inputs.contains(entry.id); });
  InputMap kept_inputs;
  for (LedgerEntry& entry : ledger) {
    StrikeNames(entry, unwanted);
    kept_inputs.emplace(entry.id, entry.id);
  }
  ReplaceLedger(archive, ledger);

  Updater updater(archive);
  ForEachInParallel(plan.partitions, [&](const auto& entry) {
    RecordBatch batch;
    LoadRecords(archive, entry.first, batch);
    RenumberInputs(batch.records, kept_inputs, batch.texts);
    NumberedRecords kept;
    for (std::size_t i = 0; i < batch.records.size(); ++i) {
      if (!entry.second.goes[i]) kept.push_back(NumberedRecord::Of(batch.records[i]));
    }
    updater.Replace(entry.first, std::move(kept));
  });
  updater.Finish();
  for (const std::string& name : plan.attachments) KindOfAttachment(name).forget(archive, name, unwanted);
}

}  // namespace effarchive
