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
  static NamedRow AdviceOn(int count, const SacctJob& usual, const std::vector<SacctJob>& last = {}) {
    std::vector<SacctJob> jobs(count, usual);
    jobs.insert(jobs.end(), last.begin(), last.end());
    const testing::AnalysedDump dump(SacctDump(jobs));
    TableCollector advice;
    WriteAdviceTable({dump->source, {}, /*least_runs=*/3, /*gib_per_core=*/4}, SIZE_MAX, advice);
    return testing::NamedRows(advice.table).at(0);
  }
  static double Gibibytes(const NamedRow& advice) { return std::stod(advice.at("mem_bytes")) / kGiB; }
};

TEST_F(Advice, GivesRoundFiguresWithHeadroomAndTheHoursThatTheyFree) {
  NamedRow advice = AdviceOn(20, {.cpus = 16, .mem_gib = 64, .limit_s = 86400, .busy_cores = 1});
  EXPECT_EQ(advice["directives"],
            "#SBATCH --ntasks=1;#SBATCH --cpus-per-task=1;#SBATCH --mem=12G;#SBATCH --time=01:30:00");
  EXPECT_EQ(advice["cpus"], "1");
  EXPECT_EQ(Gibibytes(advice), 12);
  EXPECT_EQ(advice["time_limit_s"], "5400");
  EXPECT_EQ(advice["freed_core_hours"], "300");
  EXPECT_EQ(advice["freed_mem_gib_hours"], "1040");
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
  EXPECT_EQ(Gibibytes(AdviceOn(20, {.peak_gib = 15.5})), 20);
}

TEST_F(Advice, ARareKillIsNamedAndNotSizedFor) {
  NamedRow advice = AdviceOn(60, {.elapsed_s = 600}, {{.state = "TIMEOUT", .elapsed_s = 7220}});
  EXPECT_EQ(advice["time_limit_s"], "1200");
  EXPECT_THAT(advice["note"], HasSubstr("1 of 61 runs ran out of time; the lower limit is not meant"));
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
  EXPECT_EQ(advice["cpus"], "8");
  EXPECT_EQ(advice["time_limit_s"], "7200");
  EXPECT_EQ(AdviceOn(30, {.cpus = 32, .gpus = 1, .busy_cores = 6})["cpus"], "32");
}

TEST_F(Advice, UnmeasuredUsageGetsNoAdvice) {
  NamedRow advice = AdviceOn(30, {.has_step = false});
  EXPECT_EQ(advice["directives"], "#SBATCH --time=01:30:00");
  EXPECT_EQ(advice["cpus"] + advice["mem_bytes"], "");
}

}  // namespace
}  // namespace effarchive
