// The parts of a review. Each arranges figures that are already gathered; one without blocks is left out.
//
// To add one: gather its figures in figures.cpp, declare it here, and list it in review.cpp.
#pragma once

#include "analysis/review/figures.h"
#include "result/document.h"

namespace effarchive {

// summary.cpp
Section SummarySection(const Review& review, const Figures& figures);
// Its parts, a file each: what its figures should not be trusted for; the few things for a committee to act on; and
// when the hours were used, who has the most to give back, whether that is habit or size, and what kind of job it is.
std::vector<std::string> Caveats(const Review& review, const Figures& figures);
Facts ThingsToActOn(const Figures& figures);
std::vector<Chart> SummaryCharts(const Review& review, const Figures& figures);
// rankings.cpp
Section AccountsSection(const Review& review, const Figures& figures);
Section DepartmentsSection(const Review& review, const Figures& figures);
Section UsersSection(const Review& review, const Figures& figures);
Section MembersSection(const Review& review, const Figures& figures);
Section PartitionsSection(const Review& review, const Figures& figures);
Section LossesSection(const Review& review, const Figures& figures);
Section ArraysSection(const Review& review, const Figures& figures);
Section GpusSection(const Review& review, const Figures& figures);
Section FindingsSection(const Review& review, const Figures& figures);
// budgets.cpp
Section BudgetsSection(const Review& review, const Figures& figures);
// trend.cpp
Section TrendSection(const Review& review, const Figures& figures);
// jobs.cpp
Section HistogramsSection(const Review& review, const Figures& figures);
Section WorstJobsSection(const Review& review, const Figures& figures);
Section StuckJobsSection(const Review& review, const Figures& figures);
// method.cpp
Section MethodSection(const Review& review, const Figures& figures);

}  // namespace effarchive
