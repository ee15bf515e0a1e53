// Finds the group of each job, for one thread of a scan.
#pragma once

#include <tsl/robin_map.h>

#include <functional>
#include <optional>

#include "query/group/keys.h"
#include "query/scan/scan.h"

namespace effarchive {

struct GroupingPlan {
  GroupKeys keys;  // With none, there is one group.
  Window window;
  FieldSet fields;                 // What the groups read of a job.
  std::optional<Window> previous;  // Shares of this period are added too, and are marked.
  bool can_part_by_node = false;   // Otherwise the node is refused as a key.
};

struct GroupId {
  Row cells;      // One for each key.
  Window window;  // The plan's, or what the group's month has of it.
};

// Some jobs, with the group of each.
struct GroupMembers {
  std::span<const Job* const> jobs;
  std::span<const Share> shares;  // Empty where every job counts whole.
  std::span<const std::uint32_t> groups;
};

// Groups are numbered from 0 as they are met, and known by a 64-bit hash of their keys.
class GroupFinder {
 public:
  using Take = std::function<void(GroupMembers)>;

  GroupFinder(const GroupingPlan& plan, CellReader cells);

  void StartSegment() { hash_by_ordinal_.clear(); }
  void Find(std::span<const Job* const> jobs, const Take& take);

  tsl::robin_map<std::uint64_t, std::uint32_t> numbers;
  std::vector<GroupId> ids;

 private:
  void AddShares(const Job& job);
  void AddShare(const Job& job, Window window, bool is_previous = false);
  void AddParts(const Job& job, const Take& take);
  void Flush(const Take& take);
  std::uint64_t CodeOf(const GroupKey& key, const Job& job);
  std::uint32_t GroupOf(const Job& job);
  void AddGroup(const Job& job);

  const GroupingPlan& plan_;
  CellReader cells_;
  bool has_arrays_, has_months_, has_nodes_;
  Window month_{0, 0};
  std::vector<std::uint64_t> hash_by_ordinal_;
  TextPool hosts_;
  std::vector<const Job*> jobs_;
  std::vector<Share> shares_;
  std::vector<std::uint32_t> groups_;
};

}  // namespace effarchive
