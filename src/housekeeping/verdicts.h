// Which records `forget` removes. Users name jobs, but the archive holds records, and most of those (steps, logs, rows
// with only a raw id) do not say whose they are.
#pragma once

#include <vector>

#include "archive/archive.h"
#include "housekeeping/unwanted.h"

namespace effarchive {

struct Verdicts {
  std::vector<bool> goes;  // For each of a partition's records, in the order of LoadRecords.
  bool has_change = false;
};

// Shows `on_job` each job of the partition that goes. Changes nothing.
Verdicts JudgePartition(const Archive& archive, PartitionKey key, const Unwanted& unwanted,
                        const std::function<void(const Job&)>& on_job);

}  // namespace effarchive
