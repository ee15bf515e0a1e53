// What the nodes did while they ran the jobs of each group of a ranking.
#pragma once

#include <tsl/robin_map.h>

#include "model/sum.h"
#include "query/group/group_finder.h"
#include "query/nodes/join.h"

namespace effarchive {

// Means over the time in which a node ran any of a group's jobs.
struct NodeUse {
  Real held_cpus, busy_cpus, load, gpu_use, coverage;
};

// It goes through the runs in order of start, with their hosts still as ranges. A node's time under a group's jobs
// then grows at one end only, so no stay need be kept, except on the nodes that have series.
class NodeUses {
 public:
  NodeUses(const JobSource& source, const NodeJoin& join, const Filter& filter, GroupKeys keys);

  // On any thread.
  NodeUse Of(const GroupId& group, Sum core_ms) const;

 private:
  std::uint64_t HashOfOtherKeys(const std::function<Cell(std::size_t key)>& cell_of) const;
  void AddStay(std::uint64_t others, Window stay, std::string_view hosts, std::string_view cluster);

  const NodeJoin& join_;
  GroupKeys keys_;
  bool has_nodes_;
  // By the hash of a group and a node: until when the node is held, so far.
  tsl::robin_map<std::uint64_t, std::int64_t> held_until_;
  std::size_t size_to_prune_at_ = 0;
  tsl::robin_map<std::uint64_t, std::int64_t> held_s_;
  std::unordered_map<std::uint64_t, std::map<std::size_t, std::vector<Window>>> stays_by_series_;
};

}  // namespace effarchive
