// Removing a user, a cluster, a period or an input from an archive, and keeping it out.
#pragma once

#include <map>
#include <string>

#include "archive/ledger.h"
#include "archive/store/archive.h"
#include "housekeeping/forget_request.h"
#include "result/table.h"

namespace effarchive {

// What would go, for people to look over.
struct ForgetSummary {
  Table jobs;                                 // Summed up by cluster and account.
  std::vector<std::uint64_t> job_identities;  // In order.
  std::int64_t job_count = 0, record_count = 0, path_count = 0, input_count = 0;
  std::int64_t run_count = 0;                        // Of jobs that stay.
  std::map<std::string, std::uint64_t> attachments;  // Those that change, with their hashes.
  std::vector<LedgerEntry> first_inputs;
  bool spares_jobs = false;

  bool IsEmpty() const { return job_count + record_count + path_count + input_count == 0 && attachments.empty(); }
  bool RemovesTheSameAs(const ForgetSummary& other) const;
};

// The inputs that a path, a folder above them, or a number of `info` names. Throws an Error if there are none.
std::set<InputId> FindInputs(const Archive& archive, const std::string& name);

ForgetSummary PreviewForgetting(const Archive& archive, const ForgetRequest& request);

// Commits, and leaves no trace in the file. If the user was `shown` a preview, jobs that have come since are spared,
// and any other change throws an Error.
ForgetSummary Forget(Archive& archive, const ForgetRequest& request, const ForgetSummary* shown = nullptr);

// Stops keeping out what lies wholly within the request and is about the same kind of name. The caller commits.
// Throws an Error if there is nothing of the sort.
void UndoForgetting(Archive& archive, const ForgetRequest& request);

// Commits what an ingest or a merge has added since `before`, but for what is kept out, and notes how much that was.
void CommitWithoutForgotten(Archive& archive, const Manifest& before);

// "3 jobs", or "3 jobs and 90 runs of recurring jobs".
std::string DescribeJobsAndRuns(std::int64_t jobs, std::int64_t runs);

}  // namespace effarchive
