// What --fair and --compare add to `report`.
#pragma once

#include <functional>
#include <span>
#include <string>

#include "cli/job_reader.h"
#include "query/group/grouping.h"
#include "reports/writer.h"

namespace effarchive {

// By --fair, or by naming one of them in --sort or --columns.
bool WantsFairColumns(const Arguments& arguments);
std::string FairColumnsHelp();

// Of the many columns, people get those that decide a ranking, unless they chose their own.
void ArrangeFairColumns(const Arguments& arguments, const OutputFormat& format, std::size_t key_count, Table& table);
// Empty unless some figure rests on an estimate.
std::string DescribeEstimates(const Table& table);

// `rank` makes the same report for another filter.
void CompareWithPrevious(const JobReader& reader, std::span<const GroupKey* const> keys,
                         const std::function<Table(const Filter&)>& rank, Table& table);

}  // namespace effarchive
