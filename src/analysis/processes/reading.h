// What support staff want to know from a look at `ps` or `top` on a job's node.
#pragma once

#include "analysis/processes/workers.h"
#include "result/document.h"

namespace effarchive {

// What the job has on that node, as far as it is known.
struct NodeShare {
  Number cpus, mem_bytes;
  std::string user;
};

struct NamedSnapshot {
  std::string name;
  ProcessSnapshot snapshot;
};

// For programs: a row for each snapshot.
Table SnapshotTable(std::span<const NamedSnapshot> snapshots, const NodeShare& share);
// For people: each in a few sentences, and its workers.
Document SnapshotPage(std::span<const NamedSnapshot> snapshots, const NodeShare& share);

}  // namespace effarchive
