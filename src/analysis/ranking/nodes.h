// The ranking by node: what the jobs held and used there, against what the node's own series show.
#pragma once

#include <span>

#include "query/group/grouping.h"

namespace effarchive {

// As Report, which calls it where one of the keys is the node.
Table ReportByNode(const JobSource& source, const Filter& filter, std::span<const GroupKey* const> keys);

}  // namespace effarchive
