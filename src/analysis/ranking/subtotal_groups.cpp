#include "analysis/ranking/subtotal_groups.h"

#include <tbb/enumerable_thread_specific.h>

#include <unordered_map>

#include "archive/jobs.h"
#include "base/parallel.h"

namespace effarchive {
namespace {

// One thread's part of the groups.
class OwnerGroups {
 public:
  explicit OwnerGroups(std::span<const GroupKey* const> keys)
      : keys_(keys), is_by_account_(IsBy(&Job::account)), is_by_user_(IsBy(&Job::user)) {}

  void Add(std::string_view account_name, std::string_view user_name, const Totals& totals) {
    const Text user = names_.Intern(user_name);
    const Text key_account = is_by_account_ ? names_.Intern(account_name) : Text();
    const Text key_user = is_by_user_ ? user : Text();
    Group& group = groups_[std::uint64_t{key_account.ordinal()} << 32 | key_user.ordinal()];
    group.account = key_account;
    group.user = key_user;
    group.sums.totals += totals;
    group.sums.users.Add(user);
  }

  void AddTo(std::map<Row, GroupTotals>& all) const {
    for (const auto& [ordinals, group] : groups_) {
      const Job owner{{.user = group.user, .account = group.account}};
      Row cells;
      for (const GroupKey* key : keys_) cells.push_back(key->read(owner));
      all[std::move(cells)] += group.sums;
    }
  }

 private:
  struct Group {
    Text account, user;
    GroupTotals sums;
  };

  bool IsBy(Text Job::*text) const { return std::ranges::count(keys_, text, &GroupKey::text) > 0; }

  std::span<const GroupKey* const> keys_;
  bool is_by_account_, is_by_user_;
  TextPool names_;
  std::unordered_map<std::uint64_t, Group> groups_;
};

}  // namespace

std::optional<std::map<Row, GroupTotals>> GroupSubtotals(const JobSource& source, const Filter& filter,
                                                         std::span<const GroupKey* const> keys) {
  const auto is_of_owner = [](const GroupKey* key) { return key->text == &Job::account || key->text == &Job::user; };
  if (!filter.SelectsAll() || !std::ranges::all_of(keys, is_of_owner) || source.Enriches(GroupTotals::Fields()) ||
      !HasSubtotals(source.archive())) {
    return std::nullopt;
  }
  tbb::enumerable_thread_specific<OwnerGroups> parts(keys);
  ForEachInParallel(source.SegmentsFor(filter), [&](SegmentKey key) {
    ReadSubtotals(source.archive(), key, std::bind_front(&OwnerGroups::Add, &parts.local()));
  });
  std::map<Row, GroupTotals> groups;
  for (const OwnerGroups& part : parts) part.AddTo(groups);
  return groups;
}

}  // namespace effarchive
