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
      has_time_(HasKey(plan.keys, GroupKey::Kind::kTime)),
      has_nodes_(HasKey(plan.keys, GroupKey::Kind::kNode)),
      has_cycles_(std::ranges::any_of(plan.keys,
                                      [](const GroupKey* key) { return key->period && key->period->cycle_s > 0; })) {}

void GroupFinder::Find(std::span<const Job* const> jobs, const Take& take) {
  if (plan_.window.IsAllTime() && !has_time_ && !has_nodes_) {
    MakeWholeMembers(jobs);
    HashKeys();
    return take(members_);
  }
  for (const Job* job : jobs) {
    if (!IsTaken(*job)) continue;
    // A job may be requeued onto the same node, or run at the same hour of several days.
    counted_.reset();
    if (has_cycles_ || (has_nodes_ && job->runs)) counted_.emplace();
    has_nodes_ ? AddParts(*job, take) : AddShares(*job, take);
    if (counted_) HandOver(take);
  }
  HandOver(take);
}

void GroupFinder::HandOver(const Take& take) {
  HashKeys();
  for (std::size_t i = 0; counted_ && i < members_.size(); ++i)
    members_[i].share.is_repeat = !counted_->emplace(members_[i].group, members_[i].share.is_previous).second;
  if (!members_.empty()) take(members_);
  members_.clear();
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
  GroupId id{.window = has_cycles_ ? Window{0, 0} : has_time_ ? member.period.Within(plan_.window) : plan_.window};
  id.cells.reserve(plan_.keys.size());
  for (const GroupKey* key : plan_.keys)
    id.cells.push_back(key->period ? key->period->LabelAt(member.period.until - 1, cells_.zone)
                                   : cells_.Read(key->column, *member.job));
  return id;
}

void GroupFinder::AddShares(const Job& job, const Take& take) {
  constexpr std::size_t kSharesAtOnce = 256;
  if (plan_.previous) AddShare(job, *plan_.previous, /*is_previous=*/true);
  if (!has_time_) return AddShare(job, plan_.window);
  const Window span = SpanOf(job).value_or(Window{0, 0}).Within(plan_.window);
  for (std::int64_t moment = span.since; moment < span.until; moment = period_.until) {
    if (!period_.Holds(moment)) period_ = PeriodAround(moment, plan_.keys, cells_.zone);
    AddShare(job, period_.Within(plan_.window).Within({.since = moment}));
    if (members_.size() >= kSharesAtOnce) HandOver(take);
  }
}

void GroupFinder::AddShare(const Job& job, Window window, bool is_previous) {
  const std::optional<Share> share = ShareIn(job, window);
  if (!share) return;
  members_.push_back({&job, 0, *share, period_});
  members_.back().share.is_previous = is_previous;
}

// A batch of parts at a time, since a job may have thousands.
void GroupFinder::AddParts(const Job& job, const Take& take) {
  constexpr std::size_t kPartsAtOnce = 32;
  const auto hand_over = [&] {
    HandOver(take);
    parts_.clear();
  };
  parts_.reserve(kPartsAtOnce);  // The members point into it.
  ForEachPartOnNode(job, hosts_, [&](const Job& part) {
    AddShares(parts_.emplace_back(part), take);
    if (parts_.size() == kPartsAtOnce) hand_over();
  });
  hand_over();
}

void GroupFinder::HashKeys() {
  for (const GroupKey* key : plan_.keys) {
    const auto mix = [&](auto code_of) {
      for (GroupMember& member : members_) member.group = MixHashes(member.group, code_of(member));
    };
    if (key->period) {
      mix([&](const GroupMember& member) { return key->period->CodeAt(member.period.until - 1, cells_.zone); });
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
