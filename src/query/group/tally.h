// All that can be gathered of a group of jobs. Only what is asked for is gathered.
#pragma once

#include <vector>

#include "base/statistics.h"
#include "model/totals.h"
#include "query/group/group_finder.h"

namespace effarchive {

struct Needs {
  // What is no sum: see the members of Tally.
  enum Part : std::uint8_t { kUsers = 1, kWaits = 2, kSpread = 4, kPartitions = 8, kSpan = 16 };

  MeasureSet sums = 0;
  unsigned parts = 0;
  bool node_use = false;  // It takes a scan of its own: see NodeUses.
  bool total = false;     // A row is set against that of all rows.

  bool Has(Part part) const { return (parts & part) != 0; }
  FieldSet Fields() const;
  GroupingPlan Plan(GroupKeys keys, Window window) const;
  friend Needs operator|(Needs a, Needs b) {
    return {a.sums | b.sums, a.parts | b.parts, a.node_use || b.node_use, a.total || b.total};
  }
};

struct Tally {
  Needs needs;
  DistinctTexts users;
  Totals totals;
  std::vector<std::int64_t> waits_s;
  std::vector<std::int64_t> elapsed_s, peak_bytes;  // The spread: of whole jobs that ran and have ended.
  std::vector<const PartitionProfile*> partitions;
  Sum counted_core_ms, counted_gpu_ms;  // What they held at the times that count as capacity.
  Number first_moment, last_moment;

  [[gnu::always_inline]] void Add(const Job& job, const Share& share) {
    if (needs.Has(Needs::kUsers)) users.Add(job.user);
    totals.Add(job, share, needs.sums);
    if (needs.parts > Needs::kUsers) AddOtherParts(job, share);
  }
  // Takes the parts that this one needs.
  Tally& operator+=(const Tally& other);

 private:
  void AddOtherParts(const Job& job, const Share& share);
  void AddCountedTime(const Job& job, const Share& share);
  void AddPartition(const PartitionProfile* partition);
};

}  // namespace effarchive
