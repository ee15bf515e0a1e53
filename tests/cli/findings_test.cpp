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

TEST_F(Findings, DoNotDependOnThreads) {
  Out("effarchive ingest sample-data/sacct");
  EXPECT_EQ(Out("effarchive findings --format csv --threads 1"), Out("effarchive findings --format csv --threads 4"));
}

}  // namespace
}  // namespace effarchive
