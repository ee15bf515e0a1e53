// Finds the group of each job, for one thread of a scan.
#pragma once

#include <functional>
#include <optional>
#include <set>

#include "query/group/keys.h"
#include "query/scan/scan.h"

namespace effarchive {

struct GroupingPlan {
  GroupKeys keys;  // With none, there is one group.
  Window window;
  FieldSet fields;  // What the groups read of a job.
  // About how much memory a group takes beyond its own size: at once, and for each of its jobs.
  std::size_t bytes_per_group = 0, bytes_per_job = 0;
  std::optional<Window> previous;  // Shares of this period are added too, and are marked.
  bool can_part_by_node = false;   // Otherwise the node is refused as a key.

  // With those of the keys and of the window.
  FieldSet AllFields() const;
};

struct GroupId {
  Row cells;      // One for each key.
  Window window;  // The plan's, or what the group's period has of it. Empty for an hour or a weekday, which recur.
};

// A job, or a part of one, and the group that it counts in.
struct GroupMember {
  const Job* job;
  std::uint64_t group;  // A hash of its keys.
  Share share;
  Window period;  // If time is a key.
};

class GroupFinder {
 public:
  using Take = std::function<void(std::span<const GroupMember>)>;

  GroupFinder(const GroupingPlan& plan, CellReader cells);

  void StartSegment() { hash_by_ordinal_.clear(); }
  void Find(std::span<const Job* const> jobs, const Take& take);
  GroupId IdOf(const GroupMember& member);

 private:
  bool IsTaken(const Job& job) const { return !has_arrays_ || job.id.IsArray(); }
  void MakeWholeMembers(std::span<const Job* const> jobs);
  void AddShares(const Job& job, const Take& take);
  void AddShare(const Job& job, Window window, bool is_previous = false);
  void AddParts(const Job& job, const Take& take);
  void HandOver(const Take& take);
  void HashKeys();
  std::uint64_t HashOfName(const GroupKey& key, const Job& job);

  const GroupingPlan& plan_;
  CellReader cells_;
  bool has_arrays_, has_time_, has_nodes_, has_cycles_;
  Window period_{0, 0};
  // The groups that the job in hand has counted in, where it may come to one twice.
  std::optional<std::set<std::pair<std::uint64_t, bool>>> counted_;
  std::vector<std::uint64_t> hash_by_ordinal_;
  TextPool hosts_;
  std::vector<Job> parts_;
  std::vector<GroupMember> members_;
};

}  // namespace effarchive
