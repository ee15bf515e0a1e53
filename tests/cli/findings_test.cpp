#include <gmock/gmock.h>

#include "support/sacct_job.h"
#include "support/shell.h"

namespace effarchive {
namespace {

using ::testing::HasSubstr;

class Findings : public ::testing::Test, protected testing::Shell {};

TEST_F(Findings, ShowInTheRankingTheColumnAndTheJobsPage) {
  Out("effarchive ingest " + Write("dump", testing::SacctDump({{.cpus = 16, .busy_cores = 1, .peak_gib = 0.5}})));
  EXPECT_EQ(Csv("effarchive findings").at(0)["finding"], "serial");
  EXPECT_EQ(Out("effarchive jobs --where 'findings~serial' --format jobid"), "1\n");
  EXPECT_THAT(Out("effarchive job 1"), HasSubstr("serial (15.0 core-hours): It kept 1.0 of 16 cores busy"));
  Write("site.toml", "findings.min_elapsed_s = '2h'");
  EXPECT_THAT(Shell::Run("effarchive findings --config site.toml").err, HasSubstr("no rule fires"));
}

TEST_F(Findings, AJobsPageOpensWithItsVerdictAndItsLines) {
  const testing::SacctJob serial{.cpus = 16, .busy_cores = 1, .peak_gib = 0.5};
  Out("effarchive ingest " + Write("dump", testing::SacctDump({serial, serial})));
  EXPECT_THAT(Out("effarchive job 1"),
              ::testing::ContainsRegex("^Job 1\n\nThis job held 16.0 core-hours and wasted 15.0 of them \\(94%\\): "
                                       ".*#SBATCH --cpus-per-task=1\n.*\nResources\n"));
  EXPECT_THAT(Out("effarchive job 1 --explain"), ::testing::ContainsRegex("\nCPUs +16.00 +1.00 "));
  EXPECT_THAT(Out("effarchive job 1 --format json"), HasSubstr("\"wasted_hours\": 15"));
}

TEST_F(Findings, AJobsPageSaysWhyItHeldMoreThanItsCores) {
  EXPECT_THAT(Out("effarchive job 481941 --read sample-data/sacct"),
              HasSubstr("Its memory kept 21 cores from others, where it had 16, by an estimate"));
}

TEST_F(Findings, WhatIsNotKnownIsNotTakenForIdle) {
  Out("effarchive ingest " + Write("dump", "JobID|JobName|State|AllocCPUS\n1|jupyter|TIMEOUT|4\n"));
  EXPECT_THAT(Out("effarchive job 1"), HasSubstr("It is not known what this job held. Its work was lost"));
}

TEST_F(Findings, AnArraysIdSumsUpItsTasks) {
  Out("effarchive ingest " +
      Write("dump", testing::SacctDump({{.id = "7_1", .busy_cores = 1, .peak_gib = 1},
                                        {.id = "7_2", .state = "FAILED", .busy_cores = 1, .peak_gib = 1}})));
  EXPECT_THAT(Out("effarchive job 7"), HasSubstr("This array of 2 tasks held 8.0 core-hours and wasted 6.0 of them"));
  EXPECT_THAT(Out("effarchive job 7_1"), HasSubstr("This job held 4.0"));
}

TEST_F(Findings, TopCountsGroupsWhereThereIsOneKey) {
  Out("effarchive ingest sample-data/sacct");
  EXPECT_EQ(Out("effarchive findings --by user --top 10 --format csv | sed 1d | cut -d, -f1 | sort -u | wc -l"),
            "10\n");
  EXPECT_EQ(Csv("effarchive findings --top 10").size(), 10);
}

TEST_F(Findings, AreComparedWithAnyPeriod) {
  Out("effarchive ingest sample-data/sacct");
  const std::string serial = "effarchive findings --by user --user u026 --rule serial ";
  const auto october = Csv(serial + "--month 2025-10").at(0);
  const auto later = Csv(serial + "--since 2025-11-10 --compare 2025-10-01..2025-10-31").at(0);
  EXPECT_EQ(later.at("previous_cost_hours"), october.at("cost_hours"));
  EXPECT_EQ(later.at("jobs") + " " + later.at("cost_hours_change"), "0 -100");
  EXPECT_EQ(Csv("effarchive report --by all --month 2025-10 --compare 2025-11").at(0).at("previous_core_hours"),
            Csv("effarchive report --by all --month 2025-11").at(0).at("core_hours"));
}

TEST_F(Findings, APeriodWithoutJobsIsUnknownInAComparison) {
  Out("effarchive ingest sample-data/sacct");
  const std::string compared = "effarchive findings --month 2025-11 --compare 2024-11";
  EXPECT_EQ(Csv(compared).at(0).at("previous_cost_hours"), "");
  EXPECT_THAT(Shell::Run(compared).err, HasSubstr("2024-11 has 30 days without data"));
  EXPECT_THAT(Csv("effarchive findings --month 2026-03 --compare 2025-11"), ::testing::IsEmpty());
}

TEST_F(Findings, WithoutAnyTheLettersSayWhy) {
  Out("effarchive ingest sample-data/sacct");
  EXPECT_THAT(Shell::Run("effarchive letters --month 2024-11").err, HasSubstr("no jobs match"));
  EXPECT_THAT(Shell::Run("effarchive letters --month 2025-11 --user u003").err, HasSubstr("no one has enough waste"));
}

TEST_F(Findings, DoNotDependOnThreads) {
  Out("effarchive ingest sample-data/sacct");
  EXPECT_EQ(Out("effarchive findings --format csv --threads 1"), Out("effarchive findings --format csv --threads 4"));
}

}  // namespace
}  // namespace effarchive
