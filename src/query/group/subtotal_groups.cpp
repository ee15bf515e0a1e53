#include "query/group/subtotal_groups.h"

#include <tbb/enumerable_thread_specific.h>

#include <unordered_map>

#include "archive/jobs.h"
#include "base/parallel.h"

namespace effarchive {

std::optional<std::map<Row, Tally>> GroupSubtotals(const JobSource& source, const Filter& filter, const GroupKeys& keys,
                                                   Needs needs) {
  const auto is_of_owner = [](const GroupKey* key) { return key->text == &Job::account || key->text == &Job::user; };
  if (!filter.SelectsAll() || !std::ranges::all_of(keys, is_of_owner) || needs.parts > Needs::kUsers ||
      source.Enriches(needs.Fields()) || !HasSubtotals(source.archive(), needs.sums)) {
    return std::nullopt;
  }
  tbb::enumerable_thread_specific<std::unordered_map<std::uint64_t, std::pair<Row, Tally>>> parts;
  ForEachInParallel(source.SegmentsFor(filter), [&](SegmentKey segment) {
    auto& part = parts.local();
    ReadSubtotals(source.archive(), segment,
                  [&](std::string_view account, std::string_view user, const Totals& totals) {
                    const auto name_of = [&](const GroupKey* key) { return key->text == &Job::user ? user : account; };
                    std::uint64_t hash = 0;
                    for (const GroupKey* key : keys) hash = MixHashes(hash, Hash(name_of(key)));
                    auto& [cells, tally] = part[hash];
                    while (cells.size() < keys.size()) cells.push_back(ToCell(name_of(keys[cells.size()])));
                    tally.totals += totals;
                    if (!user.empty()) tally.users.Add(Hash(user));
                  });
  });
  std::map<Row, Tally> groups;
  for (const auto& part : parts) {
    for (const auto& [hash, group] : part) groups.try_emplace(group.first, Tally{needs}).first->second += group.second;
  }
  return groups;
}

}  // namespace effarchive
