// The parts of a review. Each arranges figures that are already gathered; one without blocks is left out.
//
// To add one: gather its figures in figures.cpp, declare it here, and list it in review.cpp.
#pragma once

#include "analysis/review/figures.h"
#include "result/document.h"

namespace effarchive {

// summary.cpp
Blocks SummarySection(const Review& review, const Figures& figures);
// Its parts, a file each: what its figures should not be trusted for; the few things for a committee to act on; and
// when the hours were used, who has the most to give back, whether that is habit or size, and what kind of job it is.
std::vector<std::string> Caveats(const Review& review, const Group& all, bool judges_use);
// The site's remarks, and those caveats. A report that does not judge use leaves out the ones about measuring it.
Blocks OpeningBlocks(const Review& review, const Group& all, bool judges_use = true);
Facts ThingsToActOn(const Figures& figures);
std::vector<Chart> SummaryCharts(const Review& review, const Figures& figures);
// rankings.cpp
Blocks AccountsSection(const Review& review, const Figures& figures);
Blocks DepartmentsSection(const Review& review, const Figures& figures);
Blocks UsersSection(const Review& review, const Figures& figures);
Blocks MembersSection(const Review& review, const Figures& figures);
Blocks ClustersSection(const Review& review, const Figures& figures);
Blocks TenantsSection(const Review& review, const Figures& figures);
Blocks AdviceSection(const Review& review, const Figures& figures);
Blocks PartitionsSection(const Review& review, const Figures& figures);
Blocks LossesSection(const Review& review, const Figures& figures);
Blocks ArraysSection(const Review& review, const Figures& figures);
Blocks GpusSection(const Review& review, const Figures& figures);
Blocks FindingsSection(const Review& review, const Figures& figures);
// budgets.cpp
Blocks BudgetsSection(const Review& review, const Figures& figures);
// trend.cpp
Blocks TrendSection(const Review& review, const Figures& figures);
// jobs.cpp
Blocks HistogramsSection(const Review& review, const Figures& figures);
Blocks WorstJobsSection(const Review& review, const Figures& figures);
Blocks StuckJobsSection(const Review& review, const Figures& figures);
// method.cpp
Blocks MethodSection(const Review& review, const Figures& figures);

}  // namespace effarchive
