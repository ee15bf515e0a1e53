#pragma once

#include <string>
#include <vector>

#include "model/document.h"
#include "query/scan.h"

namespace effarchive {

// What an archive holds: its jobs and period, the days without data, its last inputs and the lines set aside.
Document ArchiveInfo(const JobSource& source, std::size_t most_rows);

// A sentence for each kind of doubt that there is.
std::vector<std::string> DescribeDoubts(const Doubts& doubts);

}  // namespace effarchive
