// Grid Engine, from its files to jobs and to advice.
#include <fmt/format.h>
#include <gmock/gmock.h>

#include "support/ingested.h"

namespace effarchive {
namespace {

using ::testing::AllOf;
using ::testing::HasSubstr;
using ::testing::Not;

struct GridRun {
  int id = 7, task = 0, slots = 4, failed = 0, status = 0, cpu_s = 3600;
  std::int64_t submit = 1'700'000'000, start = 1'700'000'100, scale = 1;
  std::string environment = "smp", request = "-l h_rt=7200,h_vmem=2G", host = "n1", pe_task = "NONE", later_fields;

  std::string Record() const {
    return fmt::format(
        "q:{}:lab:ann:fit:{}:sge:0:{}:{}:{}:{}:{}:3600:0.1:0.1:2048:0:0:0:0:0:0:0:0:0:0:0:0:0:0:p:d:{}:{}:{}:{}.000:0:"
        "0:{}:0.0:{}:1073741824:0:0{}\n",
        host, id, submit * scale, start * scale, start > 0 ? (start + 3600) * scale : 0, failed, status, environment,
        slots, task, cpu_s, request, pe_task, later_fields);
  }
};

class GridEngine : public ::testing::Test, protected testing::Ingested {
 protected:
  using Shell::Run;
};

TEST_F(GridEngine, EveryFormOfARecordGivesTheSameJob) {
  const std::string columns =
      "job_id,user,account,state,submit,end,cpus,node_list,cpu_s,mem_alloc_bytes,mem_peak_bytes,time_limit_s";
  const std::string job =
      "7.2,ann,p,COMPLETED,2023-11-14T22:13:20,2023-11-14T23:15:00,4,n1,3600,8589934592,1048576,7200\n";
  const GridRun univa{.task = 2,
                      .scale = 1000,
                      .request = "-l h_rt=2:0:0,h_vmem=2G -soft -l h_rt=1 -binding linear:1",
                      .later_fields = ":NONE:NONE:1048576:0:login:/:qsub SECRET"};
  const std::string json =
      R"({"job_number":7,"task_number":2,"start_time":1700000100000001,"end_time":1700003700000001,"owner":"ann","project":"p",)"
      R"("account":"sge","qname":"q","hostname":"n1","slots":4,"granted_pe":"smp","submission_time":1700000000000001,)"
      R"("submit_cmd_line":"qsub -pe smp 4 -l h_rt=7200,h_vmem=2G -cwd SECRET -l h_rt=1","category":"","failed":0,"exit_status":0,)"
      R"("usage":{"rusage":{"ru_wallclock":3600},"eusage":{"cpu":3.6e3,"maxvmem":1.0,"maxrss":1048576.0}}})"
      "\n";
  const std::string qacct =
      "==========\nqname        q   \nhostname     n1\nowner        ann\nproject      p\njobnumber    7\ntaskid       "
      "2\naccount      sge\n"
      "qsub_time    Tue Nov 14 22:13:20 2023\nstart_time   11/14/2023 22:15:00.123\nend_time     2023-11-14 "
      "23:15:00.000001\n"
      "granted_pe   smp\nslots        4\nfailed       0    \nexit_status  0\nru_wallclock 3600s\ncpu          "
      "3600.000s\n"
      "maxvmem      1.000GB\nmaxrss       1.000M\ncategory     -u ann -l h_rt=7200,h_vmem=2G -pe smp 4\n";
  for (const std::string& text :
       {"# Version: 8.2.0\n# \n" + univa.Record(), json, qacct, univa.Record().append(json).append(qacct)}) {
    EXPECT_EQ(JobsIn(text, columns), job) << text;
    EXPECT_THAT(Out("effarchive jobs --columns all --format csv"), Not(HasSubstr("SECRET")));
  }
}

TEST_F(GridEngine, AFailedStartIsNoAttemptButAReschedulingIs) {
  const GridRun unstarted{.slots = 0, .failed = 9, .submit = 0, .start = 0};
  GridRun never = unstarted;
  never.id = 8;
  EXPECT_EQ(JobsIn(unstarted.Record() + never.Record() + GridRun{.failed = 25}.Record() +
                       GridRun{.start = 1'700'009'000}.Record(),
                   "job_id,state,attempts,elapsed_s"),
            "7,COMPLETED,2,7200\n8,FAILED,1,\n");
}

TEST_F(GridEngine, AKillIsNamedOnlyWhereTheFiguresShowItsCause) {
  const auto killed = [](int id, const std::string& request, const std::string& later = "") {
    return GridRun{
        .id = id, .failed = later.empty() ? 37 : 100, .status = 137, .request = request, .later_fields = later}
        .Record();
  };
  EXPECT_EQ(JobsIn(killed(1, "-l h_rt=3600") + killed(2, "-l h_rt=7200,h_vmem=256M") +
                       killed(3, "-l h_rt=7200,h_vmem=1g") + killed(4, "NONE", ":NONE:ann@login:0"),
                   "job_id,state,mem_alloc_bytes"),
            "1,TIMEOUT,\n2,OUT_OF_MEMORY,1073741824\n3,FAILED,4000000000\n4,CANCELLED,\n");
}

TEST_F(GridEngine, AParallelJobsTasksAddTheirTimeAndHostsOnce) {
  const std::string master = GridRun{.environment = "mpi"}.Record();
  const std::string task =
      GridRun{.cpu_s = 1800, .submit = 0, .environment = "mpi", .host = "n2", .pe_task = "1.n2"}.Record();
  EXPECT_EQ(JobsIn(master, "nodes,node_list,cpu_s"), ",,3600\n");
  EXPECT_EQ(JobsOf(Write("a", task + master) + " " + Write("b", task), "nodes,node_list,cpu_s,cpus,attempts"),
            "2,\"n1,n2\",5400,4,1\n");
  Write("site.toml", "[grid_engine]\none_host = ['mpi']\nmemory_per = 'job'\n");
  EXPECT_EQ(JobsOf(Write("c", master) + " --config site.toml", "node_list,mem_alloc_bytes"), "n1,2147483648\n");
}

TEST_F(GridEngine, ANumberThatComesRoundAgainIsAnotherJob) {
  EXPECT_EQ(
      JobsIn(GridRun().Record() + GridRun{.submit = 1'730'000'000, .start = 1'730'000'001}.Record(), "job_id,attempts"),
      "7,1\n7,1\n");
}

TEST_F(GridEngine, ATaskIsFoundByItsId) {
  JobsIn(GridRun{.task = 1}.Record() + GridRun{.task = 2, .cpu_s = 9}.Record(), "job_id");
  EXPECT_EQ(Out("effarchive jobs 7.2 --columns job_id,cpu_s --format csv"), "job_id,cpu_s\n7.2,9\n");
  EXPECT_EQ(Out("effarchive sql \"select cpu_s from jobs where job_id = '7.2'\" --format csv"), "cpu_s\n9\n");
  EXPECT_THAT(Out("effarchive job 7.2"), AllOf(HasSubstr("7.2"), Not(HasSubstr("Array 7.2"))));
}

TEST_F(GridEngine, AdviceKeepsTheSitesNamesAndRoomForTheAddressSpace) {
  std::string records;
  for (int id = 1; id <= 9; ++id)
    records +=
        GridRun{.id = id, .slots = 16, .environment = "threads", .later_fields = ":NONE:NONE:1048576:0"}.Record();
  EXPECT_THAT(Out("effarchive advise --read " + Write("accounting", records)),
              AllOf(HasSubstr("#$ -pe threads 1\n"), ::testing::ContainsRegex("#\\$ -l h_vmem=1[2-9][0-9][0-9]M")));
}

TEST_F(GridEngine, SharesAnArchiveWithTheOtherSchedulers) {
  const auto totals = [&](const std::string& folders) {
    return Csv("effarchive report --by all $(printf -- '--read sample-data/%s ' " + folders + ")").front();
  };
  EXPECT_EQ(totals("lsf")["core_hours"], totals("grid-engine")["core_hours"]);
  EXPECT_NEAR(std::stod(totals("lsf")["cpu_eff"]), std::stod(totals("grid-engine")["cpu_eff"]), 0.01);
  EXPECT_NEAR(std::stod(totals("lsf")["mem_eff"]), std::stod(totals("grid-engine")["mem_eff"]), 0.01);
  int jobs = 0;
  for (const char* folder : {"lsf", "grid-engine", "pbs", "sacct"}) jobs += std::stoi(totals(folder)["jobs"]);
  EXPECT_EQ(std::stoi(totals("lsf grid-engine pbs sacct")["jobs"]), jobs);
}

}  // namespace
}  // namespace effarchive
