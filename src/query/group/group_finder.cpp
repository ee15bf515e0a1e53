#include "query/group/group_finder.h"

#include <set>

#include "base/calendar.h"
#include "base/error.h"
#include "query/nodes/job_parts.h"

namespace effarchive {

FieldSet GroupingPlan::AllFields() const {
  if (HasKey(keys, GroupKey::Kind::kNode) && !can_part_by_node)
    throw Error("these figures are of whole jobs, and cannot be parted by node",
                "`effarchive report --by node` ranks nodes");
  FieldSet all = fields | kShareFields | (window.IsAllTime() ? FieldSet() : WindowFields());
  for (const GroupKey* key : keys) all |= key->column.needs;
  return all;
}

GroupFinder::GroupFinder(const GroupingPlan& plan, CellReader cells)
    : plan_(plan),
      cells_(std::move(cells)),
      has_arrays_(HasKey(plan.keys, GroupKey::Kind::kArray)),
      has_months_(HasKey(plan.keys, GroupKey::Kind::kMonth)),
      has_nodes_(HasKey(plan.keys, GroupKey::Kind::kNode)) {}

void GroupFinder::Find(std::span<const Job* const> jobs, const Take& take) {
  if (plan_.window.IsAllTime() && !has_months_ && !has_nodes_) {
    MakeWholeMembers(jobs);
  } else {
    members_.clear();
    for (const Job* job : jobs) {
      if (IsTaken(*job)) has_nodes_ ? AddParts(*job, take) : AddShares(*job);
    }
  }
  HashKeys();
  take(members_);
}

void GroupFinder::MakeWholeMembers(std::span<const Job* const> jobs) {
  members_.resize(jobs.size());
  auto member = members_.begin();
  for (const Job* job : jobs) {
    // Made in place, since a copy would wait for its parts to be written.
    if (IsTaken(*job)) new (&*member++) GroupMember{job, 0, WholeOf(*job)};
  }
  members_.erase(member, members_.end());
}

GroupId GroupFinder::IdOf(const GroupMember& member) {
  GroupId id{.window = has_months_ ? member.month.Within(plan_.window) : plan_.window};
  id.cells.reserve(plan_.keys.size());
  for (const GroupKey* key : plan_.keys) {
    const bool is_month = key->kind == GroupKey::Kind::kMonth;
    id.cells.push_back(is_month ? FormatMonth(cells_.zone.ToWall(member.month.until - 1))
                                : cells_.Read(key->column, *member.job));
  }
  return id;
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
  members_.push_back({&job, 0, *share, month_});
  members_.back().share.is_previous = is_previous;
}

// A batch of parts at a time, since a job may have thousands.
void GroupFinder::AddParts(const Job& job, const Take& take) {
  constexpr std::size_t kPartsAtOnce = 32;
  std::set<std::pair<std::uint64_t, bool>> counted;  // A job may be requeued onto the same node.
  const auto hand_over = [&] {
    HashKeys();
    for (GroupMember& member : members_)
      member.share.is_repeat = job.runs && !counted.emplace(member.group, member.share.is_previous).second;
    take(members_);
    members_.clear();
    parts_.clear();
  };
  parts_.reserve(kPartsAtOnce);  // The members point into it.
  ForEachPartOnNode(job, hosts_, [&](const Job& part) {
    AddShares(parts_.emplace_back(part));
    if (parts_.size() == kPartsAtOnce) hand_over();
  });
  hand_over();
}

void GroupFinder::HashKeys() {
  for (const GroupKey* key : plan_.keys) {
    const auto mix = [&](auto code_of) {
      for (GroupMember& member : members_) member.group = MixHashes(member.group, code_of(member));
    };
    if (key->kind == GroupKey::Kind::kMonth) {
      mix([](const GroupMember& member) { return member.month.since; });
    } else if (key->kind == GroupKey::Kind::kOfName) {
      mix([&](const GroupMember& member) { return HashOfName(*key, *member.job); });
    } else if (key->text) {
      mix([text = key->text](const GroupMember& member) { return (member.job->*text).hash(); });
    } else {
      mix([&](const GroupMember& member) { return key->code(*member.job); });
    }
  }
}

std::uint64_t GroupFinder::HashOfName(const GroupKey& key, const Job& job) {
  const std::size_t ordinal = (job.*key.text).ordinal();
  if (ordinal >= hash_by_ordinal_.size()) hash_by_ordinal_.resize(2 * ordinal + 1);
  std::uint64_t& hash = hash_by_ordinal_[ordinal];
  return hash != 0 ? hash : hash = Hash(TextOf(key.column.read(job)));
}

}  // namespace effarchive
