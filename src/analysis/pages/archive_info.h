#pragma once

#include <span>
#include <string>
#include <vector>

#include "query/scan/scan.h"
#include "result/document.h"

namespace effarchive {

// What an archive holds: its jobs and period, the days without data, its last inputs and the lines set aside.
Document ArchiveInfo(const JobSource& source, std::size_t most_rows);

// "centre.db holds 1,200 jobs (300 new)."
std::string DescribeGrowth(const Archive& archive, std::int64_t jobs_before);

// A sentence for each kind of doubt that there is.
std::vector<std::string> DescribeDoubts(const Doubts& doubts);
// For the sign that Ganglia and the scheduler call the hosts differently.
std::string DescribeNodesWithoutJobs(std::span<const std::string> nodes);

}  // namespace effarchive
