// Summaries of a job in labelled lines: seff's, jobinfo's, jobstats', and those that sites' epilogues print.
#pragma once

#include <optional>
#include <string_view>

#include "parsers/joblog/layout.h"

namespace effarchive {

// Where the last one starts, whole or not; the text's size if it has none.
std::size_t LastSummaryStart(std::string_view text, std::span<const summary::SiteLine> site_lines);

// The job that the first PBS epilogue in the text names.
std::optional<JobId> FirstPbsJobNamed(std::string_view text);

}  // namespace effarchive
