#include <gmock/gmock.h>

#include "support/shell.h"

namespace effarchive {
namespace {

using ::testing::HasSubstr;
using ::testing::Not;

class SmallSite : public ::testing::Test, public testing::Shell {
 protected:
  using Shell::Run;

  SmallSite() {
    Write(
        "dump",
        "JobID|JobIDRaw|User|Account|JobName|State|Submit|Start|End|Elapsed|Timelimit|AllocTRES|NTasks|TotalCPU|"
        "MaxRSS\n"
        "10|10|u1|big|run_1|COMPLETED|2025-01-31T17:00:00|2025-01-31T18:00:00|2025-02-01T02:00:00|08:00:00|10:00:00|"
        "cpu=100,mem=8G||20-00:00:00|\n"
        "10.batch|10.batch||big|batch|COMPLETED||2025-01-31T18:00:00|2025-02-01T02:00:00|08:00:00|||1|20-00:00:00|2G\n"
        "11|11|u2|big|run_2|TIMEOUT|2025-02-03T00:00:00|2025-02-03T00:00:00|2025-02-03T02:00:00|02:00:00|02:00:00|cpu="
        "100,gres/gpu=2,mem=8G||00:00:00|\n"
        "20_1|9001|u3|small|scan|COMPLETED|2025-02-04T00:00:00|2025-02-04T00:00:00|2025-02-04T01:00:00|01:00:00|04:00:"
        "00|cpu=1,mem=1G||00:36.000|\n"
        "20_2|20|u3|small|scan|FAILED|2025-02-04T00:00:00|2025-02-04T00:00:00|2025-02-04T03:00:00|03:00:00|04:00:00|"
        "cpu=1,mem=1G||01:48.000|\n"
        "9|9|u3|small|=1+1|CANCELLED by "
        "7|2025-02-05T00:00:00|None|2025-02-05T00:01:00|00:00:00|04:00:00|||00:00:00|\n");
    Out("effarchive ingest dump");
  }

  std::string Ids(const std::string& words) const {
    return Out("effarchive jobs --format jobid " + words + " | xargs");
  }
};

TEST_F(SmallSite, AReportDividesSumsOverTheJobsWhereTheyAreKnown) {
  EXPECT_EQ(Out("effarchive report --by account --format csv | cut -d, -f1-12"),
            "account,jobs,users,core_hours,gpu_hours,cpu_eff,mem_eff,time_eff,gpu_eff,idle_core_hours,idle_mem_gib_"
            "hours,coverage\n"
            "big,2,2,1000,4,60,25,83.333333,,320,48,80\n"
            "small,3,1,4,0,1,,50,,3.960,,100\n");
}

TEST_F(SmallSite, AWindowTakesItsShareOfARun) {
  const auto months = Csv("effarchive report --by month --account big --sort month");
  ASSERT_EQ(months.size(), 2);
  EXPECT_EQ(months[0].at("core_hours"), "600");
  EXPECT_EQ(months[1].at("core_hours"), "400");
  EXPECT_EQ(months[1].at("jobs"), "2");
  EXPECT_EQ(Csv("effarchive report --by all --until 2025-01-31").at(0).at("idle_core_hours"), "240");
  EXPECT_EQ(Ids("--since 2025-02-05"), "9\n");
}

TEST_F(SmallSite, AnArrayShowsHowItsTasksDiffer) {
  const auto arrays = Csv("effarchive report --by array");
  ASSERT_EQ(arrays.size(), 1);
  EXPECT_EQ(arrays[0].at("tasks"), "2");
  EXPECT_EQ(arrays[0].at("failed_tasks"), "1");
  EXPECT_EQ(std::stod(arrays[0].at("elapsed_median_s")), 7200);
  EXPECT_EQ(std::stod(arrays[0].at("elapsed_p95_s")), 10440);
  EXPECT_EQ(arrays[0].at("mem_peak_max_bytes"), "");
}

TEST_F(SmallSite, TwoKeysAndWorkloads) {
  EXPECT_EQ(Out("effarchive report --by workload,state --columns workload,state,jobs --top 2 --format csv"),
            "workload,state,jobs\nrun_#,COMPLETED,1\nscan,FAILED,1\n");
}

TEST_F(SmallSite, FiltersSelectJobs) {
  EXPECT_EQ(Ids(""), "9 10 11 20_1 20_2\n");
  EXPECT_EQ(Ids("20"), "20_1 20_2\n");
  EXPECT_EQ(Ids("9001 11"), "11 20_1\n");
  EXPECT_EQ(Ids("--state TO,f"), "11 20_2\n");
  EXPECT_EQ(Ids("-u u1,u2 --name '_2$'"), "11\n");
  EXPECT_EQ(Ids("--where 'cpu_eff<25' --where 'elapsed_s>=2h'"), "20_2\n");
  EXPECT_EQ(Ids("--where cpu_eff=unknown --where 'mem_alloc_bytes > 4G'"), "11\n");
  EXPECT_EQ(Ids("--where 'cpu_eff!=60' --where 'start>=2025-02-04'"), "20_1 20_2\n");
  EXPECT_EQ(Ids("--sort cpu_eff"), "10 20_1 20_2 9 11\n");
  EXPECT_EQ(Ids("--sort elapsed_s:asc --top 2"), "9 20_1\n");
  EXPECT_EQ(Ids("--sort job_id:desc"), "20_2 20_1 11 10 9\n");
}

TEST_F(SmallSite, AnEmptySelectionIsAHeaderAndAReason) {
  const testing::Ran ran = Run("effarchive jobs --month 2024-01 --columns job_id,user --format csv");
  EXPECT_EQ(ran.status, 0);
  EXPECT_EQ(ran.out, "job_id,user\n");
  EXPECT_THAT(ran.err, HasSubstr("no jobs match (2024-01); the archive holds 5 jobs, from 2025-01-31 to 2025-02-05"));
}

TEST_F(SmallSite, UndatedJobsAreCountedInAWarning) {
  Out("printf 'JobID|NCPUS|Elapsed\\n50|1|01:00:00\\n' | effarchive ingest -");
  EXPECT_THAT(Run("effarchive report --month 2025-02").err, HasSubstr("1 undated job"));
  EXPECT_THAT(Run("effarchive report").err, Not(HasSubstr("undated")));
}

TEST_F(SmallSite, AFigureThatNoJobHasNamesTheCure) {
  EXPECT_THAT(Run("effarchive report -u u2").err, ::testing::AllOf(HasSubstr("cpu_eff"), HasSubstr("sacct -a -D")));
}

TEST_F(SmallSite, OneJobWithItsStepsAndItsReasons) {
  const std::string page = Out("effarchive job 10 --explain");
  for (const char* part : {"60.0%", "20-00:00:00 of 33-08:00:00", "batch", "MaxRSS x NTasks", "from sacct (dump)"}) {
    EXPECT_THAT(page, HasSubstr(part));
  }
  EXPECT_THAT(Out("effarchive job 11 --explain"), HasSubstr("sacct -X"));
  EXPECT_THAT(Out("effarchive job 9001"), HasSubstr("Job 20_1"));
}

TEST_F(SmallSite, InfoNamesTheDaysWithoutData) {
  EXPECT_THAT(Out("effarchive info"), ::testing::ContainsRegex("2025-02-02 +2025-02-02 +1"));
}

TEST_F(SmallSite, AFailedWriteIsReported) {
  const testing::Ran ran = Run("effarchive report >/dev/full");
  EXPECT_EQ(ran.status, 2);
  EXPECT_THAT(ran.err, HasSubstr("No space left"));
}

}  // namespace
}  // namespace effarchive
