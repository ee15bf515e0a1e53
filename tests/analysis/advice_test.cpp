#include <gmock/gmock.h>

#include "analysis/advice/advice_page.h"
#include "analysis/analysed_dump.h"

namespace effarchive {
namespace {

using ::testing::HasSubstr;
using testing::NamedRow;
using testing::SacctJob;

class Advice : public ::testing::Test {
 protected:
  // `count` runs like `usual`, and then the `last` ones.
  static NamedRow AdviceOn(int count, const SacctJob& usual, const std::vector<SacctJob>& last = {},
                           const std::string& settings = "") {
    std::vector<SacctJob> jobs(count, usual);
    jobs.insert(jobs.end(), last.begin(), last.end());
    return AdviceOn(SacctDump(jobs), settings);
  }
  static NamedRow AdviceOn(const std::string& text, const std::string& settings = "") {
    const testing::AnalysedDump dump(text, "findings.gib_per_core = 4\n" + settings);
    TableCollector advice;
    WriteAdviceTable({dump->source, {}, dump->judge(), /*least_runs=*/3}, SIZE_MAX, advice);
    return testing::NamedRows(advice.table).at(0);
  }
  static double Gibibytes(const NamedRow& advice) { return std::stod(advice.at("mem_bytes")) / kGiB; }
};

TEST_F(Advice, GivesRoundFiguresWithHeadroomAndTheHoursThatTheyFree) {
  NamedRow advice = AdviceOn(20, {.cpus = 16, .mem_gib = 64, .limit_s = 86400, .busy_cores = 1});
  EXPECT_EQ(advice["directives"],
            "#SBATCH --ntasks=1;#SBATCH --cpus-per-task=1;#SBATCH --mem=12G;#SBATCH --time=01:30:00");
  EXPECT_EQ(advice["replaces"], "--ntasks;--ntasks-per-node;--cpus-per-task;--mem;--mem-per-cpu;--time");
  EXPECT_EQ(advice["cpus"], "1");
  EXPECT_EQ(Gibibytes(advice), 12);
  EXPECT_EQ(advice["time_limit_s"], "5400");
  EXPECT_EQ(advice["freed_core_hours"], "300");
  EXPECT_EQ(advice["freed_mem_gib_hours"], "1040");
  EXPECT_EQ(advice["freed_hours"], "260");
  EXPECT_EQ(advice["tested_runs"], "5");
  EXPECT_EQ(advice["killed_percent"], "0");
}

TEST_F(Advice, SaysWhenRunsAreTooFewAndIsWaryOfFew) {
  const SacctJob job{.mem_gib = 64};
  NamedRow advice = AdviceOn(2, job);
  EXPECT_EQ(advice["cpus"] + advice["mem_bytes"] + advice["time_limit_s"], "");
  EXPECT_THAT(advice["note"], HasSubstr("Too few runs"));
  advice = AdviceOn(3, job);
  EXPECT_THAT(advice["note"], HasSubstr("too few to be sure"));
  EXPECT_EQ(advice["killed_percent"], "");
  EXPECT_GT(Gibibytes(advice), Gibibytes(AdviceOn(30, job)));
}

TEST_F(Advice, AKilledJobNeededMoreThanItShows) {
  EXPECT_EQ(Gibibytes(AdviceOn(8, {.peak_gib = 2}, {{.state = "OUT_OF_MEMORY", .peak_gib = 2}})), 24);
  EXPECT_EQ(Gibibytes(AdviceOn(4, {.state = "OUT_OF_MEMORY", .peak_gib = 0})), 24);
  EXPECT_GT(Gibibytes(AdviceOn(60, {.peak_gib = 2}, {{.state = "OUT_OF_MEMORY", .peak_gib = 16}})), 16);
  EXPECT_EQ(AdviceOn(8, {}, {{.state = "TIMEOUT", .elapsed_s = 7220}})["time_limit_s"], "10800");
}

TEST_F(Advice, ALimitRisesOnlyAfterACloseCall) {
  EXPECT_EQ(Gibibytes(AdviceOn(20, {.peak_gib = 14})), 16);
  EXPECT_EQ(Gibibytes(AdviceOn(20, {.peak_gib = 15.5})), 19);
}

TEST_F(Advice, ARareKillIsNamedAndNotSizedFor) {
  NamedRow advice = AdviceOn(60, {.elapsed_s = 600}, {{.state = "TIMEOUT", .elapsed_s = 7220}, {.elapsed_s = 600}});
  EXPECT_EQ(advice["time_limit_s"], "1200");
  EXPECT_THAT(advice["note"], HasSubstr("1 of 62 runs ran out of time; the lower limit is not meant"));
}

TEST_F(Advice, TheBackTestDoesNotSeeTheRunsThatItJudges) {
  NamedRow advice = AdviceOn(14, {.mem_gib = 64}, {{.mem_gib = 64, .peak_gib = 30}, {.mem_gib = 64, .peak_gib = 30}});
  EXPECT_EQ(advice["killed_percent"], "50");
  EXPECT_GE(Gibibytes(advice), 36);
}

TEST_F(Advice, APeakOnOneNodeIsNotSpreadOverAll) {
  SacctJob job{.nodes = 4, .cpus = 128, .mem_gib = 512, .busy_cores = 120, .peak_gib = 40, .step_nodes = 1};
  EXPECT_THAT(AdviceOn(30, job)["directives"], HasSubstr("--mem=48G"));
  job.step_nodes = 4;
  EXPECT_THAT(AdviceOn(30, job)["directives"], HasSubstr("--mem=12G"));
}

TEST_F(Advice, FewerCpusGetMoreTime) {
  NamedRow advice = AdviceOn(30, {.cpus = 32, .limit_s = 86400, .busy_cores = 6});
  EXPECT_EQ(advice["cpus"], "7");
  EXPECT_EQ(advice["time_limit_s"], "7200");
  EXPECT_EQ(AdviceOn(30, {.cpus = 32, .gpus = 1, .busy_cores = 6})["cpus"], "32");
}

TEST_F(Advice, UnmeasuredUsageGetsNoAdvice) {
  NamedRow advice = AdviceOn(30, {.limit_s = 86400, .has_step = false});
  EXPECT_EQ(advice["directives"], "#SBATCH --time=01:30:00");
  EXPECT_EQ(advice["cpus"] + advice["mem_bytes"], "");
}

TEST_F(Advice, LeavesAloneWhatIsNearEnoughRight) {
  NamedRow advice = AdviceOn(30, {});
  EXPECT_EQ(advice["directives"], "");
  EXPECT_EQ(Gibibytes(advice), 16);
}

TEST_F(Advice, APeakAtTheRequestIsAKillWhateverTheState) {
  for (const char* state : {"FAILED", "CANCELLED", "COMPLETED"}) {
    NamedRow advice = AdviceOn(60, {.peak_gib = 2}, {{.state = state, .peak_gib = 30}});
    EXPECT_GT(Gibibytes(advice), 30) << state;
    EXPECT_THAT(advice["note"], HasSubstr("1 of 61 runs reached the memory limit")) << state;
  }
}

TEST_F(Advice, StaysWithinThePartitionAndNamesALargerOne) {
  const std::string settings =
      "partitions.main = {node_cpus = 32, node_memory = '1024G', max_time = '02:30:00'}\n"
      "partitions.huge = {node_cpus = 64, node_memory = '4096G', max_time = '7-00:00:00'}";
  const SacctJob full{.state = "OUT_OF_MEMORY", .cpus = 32, .mem_gib = 960, .busy_cores = 7, .peak_gib = 950};
  const SacctJob other{.user = "u02", .partition = "huge", .state = "FAILED"};
  NamedRow advice = AdviceOn(10, full, {other}, settings);
  EXPECT_EQ(advice["directives"], "#SBATCH --mem=1024G");
  EXPECT_EQ(advice["better_partition"], "huge");
  advice = AdviceOn(10, {.state = "TIMEOUT", .elapsed_s = 7200}, {}, settings);
  EXPECT_EQ(advice["directives"], "#SBATCH --time=02:30:00");
  EXPECT_THAT(advice["note"], HasSubstr("It may need 03:00:00, which is more than main gives"));
}

TEST_F(Advice, FreesNothingOnANodeThatTheJobStillFills) {
  const std::string settings = "partitions.main = {node_cpus = 32, node_memory = '128G'}";
  EXPECT_EQ(AdviceOn(30, {.cpus = 32, .mem_gib = 120, .busy_cores = 7, .peak_gib = 100}, {}, settings)["directives"],
            "");
  EXPECT_EQ(AdviceOn(30, {.cpus = 32, .mem_gib = 120, .busy_cores = 31, .peak_gib = 10}, {}, settings)["directives"],
            "");
}

TEST_F(Advice, RanksStayRanks) {
  SacctJob job{.cpus = 16, .mem_gib = 4, .busy_cores = 3, .peak_gib = 3, .tasks = 4};
  EXPECT_THAT(AdviceOn(30, job)["directives"], HasSubstr("--ntasks=4;#SBATCH --cpus-per-task=1;"));
  job.tasks = 16;
  EXPECT_THAT(AdviceOn(30, job)["note"], HasSubstr("Its 16 tasks are idle for much"));
  job.least_task_share = 0.01;
  EXPECT_THAT(AdviceOn(30, job)["directives"], HasSubstr("--ntasks=4;#SBATCH --cpus-per-task=1;"));
}

TEST_F(Advice, RanksThatLandOnAnyNumberOfNodesShowTheirMemoryToBePerCpu) {
  const SacctJob on_one{.mem_gib = 64, .peak_gib = 4, .tasks = 4};
  SacctJob on_two = on_one;
  on_two.nodes = on_two.step_nodes = 2;
  NamedRow advice = AdviceOn(28, on_one, {on_two, on_two});
  EXPECT_EQ(advice["runs"], "30");
  EXPECT_EQ(advice["directives"], "#SBATCH --mem-per-cpu=1280M");
}

TEST_F(Advice, EachNodeGetsAsManyRanks) {
  const SacctJob job{
      .nodes = 4, .cpus = 128, .mem_gib = 512, .busy_cores = 4, .peak_gib = 200, .tasks = 4, .step_nodes = 4};
  EXPECT_EQ(AdviceOn(30, job)["advised_nodes"], "4");
}

TEST_F(Advice, TakesNothingFromWorkThatMayHaveGoneUnseen) {
  SacctJob job{.nodes = 2, .cpus = 64, .gpus = 8, .mem_gib = 256, .busy_cores = 0.001, .peak_gib = 0.01, .gpu_peak = 0};
  EXPECT_EQ(AdviceOn(30, job)["directives"], "");
  job.nodes = 1;
  EXPECT_THAT(AdviceOn(30, job)["note"], HasSubstr("30 jobs showed no use at all"));
  EXPECT_EQ(AdviceOn(30, {.nodes = 2, .cpus = 64, .mem_gib = 256, .busy_cores = 30, .peak_gib = 4})["directives"], "");
}

TEST_F(Advice, KillsThatItsUserHasMendedCountNoLonger) {
  const SacctJob quick{.elapsed_s = 3000};
  EXPECT_EQ(
      AdviceOn(3, {.state = "TIMEOUT", .elapsed_s = 86400, .limit_s = 86400}, {quick, quick, quick})["directives"], "");
}

TEST_F(Advice, ALargeJobOnUnknownNodesKeepsItsCpusAndMemory) {
  std::string dump = "JobID|State|Elapsed|Timelimit|AllocCPUS|ReqMem|TotalCPU|MaxRSS\n";
  for (int id = 1; id <= 5; ++id)
    dump += fmt::format(
        "{0}|COMPLETED|01:00:00|02:00:00|128|512G|30:00:00|\n{0}.batch|COMPLETED|01:00:00||32||30:00:00|4G\n", id);
  EXPECT_EQ(AdviceOn(dump)["directives"], "");
}

TEST_F(Advice, SerialWorkOnManyNodesGetsOne) {
  NamedRow advice = AdviceOn(30, {.nodes = 8, .cpus = 512, .mem_gib = 2048, .busy_cores = 1, .peak_gib = 2});
  EXPECT_THAT(advice["directives"],
              HasSubstr("--nodes=1;#SBATCH --ntasks=1;#SBATCH --cpus-per-task=1;#SBATCH --mem=2560M"));
}

TEST_F(Advice, AnIdleSessionLosesItsGpuAndGetsNoMoreTime) {
  const SacctJob session{.name = "jupyter",
                         .state = "TIMEOUT",
                         .gpus = 1,
                         .elapsed_s = 7210,
                         .busy_cores = 0.1,
                         .peak_gib = 2,
                         .gpu_peak = 0};
  NamedRow advice = AdviceOn(30, session, {{.user = "u02", .partition = "cpu"}});
  EXPECT_EQ(advice["directives"],
            "#SBATCH --partition=cpu;#SBATCH --ntasks=1;#SBATCH --cpus-per-task=1;#SBATCH --mem=2560M");
  EXPECT_THAT(advice["replaces"], HasSubstr("--gres=gpu"));
}

TEST_F(Advice, AFewIdleRunsDoNotTakeTheGpusOfThoseThatWork) {
  const SacctJob idle{.gpus = 4, .gpu_peak = 0};
  EXPECT_EQ(AdviceOn(30, {.gpus = 4, .gpu_peak = 200}, {idle, idle, idle})["gpus"], "4");
  EXPECT_EQ(AdviceOn(3, idle)["gpus"], "0");
}

// Eight steps of one CPU and 200 MiB, all at once, on two nodes.
std::string StepsSideBySide(std::string_view request, std::string_view memory_of_step) {
  std::string dump = "JobID|State|Start|End|NNodes|AllocTRES|ReqMem|NTasks|TotalCPU|MaxRSS\n";
  for (int id = 1; id <= 30; ++id) {
    const std::string run = fmt::format("COMPLETED|{}|{}", 1'740'000'000 + id * kDay, 1'740'003'600 + id * kDay);
    dump += fmt::format("{}|{}|2|cpu=8,mem=8000M|{}||08:00:00|\n", id, run, request);
    for (int step = 0; step < 8; ++step)
      dump += fmt::format("{}.{}|{}|1|cpu=1{}||1|01:00:00|200M\n", id, step, run, memory_of_step);
  }
  return dump;
}

TEST_F(Advice, MemoryPerCpuStaysSoAndCoversStepsSideBySide) {
  for (const auto& [request, of_step] : {std::pair("1000Mc", ""), {"8000M", ",mem=1000M"}, {"8000M", ""}})
    EXPECT_EQ(AdviceOn(StepsSideBySide(request, of_step))["directives"], "#SBATCH --mem-per-cpu=256M")
        << request << of_step;
  EXPECT_EQ(AdviceOn(StepsSideBySide("4000Mn", ""))["directives"], "#SBATCH --mem=1920M");
}

}  // namespace
}  // namespace effarchive
