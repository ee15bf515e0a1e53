// Node metrics as users meet them: joined to jobs, on a job's page, and in a ranking.

#include <fmt/format.h>
#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <algorithm>
#include <array>

#include "support/shell.h"

namespace effarchive::testing {
namespace {

using ::testing::AllOf;
using ::testing::ContainsRegex;
using ::testing::HasSubstr;
using ::testing::Not;

class Nodes : public ::testing::Test {
 protected:
  static constexpr std::int64_t kNoon = 1741089600;  // 2025-03-04.
  static constexpr int kMinutes = 60;

  // A row of sacct, with times in minutes after noon. It used one CPU-hour.
  void AddJob(int id, std::string_view hosts, int from, int until, std::string_view tres = "cpu=16,node=1",
              std::string_view user = "u01", std::string_view state = "COMPLETED") {
    dump_ += fmt::format("{}|{}|{}|{}|{}|{}|{}|{}|01:00:00\n", id, user, state, kNoon + from * kMinutes,
                         kNoon + from * kMinutes, kNoon + until * kMinutes, tres, hosts);
    shell_.Write("in/jobs.txt", dump_);
  }

  // What `rrdtool fetch` prints for runs of equal rows: {rows, value}. A negative value is a gap.
  void AddSeries(const std::string& path, std::initializer_list<std::pair<int, double>> runs, int step = 10) {
    std::string text = "  sum\n\n";
    std::int64_t stamp = kNoon;
    for (const auto& [rows, value] : runs) {
      for (int i = 0; i < rows; ++i) {
        stamp += std::int64_t{step} * kMinutes;
        text += value < 0 ? fmt::format("{}: -nan\n", stamp) : fmt::format("{}: {:.10e}\n", stamp, value);
      }
    }
    shell_.Write("in/" + path + ".txt", text);
  }

  // Ingests what is new, and gives a command's CSV without its header.
  std::string Rows(const std::string& command) const {
    return shell_.Out("effarchive ingest in && effarchive " + command + " --format csv | tail -n +2");
  }
  std::string Figures() const { return Rows("jobs --columns job_id,avg_node_load,idle_nodes,node_coverage"); }

