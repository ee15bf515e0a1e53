#include "parsers/expectations.h"

namespace effarchive::testing {
namespace {

constexpr std::string_view kUsageBlockLog = R"(step 1: done
======================================================================================
                  Resource Usage on 2025-03-03 08:00:00:
   Job Id:             51.gadi-pbs
   Project:            ab12
   Exit Status:        -29 (Job failed due to exceeding walltime)
   Service Units:      0.04
   NCPUs Requested:    16                     NCPUs Used: 16
                                           CPU Time Used: 08:00:00
   Memory Requested:   16.5GB                Memory Used: 512.0MB
   NGPUs Requested:    1                 GPU Utilisation: 0%
                                         GPU Memory Used: 2GB
   Walltime requested: 01:00:00            Walltime Used: 01:00:02
   JobFS requested:    100.0MB                JobFS used: 0B
======================================================================================
)";

constexpr std::string_view kPrologueAndEpilogueLog = R"(Begin PBS Prologue Mon Mar  3 08:00:00 EST 2025 1740985200
Job ID:         52.head
Username:       u1
End PBS Prologue Mon Mar  3 08:00:00 EST 2025 1740985200
Queue: 7 items
Begin PBS Epilogue Mon Mar  3 03:00:00 EST 2025 1740988800
Job ID:         52.head
Username:       u1
Limits:         neednodes=2:ppn=8,nodes=2:ppn=8,pmem=1gb,walltime=02:00:00
Resources:      cput=08:00:00,mem=4160kb,vmem=28112kb,walltime=01:00:00
Queue:          batch
Account:
End PBS Epilogue Mon Mar  3 03:00:01 EST 2025 1740988801
)";

TEST(PbsLog, AUsageBlockGivesTheJob) {
  const Parsed log(kUsageBlockLog, {.path = "run.sh.o51"});
  ASSERT_EQ(log.records.size(), 1);
  const Record& job = log.records[0];
  EXPECT_EQ(job.id.ToString(), "51");
  EXPECT_EQ(job.state, State::kTimeout);
  EXPECT_EQ(job.account.view(), "ab12");
  EXPECT_EQ(job.end, kMarch3At8);
  EXPECT_EQ(job.elapsed_s, kHour + 2);
  EXPECT_EQ(job.cpus, 16);
  EXPECT_EQ(job.gpus, 1);
  EXPECT_EQ(job.cpu_ms, 8 * kHour * 1000);
  EXPECT_EQ(job.mem_alloc_bytes, 16 * kGiB + 512 * kMiB);
  EXPECT_EQ(job.sum_rss_bytes, 512 * kMiB);
  EXPECT_TRUE(job.output.view().ends_with("/run.sh.o51"));
}

TEST(PbsLog, APrologueIsPassedOver) {
  const Parsed log(kPrologueAndEpilogueLog);
  ASSERT_EQ(log.records.size(), 1);
  const Record& job = log.records[0];
  EXPECT_EQ(job.state, State::kUnknown);
  EXPECT_EQ(job.partition.view(), "batch");
  EXPECT_EQ(job.end, kMarch3At8);
  EXPECT_EQ(job.cpus, 16);
  EXPECT_EQ(job.mem_alloc_bytes, 16 * kGiB);
  EXPECT_EQ(job.time_limit_s, 2 * kHour);
  EXPECT_EQ(job.elapsed_s, kHour);
}

TEST(PbsLog, ALineCanHoldTwoLabels) {
  const Parsed log(
      "Job Id: 53.head\nUser ID: u1 Group ID: g1\nResources: nodes=1:ppn=2,walltime=02:00:00\n"
      "Rsrc Used: cput=60,mem=1kb,vmem=2kb,walltime=00:01:00\n",
      {.path = "a.o53"});
  EXPECT_EQ(log.records.at(0).group.view(), "g1");
  EXPECT_EQ(log.records.at(0).cpus, 2);
  EXPECT_EQ(log.records.at(0).elapsed_s, 60);
}

TEST(PbsLog, TheServersMailGivesTheJob) {
  const Parsed mail(
      "Subject: PBS JOB 54[2].head\n\nPBS Job Id: 54[2].head\nJob Name:   fit\nExec host:  n1/0-31\n"
      "Execution terminated\nExit_status=0\nresources_used.cput=01:48:40\nresources_used.walltime=06:19:51\n"
      "resources_used.mem=14396kb\n");
  EXPECT_EQ(mail.records.at(0).id.ToString(), "54[2]");
  EXPECT_EQ(mail.records.at(0).state, State::kCompleted);
  EXPECT_EQ(mail.records.at(0).cpus, 32);
  EXPECT_EQ(mail.records.at(0).sum_rss_bytes, 14396 * kKiB);
}

TEST(PbsLog, ASlurmSitesEpilogueIsNoPbsJob) {
  const Parsed log("Job ID: 55\nRsrc Used: cput=00:00:12,vmem=8K,walltime=00:00:03\n", {.path = "slurm-55.out"});
  EXPECT_EQ(Describe(log.records.at(0).source).scheduler, Scheduler::kSlurm);
}

TEST(PbsLog, AKillIsOfTheJobInTheNameOrInTheEpilogue) {
  const Parsed named("50%=>> PBS: job killed: walltime 3630 exceeded limit 3600\n", {.path = "a.e56"});
  EXPECT_EQ(named.records.at(0).id.ToString(), "56");
  EXPECT_EQ(named.records.at(0).state, State::kTimeout);
  EXPECT_EQ(named.records.at(0).time_limit_s, kHour);

  const Parsed unnamed("=>> PBS: job killed: mem 9kb exceeded limit 8kb\n" + std::string(kPrologueAndEpilogueLog));
  EXPECT_EQ(unnamed.records.at(1).id.ToString(), "52");
  EXPECT_EQ(unnamed.records.at(1).state, State::kOutOfMemory);
}

TEST(PbsLog, AListingThatTheScriptPrintedCountsOnceItShowsUsage) {
  const std::string listing = "output\nJob Id: 57.head\n    job_state = R\n    queue = work\n";
  const Parsed at_start(listing + "\n    queue = 7\n", {.path = "a.o57"});
  EXPECT_EQ(at_start.records.at(0).source, Source::kPbsLogPath);
  EXPECT_EQ(at_start.records.at(0).partition.view(), "work");
  const Parsed at_end(listing + "    resources_used.walltime = 00:10:00\n", {.path = "a.o57"});
  EXPECT_EQ(at_end.records.at(0).elapsed_s, 10 * kMinute);
}

TEST(PbsLog, ASummaryThatIsCutShortIsNamed) {
  EXPECT_THAT(Parsed(kUsageBlockLog.substr(0, kUsageBlockLog.find("NGPUs"))).rejections, RejectedAt(3, "cut short"));
}

}  // namespace
}  // namespace effarchive::testing
