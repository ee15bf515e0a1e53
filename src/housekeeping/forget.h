// Removing a user, a cluster, a period or an input from an archive.
#pragma once

#include <map>
#include <string>

#include "archive/archive.h"
#include "archive/ledger.h"
#include "housekeeping/unwanted.h"
#include "housekeeping/verdicts.h"
#include "model/table.h"

namespace effarchive {

// What would go. It holds for the one transaction that it was made in.
struct ForgetPlan {
  Table jobs;  // Summed up by cluster and account.
  std::int64_t job_count = 0, record_count = 0;
  std::map<PartitionKey, Verdicts> partitions;  // Those that change.
  std::vector<std::string> attachments;         // Likewise.
  std::vector<LedgerEntry> inputs;

  bool IsEmpty() const { return partitions.empty() && attachments.empty() && inputs.empty(); }
};

// The inputs that a path, a folder above them, or a number of `info` names. Throws an Error if there are none.
std::set<InputId> FindInputs(const Archive& archive, const std::string& name);

ForgetPlan PlanToForget(const Archive& archive, const Unwanted& unwanted);

// The caller wipes the file, whose free pages hold old blocks, and commits.
void Forget(Archive& archive, const Unwanted& unwanted, const ForgetPlan& plan);

}  // namespace effarchive
