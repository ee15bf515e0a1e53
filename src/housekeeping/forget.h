// Removing a user, a cluster, a period or an input from an archive, and keeping it out.
#pragma once

#include <map>
#include <memory>
#include <string>

#include "archive/ledger.h"
#include "archive/store/archive.h"
#include "housekeeping/forget_request.h"
#include "housekeeping/removal.h"
#include "result/table.h"

namespace effarchive {

// What would go, for people to look over.
struct ForgetSummary {
  Table jobs;                                 // Summed up by cluster and account.
  std::vector<std::uint64_t> job_identities;  // In order.
  std::int64_t job_count = 0, record_count = 0, path_count = 0;
  std::map<std::string, std::uint64_t> attachments;  // Those that change, with their hashes.
  std::vector<LedgerEntry> inputs;

  bool IsEmpty() const { return job_count + record_count + path_count == 0 && attachments.empty() && inputs.empty(); }
  bool RemovesTheSameAs(const ForgetSummary& other) const;
};

// It holds for the one transaction that it was made in.
struct ForgetPlan {
  ForgetSummary summary;
  bool spares_jobs = false;
  Exclusion exclusion;
  std::unique_ptr<Removal> removal;
};

// The inputs that a path, a folder above them, or a number of `info` names. Throws an Error if there are none.
std::set<InputId> FindInputs(const Archive& archive, const std::string& name);

// If the user was `shown` a summary, jobs that have come since are spared.
ForgetPlan PlanToForget(const Archive& archive, const ForgetRequest& request, const ForgetSummary* shown = nullptr);

// The caller wipes the file, in which old blocks may have left traces, and commits.
void Forget(Archive& archive, const ForgetRequest& request, const ForgetPlan& plan);

// Ends the exclusions that are about these names, or, if there are none, about a period alone. False if there is none.
bool UndoForgetting(Archive& archive, const ForgetRequest& request);

// Takes out again what an ingest or a merge has brought back since `before`, and returns how many jobs that was.
// Nothing if it changed nothing; otherwise the caller wipes the file.
std::optional<std::int64_t> ForgetAgain(Archive& archive, const Manifest& before);

}  // namespace effarchive
