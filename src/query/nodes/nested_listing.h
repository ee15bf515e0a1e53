// The listing of `jobs --gpu`: under each job a row for each measured node, and under that one for each GPU.
#pragma once

#include "query/nodes/join.h"
#include "query/scan/listing.h"

namespace effarchive {

enum class Nesting {
  kIndented,  // For people: nodes and GPUs are named in the job's column.
  kKeyed,     // For programs: every row has job_id, node and gpu.
};

// As ListJobs.
bool ListJobsWithNodes(const JobSource& source, const NodeJoin& join, const Filter& filter, Listing listing,
                       Nesting nesting, TableSink& sink);

}  // namespace effarchive
