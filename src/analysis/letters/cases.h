// Who is worth writing to, and about what.
#pragma once

#include <functional>
#include <string>
#include <vector>

#include "analysis/advice/wording.h"
#include "analysis/analysed_archive.h"
#include "analysis/ranking/group.h"

namespace effarchive {

// One workload that should change.
struct WorkloadCase {
  Group jobs;                           // Its keys are the user and the workload.
  std::string account;                  // Of its most wasteful job.
  std::vector<std::string> worst_jobs;  // The most wasteful first.
  std::vector<std::string> findings;    // The ids of its main causes.
  std::string advice;                   // On those, in sentences.
  EditInWords edit;
  std::string note_on_edit;

  std::string_view name() const { return TextOf(jobs.id.cells.back()); }
};

struct UserCase {
  Group jobs;
  std::vector<WorkloadCase> workloads;  // One to three, the most to win back first.
};

// The users who have a rank, in its order, less those that `is_due` turns down.
std::vector<UserCase> FindUserCases(const AnalysedArchive& archive, const Filter& filter,
                                    const std::function<bool(std::string_view user)>& is_due, std::size_t top);

}  // namespace effarchive