  Shell shell_;
  std::string dump_ = "JobID|User|State|Submit|Start|End|AllocTRES|NodeList|TotalCPU\n";
};

TEST_F(Nodes, SeriesThatMatchNoJobAreNamedOnceAndInInfo) {
  const auto ingest = [&] { return shell_.Run("effarchive ingest in").err; };
  AddSeries("n1/load_one", {{6, 16}});
  AddSeries("n2-ib/load_one", {{6, 16}});
  EXPECT_THAT(ingest(), Not(HasSubstr("no job ran")));
  AddJob(1, "n[1-2]", 0, 60);
  EXPECT_THAT(ingest(), HasSubstr("no job ran on 1 node with metrics (n2-ib)"));
  AddSeries("n2-ib/cpu_user", {{6, 100}});
  AddSeries("login/load_one", {{6, 1}});
  EXPECT_THAT(ingest(), HasSubstr("no job ran on 1 node with metrics (login)"));
  EXPECT_THAT(shell_.Out("effarchive info"), HasSubstr("no job ran on 2 nodes with metrics (login, n2-ib)"));
}

TEST_F(Nodes, FindsTheNodesThatDidNothing) {
  AddJob(1, "n[1-3]", 0, 60, "cpu=48,node=3");
  AddSeries("N1.example.org/load_one", {{6, 16}});
  AddSeries("n2/load_one", {{6, 0.125}});
  AddSeries("n3/load_one", {{6, 1.875}});
  EXPECT_EQ(Figures(), "1,6,1,100\n");
}

TEST_F(Nodes, WeighsRowsByTheTimeThatTheyShareWithTheRun) {
  AddJob(1, "n1", 5, 45);
  AddSeries("n1/load_one", {{1, 16}, {3, 8}, {1, 0}, {1, 99}});
  EXPECT_EQ(Figures(), "1,8,0,100\n");
}

TEST_F(Nodes, TheNeighboursInTheFirstAndLastRowDoNotHideAnIdleNode) {
  AddJob(1, "n[1-3]", 5, 45, "cpu=48,node=3");
  AddSeries("n1/load_one", {{5, 16}});
  AddSeries("n2/load_one", {{1, 8}, {3, 0}, {1, 8}});
  AddSeries("n3/cpu_idle", {{1, 50}, {3, 100}, {1, 50}});
  EXPECT_EQ(Figures(), "1,9,2,100\n");
}

TEST_F(Nodes, AGapIsNotZeroAndTooFewSamplesSayNothing) {
  AddJob(1, "n1", 0, 80);
  AddJob(2, "n2", 0, 80);
  AddJob(3, "n3", 0, 20);
  AddSeries("n1/load_one", {{2, 4}, {4, -1}, {2, 4}});
  AddSeries("n2/load_one", {{2, 4}, {5, -1}, {1, 4}});
  AddSeries("n3/load_one", {{8, 4}});
  EXPECT_EQ(Figures(), "1,4,0,50\n2,,,37.500\n3,,,100\n");
}

TEST_F(Nodes, TakesTheFinestSampleThatHasAValue) {
  AddJob(1, "n1", 0, 60);
  AddSeries("coarse/n1/load_one", {{2, 10}}, 30);
  AddSeries("fine/n1/load_one", {{2, 4}, {3, -1}, {1, 4}});
  EXPECT_EQ(Figures(), "1,7,0,100\n");
}

TEST_F(Nodes, CountsOnlyTheTimeWhenAJobWasAlone) {
  AddJob(1, "n1", 0, 80);
  AddSeries("n1/load_one", {{6, 4}, {2, 20}, {4, 16}});
  EXPECT_EQ(Figures(), "1,8,0,100\n");

  AddJob(2, "n1", 60, 90, "cpu=16,node=1", "u02");
  AddJob(3, "n1", 90, 120);
  EXPECT_EQ(Figures(), "1,4,0,75\n2,,,\n3,16,0,100\n");
  EXPECT_EQ(Rows("jobs --user u01 --until 2025-03-04T12:30 --columns avg_node_load"), "4\n");
  EXPECT_THAT(shell_.Out("effarchive job 2"), ContainsRegex("n1 +18.* shared"));
}

TEST_F(Nodes, JoinsEachAttemptToItsOwnNodeAndLongRunsAcrossPeriods) {
  AddJob(1, "n1", 0, 30, "cpu=16,node=1", "u01", "NODE_FAIL");
  AddJob(1, "n2", 30, 120);
  AddJob(2, "n3", 0, 100 * 24 * 60);
  AddSeries("n1/load_one", {{3, 16}, {9, 99}});
  AddSeries("n2/load_one", {{3, 99}, {9, 8}});
  AddSeries("n3/load_one", {{50, 1}, {50, 3}}, 24 * 60);
  EXPECT_EQ(Figures(), "1,10,0,100\n2,2,0,100\n");
}

TEST_F(Nodes, KeepsClustersWithTheSameHostNamesApart) {
  AddJob(1, "n1", 0, 60);
  AddSeries("a/n1/load_one", {{6, 2}});
  AddSeries("b/n1/load_one", {{6, 5}});
  shell_.Out("for c in a b; do effarchive ingest in/jobs.txt in/$c --cluster $c; done");
  EXPECT_EQ(shell_.Out("effarchive jobs --columns cluster,avg_node_load --sort cluster --format csv"),
            "cluster,avg_node_load\na,2\nb,5\n");
}

TEST_F(Nodes, GivesATorqueJobTheGpusThatItNames) {
  shell_.Write("in/20250304",
               fmt::format("03/04/2025 13:00:00;E;1.head;user=u01 start={} end={} exec_host=g1/0-1+g2/0-1 "
                           "exec_gpus=g1-gpu/1+g1-gpu/1 Exit_status=0 resources_used.cput=02:00:00\n",
                           kNoon, kNoon + 60 * kMinutes));
  AddSeries("g1/gpu0_util", {{6, 0}});
  AddSeries("g1/gpu1_util", {{6, 80}});
  EXPECT_EQ(Rows("jobs --columns gpus,gpu_eff,doubtful"), "1,80,1\n");
}

TEST_F(Nodes, GivesGpusOnlyToAJobThatHeldThemAll) {
  AddJob(1, "g1", 0, 30, "cpu=4,gres/gpu=2,node=1");
  AddJob(2, "g1", 30, 60, "cpu=4,gres/gpu=1,node=1");
  for (int id = 3; id < 200; ++id) AddJob(id, "g2", 0, 30, "cpu=4,gres/gpu=2,node=1");
  AddSeries("g1/gpu0_util", {{6, 80}});
  AddSeries("g1/gpu1_util", {{6, 0}});
  AddSeries("g1/gpu0_fb_memory", {{1, 500}, {5, 100}});
  AddSeries("g1/gpu0_mem_total", {{6, 1000}});
  EXPECT_EQ(Rows("jobs --where 'gpu_eff>=0' --columns job_id,gpu_eff,gpu_mem_eff"), "1,40,50\n");
  EXPECT_EQ(Rows("report --by all --columns gpu_eff"), "40\n");
  EXPECT_EQ(Rows("jobs 1 2 -g --columns gpu_eff"), "1,,,40\n1,g1,,40\n1,g1,0,80\n1,g1,1,0\n2,,,\n");
  EXPECT_THAT(shell_.Out("effarchive job 2"), HasSubstr("may not be the job's"));
}

TEST_F(Nodes, TellsWorkStartedOverSshFromIdleNodes) {
  AddJob(1, "n[1-2]", 0, 60, "cpu=2,node=2");
  EXPECT_EQ(Rows("jobs --columns doubtful,idle_nodes"), "1,\n");
  AddSeries("n1/load_one", {{6, 1}});
  AddSeries("n2/load_one", {{6, 1}});
  EXPECT_EQ(Rows("jobs --columns doubtful,idle_nodes"), "0,0\n");
  EXPECT_THAT(shell_.Out("effarchive job 1"), HasSubstr("over ssh"));
}

TEST_F(Nodes, PlotsEveryMetricOnAPageAndTheMainOnesInATerminal) {
  AddJob(1, "n1", 0, 60);
  AddSeries("n1/cpu_idle", {{3, 100}, {3, 0}});
  AddSeries("n1/mem_total", {{6, 4 << 20}});
  AddSeries("n1/mem_free", {{6, 1 << 20}});
  AddSeries("n1/bytes_in", {{6, 1234}});
  EXPECT_THAT(shell_.Out("effarchive ingest in && effarchive job 1"),
              AllOf(ContainsRegex("n1 +50.0% +3(.0*)? GiB"), HasSubstr("▁▁██"), Not(HasSubstr("bytes_in"))));
  shell_.Out("effarchive job 1 -o job.html");
  EXPECT_THAT(shell_.Read("job.html"), AllOf(HasSubstr("<svg"), HasSubstr("Memory used"), HasSubstr("bytes_in")));
}

TEST_F(Nodes, RanksNodesFromAccountingAlone) {
  AddJob(1, "n[1-2]", 0, 60, "cpu=32,node=2");
  AddJob(2, "n1", 30, 90, "cpu=8,node=1", "u02");
  const std::string columns = " --columns node,jobs,core_hours,idle_core_hours,held_cpus,avg_node_load";
  EXPECT_EQ(Rows("report --by node" + columns), "n1,2,24,22.500,16,\nn2,1,16,15.500,16,\n");
  EXPECT_EQ(Rows("report --by node --since 2025-03-04T13:00" + columns), "n1,1,4,3.500,8,\n");
  EXPECT_EQ(Rows("report --by month,node --user u02 --columns month,node,core_hours"), "2025-03,n1,8\n");
}

TEST_F(Nodes, MeasuresARowOnlyWhileItsJobsHadTheNodeToThemselves) {
  AddJob(1, "n1", 0, 60);
  AddJob(2, "n1", 40, 60, "cpu=16,node=1", "u02");
  AddSeries("n1/cpu_user", {{4, 25}, {2, 100}, {6, 0}});
  AddSeries("n1/cpu_num", {{12, 32}});
  EXPECT_EQ(Rows("report --by node --columns node,busy_cpus,node_coverage"), "n1,16,100\n");
  EXPECT_EQ(Rows("report --by node,user --columns user,busy_cpus"), "u01,8\nu02,\n");
}

TEST_F(Nodes, TheNodesOfTheSampleClusterAddUpToTheWhole) {
  shell_.Out("effarchive ingest sample-data/sacct");
  for (const std::string window : {"", " --month 2025-11"}) {
    const CsvRow whole = shell_.Csv("effarchive report --by all" + window).at(0);
    const std::vector<CsvRow> nodes = shell_.Csv("effarchive report --by node,month" + window);
    for (const char* column : {"core_hours", "gpu_hours"}) {
      double sum = 0;
      for (const CsvRow& node : nodes) sum += node.at(column).empty() ? 0 : std::stod(node.at(column));
      EXPECT_NEAR(sum, std::stod(whole.at(column)), 0.001) << column << window;
    }
  }
}

TEST_F(Nodes, AJobSeenThroughSacctItsLogAndGangliaIsOneJobInEveryOrder) {
  AddJob(7, "n[1-2]", 0, 60, "cpu=32,node=2");
  shell_.Write("in/slurm-7.out",
               "Job ID: 7\nUser/Group: u01/u01\nState: COMPLETED (exit code 0)\nNodes: 2\nCores per node: 16\n"
               "CPU Utilized: 01:00:00\nCPU Efficiency: 3.12% of 1-08:00:00 core-walltime\n"
               "Job Wall-clock time: 01:00:00\nMemory Utilized: 1.00 GB\nMemory Efficiency: 25.00% of 4.00 GB\n");
  AddSeries("early/n1/load_one", {{4, 16}});
  AddSeries("late/n1/load_one", {{2, -1}, {1, 10}, {3, 16}});
  AddSeries("late/n2/load_one", {{6, 0}});

  std::array inputs{0, 1, 2, 3};
  constexpr std::array kPaths{"in/jobs.txt", "in/slurm-7.out", "in/early", "in/late"};
  const std::string show = "effarchive jobs --columns all --format csv; effarchive job 7 --format json";
  const std::string at_once = shell_.Out("effarchive ingest in in/early; " + show);
  EXPECT_EQ(Rows("jobs --columns job_id,node_list,mem_eff,avg_node_load,idle_nodes"), "7,n[1-2],25,8,1\n");
  do {
    std::string script = "set -e; rm effarchive.db; ";
    for (const int input : inputs) script += fmt::format("effarchive ingest {}; ", kPaths.at(input));
    EXPECT_EQ(shell_.Out(script + show), at_once) << script;
  } while (std::ranges::next_permutation(inputs).found);
}

TEST_F(Nodes, JobstatsAloneShowsAnIdleNode) {
  shell_.Write("in/slurm-9.out", R"(
================================================================================
                              Slurm Job Statistics
================================================================================
         Job ID: 9
   User/Account: u01/physics
          State: COMPLETED
          Nodes: 2
      CPU Cores: 8
  QOS/Partition: normal/cpu
       Run Time: 01:00:00
     Time Limit: 02:00:00

                              Detailed Utilization
================================================================================
  CPU utilization per node (CPU time used/run time)
      n1: 03:00:00/04:00:00 (efficiency=75.0%)
      n2: 00:00:00/04:00:00 (efficiency=0.0%)

  CPU memory usage per node - used/allocated
      n1: 3.0GB/4.0GB
      n2: 1.0MB/4.0GB
)");
  EXPECT_EQ(Figures(), "9,,1,\n");
  EXPECT_EQ(Rows("report --by node --columns node,cpu_eff"), "n2,0\nn1,75\n");
}

}  // namespace
}  // namespace effarchive::testing
