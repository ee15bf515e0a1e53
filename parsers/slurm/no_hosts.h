// How Slurm's accounting shows a job that never had a node, in text and in JSON alike.
#pragma once

#include <string_view>

#include "base/strings.h"
#include "model/record.h"

namespace effarchive {

// `None assigned`, `None`, `(null)` or `(unknown)`.
inline bool NamesNoHosts(std::string_view hosts) {
  if (hosts.size() < 4 || ToLower(hosts[0]) != 'n' || ToLower(hosts[1]) != 'o') return hosts.starts_with('(');
  return EqualsIgnoringCase(hosts, "None") || EqualsIgnoringCase(hosts, "None assigned");
}

// For a job that its source shows to have held nothing. Before 22.05 the database gives every job that ended while it
// waited its end for a start, whether it was cancelled, missed its deadline or failed.
inline void DropStartIfNeverRun(Record& job) {
  const bool has_run = job.node_list || job.state == State::kCompleted || job.state == State::kRunning;
  if (!has_run && (job.elapsed_s == 0 || job.start == job.end)) job.start = {};
}

}  // namespace effarchive
