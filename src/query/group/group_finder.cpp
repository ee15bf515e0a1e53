#include "query/group/group_finder.h"

#include <set>

#include "base/calendar.h"
#include "query/nodes/job_parts.h"

namespace effarchive {

GroupFinder::GroupFinder(const GroupingPlan& plan, CellReader cells)
    : plan_(plan),
      cells_(std::move(cells)),
      has_arrays_(HasKey(plan.keys, GroupKey::Kind::kArray)),
      has_months_(HasKey(plan.keys, GroupKey::Kind::kMonth)),
      has_nodes_(HasKey(plan.keys, GroupKey::Kind::kNode)) {}

[[gnu::always_inline]] inline std::uint64_t GroupFinder::CodeOf(const GroupKey& key, const Job& job) {
  if (!key.text) return key.code ? key.code(job) : month_.since;
  const Text text = job.*key.text;
  if (key.kind != GroupKey::Kind::kOfName) return text.hash();
  if (text.ordinal() >= hash_by_ordinal_.size()) hash_by_ordinal_.resize(2 * text.ordinal() + 1);
  std::uint64_t& hash = hash_by_ordinal_[text.ordinal()];
  return hash != 0 ? hash : hash = Hash(TextOf(key.column.read(job)));
}

[[gnu::always_inline]] inline std::uint32_t GroupFinder::GroupOf(const Job& job) {
  std::uint64_t hash = 0;
  for (const GroupKey* key : plan_.keys) hash = MixHashes(hash, CodeOf(*key, job));
  if (const auto found = numbers.find(hash); found != numbers.end()) return found->second;
  AddGroup(job);
  return numbers[hash] = ids.size() - 1;
}

void GroupFinder::AddGroup(const Job& job) {
  GroupId& id = ids.emplace_back(GroupId{.window = has_months_ ? month_.Within(plan_.window) : plan_.window});
  id.cells.reserve(plan_.keys.size());
  for (const GroupKey* key : plan_.keys) {
    const bool is_month = key->kind == GroupKey::Kind::kMonth;
    id.cells.push_back(is_month ? FormatMonth(cells_.zone.ToWall(month_.until - 1)) : cells_.Read(key->column, job));
  }
}

void GroupFinder::Find(std::span<const Job* const> jobs, const Take& take) {
  const bool is_each_whole = plan_.window.IsAllTime() && !has_months_ && !has_nodes_;
  for (const Job* job : jobs) {
    if (has_arrays_ && !job->id.IsArray()) continue;
    if (is_each_whole) {
      jobs_.push_back(job);
      groups_.push_back(GroupOf(*job));
    } else if (has_nodes_) {
      AddParts(*job, take);
    } else {
      AddShares(*job);
    }
  }
  Flush(take);
}

void GroupFinder::AddShares(const Job& job) {
  if (plan_.previous) AddShare(job, *plan_.previous, /*is_previous=*/true);
  if (!has_months_) return AddShare(job, plan_.window);
  const Window span = SpanOf(job).value_or(Window{0, 0}).Within(plan_.window);
  for (std::int64_t moment = span.since; moment < span.until; moment = std::max(moment + 1, month_.until)) {
    if (!month_.Holds(moment)) month_ = MonthAround(cells_.zone.ToWall(moment), cells_.zone);
    AddShare(job, month_.Within(plan_.window));
  }
}

void GroupFinder::AddShare(const Job& job, Window window, bool is_previous) {
  const std::optional<Share> share = ShareIn(job, window);
  if (!share) return;
  jobs_.push_back(&job);
  shares_.emplace_back(*share).is_previous = is_previous;
  groups_.push_back(GroupOf(job));
}

void GroupFinder::AddParts(const Job& job, const Take& take) {
  std::set<std::pair<std::uint32_t, bool>> counted;  // A job may be requeued onto the same node.
  ForEachPartOnNode(job, hosts_, [&](const Job& part) {
    AddShares(part);
    for (std::size_t i = 0; job.runs && i < shares_.size(); ++i)
      shares_[i].is_repeat = !counted.emplace(groups_[i], shares_[i].is_previous).second;
    Flush(take);
  });
}

void GroupFinder::Flush(const Take& take) {
  take({jobs_, shares_, groups_});
  jobs_.clear();
  shares_.clear();
  groups_.clear();
}

}  // namespace effarchive
