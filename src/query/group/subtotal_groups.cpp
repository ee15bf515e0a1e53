#include "query/group/subtotal_groups.h"

#include <tbb/enumerable_thread_specific.h>
#include <tsl/robin_map.h>

#include <deque>

#include "archive/jobs.h"
#include "base/parallel.h"

namespace effarchive {
namespace {

// What one thread has added up.
class OwnerGroups {
 public:
  explicit OwnerGroups(GroupKeys keys) : keys_(std::move(keys)) { tallies_.reserve(1000); }

  void Add(std::string_view account, std::string_view user, const Totals& totals) {
    const std::uint64_t account_hash = Hash(account), user_hash = Hash(user);
    std::uint64_t hash = 0;
    for (const GroupKey* key : keys_) hash = MixHashes(hash, key->text == &Job::user ? user_hash : account_hash);
    const auto found = tallies_.find(hash);
    Tally& tally = found != tallies_.end() ? *found->second : *(tallies_[hash] = &NewGroup(account, user));
    tally.totals += totals;
    if (!user.empty()) tally.users.Add(user_hash);
  }

  const std::deque<std::pair<Row, Tally>>& groups() const { return groups_; }

 private:
  Tally& NewGroup(std::string_view account, std::string_view user) {
    auto& [cells, tally] = groups_.emplace_back();
    for (const GroupKey* key : keys_) cells.push_back(ToCell(key->text == &Job::user ? user : account));
    return tally;
  }

  GroupKeys keys_;
  std::deque<std::pair<Row, Tally>> groups_;
  tsl::robin_map<std::uint64_t, Tally*> tallies_;
};

}  // namespace

std::optional<std::map<Row, Tally>> GroupSubtotals(const JobSource& source, const Filter& filter, const GroupKeys& keys,
                                                   Needs needs) {
  const auto is_of_owner = [](const GroupKey* key) {
    return key->kind == GroupKey::Kind::kOfJob && (key->text == &Job::account || key->text == &Job::user);
  };
  if (!filter.SelectsAll() || !std::ranges::all_of(keys, is_of_owner) || needs.parts > Needs::kUsers || needs.total ||
      source.Enriches(needs.Fields()) || !HasSubtotals(source.archive(), needs.sums)) {
    return std::nullopt;
  }
  tbb::enumerable_thread_specific<OwnerGroups> parts(keys);
  ForEachInParallel(source.SegmentsFor(filter), [&](SegmentKey segment) {
    ReadSubtotals(source.archive(), segment, std::bind_front(&OwnerGroups::Add, &parts.local()));
  });
  std::map<Row, Tally> groups;
  for (const auto& part : parts) {
    for (const auto& [cells, tally] : part.groups()) groups.try_emplace(cells, Tally{needs}).first->second += tally;
  }
  return groups;
}

}  // namespace effarchive
