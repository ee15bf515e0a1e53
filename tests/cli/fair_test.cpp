#include "cli/cluster.h"

namespace effarchive {
namespace {

using ::testing::HasSubstr;

class FairRanking : public ClusterTest {
 protected:
  std::string Fair(const std::string& column, const std::string& options = "") const {
    return Column("report --fair " + options, "account", column);
  }
};

TEST_F(FairRanking, MemoryThatBlocksCoresIsNotWaste) {
  Ingest({{.account = "idle"},
          {.account = "half", .peak_gibibytes = 20},
          {.account = "full", .peak_gibibytes = 40},
          {.account = "killed", .state = "OUT_OF_MEMORY"},
          {.account = "unseen", .peak_gibibytes = 0},
          {.account = "gpu", .gpus = 1}});
  EXPECT_EQ(Fair("reclaimable_core_hours"), "idle=900 half=500 full=0 killed=0 gpu= unseen=");
  EXPECT_EQ(Fair("rank"), "idle=1 half=2 full= killed= gpu= unseen=");
  EXPECT_EQ(Fair("note"), "idle= half= full=mostly well used killed=mostly well used gpu=unmeasured unseen=unmeasured");
  EXPECT_EQ(Column("jobs --columns job_id,reclaimable_core_hours --top 2", "job_id", "reclaimable_core_hours"),
            "1=900 2=500");
}

TEST_F(FairRanking, AGpuJobIsJudgedOnItsGpus) {
  Ingest({{.account = "busy", .gpus = 1}, {.account = "slack", .gpus = 1}});
  Write("gpus",
        "JobID  State  Elapsed  TimeEff  CPUEff  MemEff  GPUEff  GPUMem\n"
        "1  COMPLETED  4-04:00:00  83.3%  10.0%  2.5%  95.0%  50.0%\n"
        "2  COMPLETED  4-04:00:00  83.3%  10.0%  2.5%  30.0%  50.0%\n");
  Out("effarchive ingest gpus");
  EXPECT_EQ(Fair("reclaimable_core_hours"), "slack=700 busy=50");
  EXPECT_EQ(Fair("idle_gpu_hours"), "slack=70 busy=5");
}

TEST_F(FairRanking, AJobHoldsTheLargestOfItsShares) {
  Ingest({{.account = "gpu", .cpus = 4, .gibibytes = 8, .gpus = 1},
          {.account = "memory", .cpus = 4, .busy_cpus = 4, .gibibytes = 64},
          {.account = "cores", .cpus = 16, .busy_cpus = 4, .gibibytes = 8}});
  Write("gpus",
        "JobID  State  Elapsed  TimeEff  CPUEff  MemEff  GPUEff  GPUMem\n"
        "1  COMPLETED  4-04:00:00  83.3%  25.0%  12.5%  25.0%  50.0%\n");
  Write("nodes", "NODELIST|PARTITION|CPUS|MEMORY|GRES\nn1|cpu|32|131072|gpu:4\n");
  Out("effarchive ingest gpus nodes");
  EXPECT_EQ(Fair("held_hours"), "cores=1600 memory=1600 gpu=800");
  EXPECT_EQ(Fair("wasted_hours"), "cores=1200 memory=1200 gpu=600");
  EXPECT_EQ(Fair("reclaimable_core_hours"), "cores=1200 memory=0 gpu=300");

  Write("site.toml", "rates = {per_core_hour = 0.01, per_gpu_hour = 1}\ngpus.'*' = {weight = 40, per_gpu_hour = 2}");
  EXPECT_EQ(Fair("wasted_hours", "--config site.toml"), "gpu=3000 cores=1200 memory=1200");
  EXPECT_EQ(Fair("wasted_cost", "--config site.toml"), "gpu=153 cores=12 memory=3");
}

TEST_F(FairRanking, AClusterHasItsOwnWeightAndRates) {
  Ingest({{}});
  Write("site.toml", "rates.per_core_hour = 1\nclusters.old = {weight = 0.5, per_core_hour = 0.25}");
  Out("rm effarchive.db; effarchive ingest dump --cluster old");
  EXPECT_EQ(Fair("wasted_hours", "--config site.toml") + Fair("cost", "--config site.toml"), "a=450a=250");
}

TEST_F(FairRanking, AnAcceptedWorkloadIsNoWasteUntilItsEnd) {
  Ingest({{.day = 3}, {.day = 20}});
  Write("site.toml", "accepted.user_a.'*' = {reason = 'The licence needs a whole socket.', until = 2025-11-10}");
  EXPECT_EQ(Fair("wasted_hours", "--config site.toml") + Fair("accepted_core_hours", "--config site.toml"),
            "a=900a=1000");
  EXPECT_EQ(Fair("note", "--config site.toml --until 2025-11-15"), "a=accepted");
  EXPECT_THAT(Out("effarchive job 1 --config site.toml"), HasSubstr("until 2025-11-10: The licence needs"));
}

TEST_F(FairRanking, TheTailOfAnOldJobDoesNotRankSomeoneWhoHasMended) {
  const ClusterJob mended{.cpus = 1, .gibibytes = 4, .peak_gibibytes = 3};
  Ingest({{.month = 10, .day = 30}, mended, mended});
  EXPECT_EQ(Fair("note", "--month 2025-11") + Fair("rank", "--month 2025-11"), "a=mendeda=");
  EXPECT_EQ(Fair("rank", "--month 2025-10"), "a=1");
  EXPECT_THAT(Out("effarchive findings --month 2025-11"), ::testing::Not(HasSubstr("serial")));
}

TEST_F(FairRanking, EachAttemptEndsInItsOwnWayAndHasTheWholeLimit) {
  Write("dump",
        "JobID|User|Account|State|Submit|Start|End|Timelimit|AllocCPUS\n"
        "1|u|a|NODE_FAIL|2025-10-31T20:00:00|2025-10-31T22:00:00|2025-11-01T01:00:00|05:00:00|10\n"
        "1|u|a|TIMEOUT|2025-11-01T01:00:00|2025-11-01T02:00:00|2025-11-01T07:00:00|05:00:00|10\n");
  Out("effarchive ingest dump");
  EXPECT_EQ(Fair("interrupted_core_hours") + Fair("timeout_core_hours") + Fair("time_eff"), "a=30a=50a=80");
  EXPECT_EQ(Column("report --fair --by month --sort month", "interrupted_core_hours", "lost_core_hours"), "20=0 10=50");
}

TEST_F(FairRanking, OnlyItsOwnClusterCanShowAJobToBeStuck) {
  Ingest({{.hours = 4, .state = "RUNNING"}});
  Write("later",
        "JobID|Account|State|Submit|Start|End|AllocCPUS\n9|b|FAILED|2025-12-01T00:00:00|2025-12-01T00:00:00|2025-12-"
        "01T01:00:00|1\n");
  Write("future", "JobID|Account|State|Start\n8|b|RUNNING|2199-01-01T00:00:00\n");
  Out("effarchive ingest later --cluster other && effarchive ingest future");
  EXPECT_EQ(Fair("stuck_core_hours", "--account a"), "a=0");
  Out("sed -i s/^9/7/ later && effarchive ingest later");
  EXPECT_EQ(Fair("stuck_core_hours", "--account a"), "a=40");
}

TEST_F(FairRanking, SettingsBeatAListingWhichBeatsTheEstimate) {
  Ingest({{.peak_gibibytes = 32}});
  EXPECT_EQ(Fair("reclaimable_core_hours") + Fair("basis"), "a=200a=estimate");
  EXPECT_THAT(Run("effarchive report --fair").err, HasSubstr("estimate"));

  Write("nodes", "NODELIST|PARTITION|CPUS|MEMORY\nn[1-2]|cpu|10|81920\n");
  Out("effarchive ingest nodes; cp nodes again; echo >>again; effarchive ingest again");
  EXPECT_EQ(Fair("reclaimable_core_hours") + Fair("basis"), "a=600a=known");
  EXPECT_EQ(Column("report --fair --by partition --month 2025-11", "capacity_core_hours", "allocated"),
            "960=29.166667");  // Only the two days with data count.

  Write("site.toml", "[partitions.cpu]\nmem_per_cpu = '16G'\nthreads_per_core = 5\n");
  EXPECT_EQ(Fair("reclaimable_core_hours", "--config site.toml"), "a=500");
  Write("site.toml", "[partitions.cpu]\nmem_per_cpu = '16G'\n");
  EXPECT_EQ(Fair("reclaimable_core_hours", "--config site.toml"), "a=800");
}

TEST_F(FairRanking, AListingIsMergedAndForgottenLikeAnyInput) {
  Ingest({{}});
  Write("nodes", "NODELIST|PARTITION|CPUS|MEMORY\nn1|cpu|10|81920\n");
  Out("effarchive ingest nodes --archive other.db && effarchive merge other.db && effarchive verify");
  EXPECT_EQ(Fair("basis"), "a=known");
  Out("effarchive forget --input nodes --yes");
  EXPECT_EQ(Fair("basis"), "a=estimate");
}

TEST_F(FairRanking, NoiseIsListedButNotRanked) {
  Ingest({{.account = "debugging", .partition = "debug"},
          {.account = "tiny", .hours = 2},
          {.account = "huge", .cpus = 1000, .busy_cpus = 900, .gibibytes = 4000},
          {.account = "patchy"},
          {.account = "patchy", .peak_gibibytes = 0, .hours = 101},
          {.account = "ssh", .busy_cpus = 5, .nodes = 2}});
  EXPECT_EQ(Fair("note"),
            "patchy=mostly unmeasured huge=mostly well used tiny=little use debugging=exempt ssh=doubtful");
  Write("site.toml", "[ranking]\nexempt_partitions = []\nmin_core_hours = 0\nmin_reclaimable_percent = 0\n");
  EXPECT_EQ(Fair("rank", "--config site.toml"), "huge=1 patchy=2 debugging=3 tiny=4 ssh=");
}

TEST_F(FairRanking, CountsLossesWaitsAndCost) {
  Ingest({{.hours = 1, .wait_minutes = 10, .state = "FAILED"},
          {.hours = 2, .wait_minutes = 20, .state = "TIMEOUT"},
          {.partition = "gpu", .hours = 4, .wait_minutes = 120, .gpus = 1, .state = "NODE_FAIL"}});
  Write("site.toml",
        "[rates]\nper_core_hour = 0.05\n[partitions.gpu]\nper_core_hour = 0\nper_gpu_hour = 2\n"
        "[departments]\nscience = ['a']\n");
  EXPECT_EQ(
      Out("effarchive report --config site.toml --by department --format csv --columns department,lost_core_hours,"
          "interrupted_core_hours,wait_median_s,billing_hours,cost | tail -1"),
      "science,30,40,1200,140,9.500\n");
  EXPECT_EQ(Fair("cost"), "a=");
  EXPECT_THAT(Fair("wait_p95_s"), ::testing::StartsWith("a=6600"));
}

TEST_F(FairRanking, MonthsAddUpToTheYear) {
  Ingest({{.month = 10, .day = 30}});
  EXPECT_EQ(Column("report --fair --by month --sort month", "month", "reclaimable_core_hours"),
            "2025-10=324 2025-11=576");
  EXPECT_EQ(Fair("reclaimable_core_hours", "--quarter 2025-Q4"), "a=900");
}

TEST_F(FairRanking, ComparesWithThePreviousPeriod) {
  Ingest({{.month = 10}, {.busy_cpus = 4, .hours = 150}, {.account = "new"}, {.account = "gone", .month = 10}});
  const std::string november = "report --compare previous --sort account --month 2025-11";
  EXPECT_EQ(Column(november, "account", "core_hours_change"), "a=50 gone=-100 new=");
  EXPECT_EQ(Column(november, "account", "cpu_eff_change"), "a=30 gone= new=");
  EXPECT_EQ(Column(november, "account", "previous_core_hours"), "a=1000 gone=1000 new=0");
  EXPECT_EQ(Column("report --compare previous --month 2025-10", "account", "previous_core_hours"), "a= gone=");
  EXPECT_THAT(Run("effarchive report --compare previous").err, HasSubstr("give --month"));
}

TEST_F(FairRanking, MeasuringMoreIsNotWastingMore) {
  Ingest({{.month = 10}, {.peak_gibibytes = 0, .month = 10}, {}, {}});
  EXPECT_EQ(Fair("reclaimable_core_hours_change", "--month 2025-11 --compare previous"), "a=");
  EXPECT_EQ(Fair("idle_core_hours_change", "--month 2025-11 --compare previous"), "a=0");
}

TEST_F(FairRanking, SettingsMayComeFromAPipeAndNotFromAFolder) {
  Ingest({{}});
  EXPECT_EQ(Fair("cost", "--config <(echo rates.per_core_hour = 2)"), "a=2000");
  EXPECT_THAT(Run("effarchive report --config sample-data").err, HasSubstr("sample-data: Is a directory"));
}

TEST_F(FairRanking, NamesInTheSettingsDoNotSilentlyMiss) {
  Ingest({{}});
  Write("site.toml",
        "departments.Science = ['A']\nranking.exempt_partitions = ['debug', 'tset']\n"
        "partitions.CPU.cpus = 4\npartitions.cpu.gpus = 0\nclusters.elm.weight = 2\ngpus.h100.weight = 9\n"
        "accepted.user_a.'*' = {reason = 'r', until = 2026-01-01}\naccepted.user_a.sim = {reason = 'r', until = "
        "2026-01-01}");
  EXPECT_EQ(Column("report --by department --config site.toml", "department", "jobs"), "Science=1");
  EXPECT_EQ(Out("effarchive report --fair --config site.toml 2>&1 | grep -o \"name the .*'\" | cut -c6-"),
            "the GPU type 'h100'\nthe cluster 'elm'\nthe partition 'CPU'\nthe partition 'tset'\nthe user and workload "
            "'user_a/sim'\n");
}

TEST_F(FairRanking, RefusesSettingsThatMakeNoSense) {
  Ingest({{}});
  for (const auto& [toml, message] : std::map<std::string, std::string>{
           {"[partitions.cpu]\nmem_per_cpu = 4000", "site.toml:2: partitions.cpu.mem_per_cpu must be a size"},
           {"[partitions.cpu]\ncpu = 4", "did you mean 'cpus'"},
           {"[rates]\nper_core_hour = -1", "a number from 0"},
           {"[accepted.u.sim]\nreason = 'r'", "both a `reason` and an `until`"},
           {"[accepted.u.sim]\nreason = 'r'\nuntil = 'soon'", "must be a date"},
           {"[gpus.a100]\nweight = 0", "a number from 0.001"},
           {"[partitions.cpu]\nmax_time = '7'", "a time such as"},
           {"[departments]\nx = ['a']\ny = ['a']", "which is in x"}}) {
    Write("site.toml", toml);
    EXPECT_THAT(Run("effarchive report --fair --config site.toml").err, HasSubstr(message));
  }
}

}  // namespace
}  // namespace effarchive
