// What is said of a job that passes one of the limits in docs/limits.md. The job is kept, less what would not fit.
#pragma once

#include "parsers/parser.h"

namespace effarchive {

void WarnOfUnusableJs1(RecordSink& sink);

// These warn only if the list cannot be expanded.
void CheckHostList(std::string_view list, RecordSink& sink);
void CheckTaskList(std::string_view list, RecordSink& sink);

// Both, for an allocation. Most jobs have one host and no range, and cost two comparisons.
inline void CheckLists(const Record& job, RecordSink& sink) {
  constexpr std::string_view kShortestPastLimit = "[0-1000000]";
  if (job.node_list.view().size() >= kShortestPastLimit.size()) CheckHostList(job.node_list.view(), sink);
  if (job.id.range) CheckTaskList(job.id.range.view(), sink);
}

}  // namespace effarchive
