// The rules of the model, from dumps to jobs.
#include <gtest/gtest.h>

#include "support/printers.h"
#include "support/site.h"

namespace effarchive {
namespace {

using testing::Site;

constexpr std::int64_t kEpoch = 1'740'000'000;

// Times in the rows are seconds after kEpoch.
std::string TimedRow(std::string_view id, std::string_view user, std::string_view state, int submit, int start,
                     int elapsed, int cpus, std::string_view cpu, std::string_view rss = "") {
  const std::string end = state == "RUNNING" ? "Unknown" : std::to_string(kEpoch + start + elapsed);
  return std::string(id) + "|" + std::string(user) + "|" + std::string(state) + "|" + std::to_string(kEpoch + submit) +
         "|" + std::to_string(kEpoch + start) + "|" + end + "|" + std::to_string(elapsed) + "|" + std::to_string(cpus) +
         "|" + std::string(cpu) + "|" + std::string(rss) + "\n";
}

std::string TimedDump(const std::string& rows) {
  return "JobID|User|State|Submit|Start|End|ElapsedRaw|NCPUS|TotalCPU|MaxRSS\n" + rows;
}

TEST(Rules, ARequeuedJobIsOneAndAReusedIdIsAnother) {
  Site site;
  site.Add({TimedDump(TimedRow("7", "u1", "PREEMPTED", 0, 10, 100, 2, "00:01:40") +
                      TimedRow("7", "u1", "COMPLETED", 3 * kDay, 3 * kDay, 200, 4, "00:05:00") +
                      TimedRow("7", "u1", "FAILED", 90 * kDay, 90 * kDay, 5, 1, "00:00:01"))});
  const std::vector<Job>& jobs = site.Jobs();
  ASSERT_EQ(jobs.size(), 2);
  EXPECT_EQ(jobs[0].attempts, 2);
  EXPECT_EQ(jobs[0].state, State::kCompleted);
  EXPECT_EQ(jobs[0].start, kEpoch + 10);
  EXPECT_EQ(jobs[0].core_s, 1000);
  EXPECT_EQ(CpuEfficiency(jobs[0]), 40);
  EXPECT_EQ(jobs[1].attempts, 1);
}

TEST(Rules, AttemptsAnHourApartAreNotOneRunInTwoZones) {
  Site site;
  site.Add({TimedDump(TimedRow("7", "u1", "REQUEUED", 0, 0, 3600, 1, "00:10:00") +
                      TimedRow("7", "u1", "REQUEUED", 3600, 3600, 3600, 1, "00:10:00") +
                      TimedRow("7", "u1", "COMPLETED", 7200, 7200, 3600, 1, "00:10:00"))});
  EXPECT_EQ(site.Jobs().at(0).attempts, 3);
}

TEST(Rules, OneRunInTwoZonesCountsOnceWithItsSteps) {
  const auto shifted = [](int by) {
    return TimedDump(TimedRow("7", "u1", "COMPLETED", by, by + 10, 100, 1, "00:01:00") +
                     TimedRow("7.batch", "", "COMPLETED", by + 10, by + 10, 100, 1, "00:01:00", "1M"));
  };
  Site site;
  site.Add({shifted(0), shifted(5 * kHour + 30 * kMinute)});
  EXPECT_EQ(site.Jobs().at(0).elapsed_s, 100);
  EXPECT_EQ(site.Jobs().at(0).cpu_ms, 60'000);
  EXPECT_EQ(site.SumDoubts().shifted_runs, 1);
  EXPECT_EQ(site.SumDoubts().waiting_steps, 0);
}

TEST(Rules, RunsThatTheClockStartsAreNotOneRunInManyZones) {
  for (const int runs : {21, 200}) {
    for (const int period : {300, 3600, 86400}) {
      std::string rows;
      for (int start = period; start <= runs * period; start += period) {
        rows += TimedRow("7", "u1", "COMPLETED", start - period + 20, start, 20, 1, "00:00:00") +
                TimedRow("7.batch", "", "COMPLETED", start, start, 20, 1, "00:00:05", "1M");
      }
      Site site;
      site.Add({TimedDump(rows)});
      ASSERT_EQ(site.Jobs().size(), 1);
      EXPECT_EQ(site.Jobs()[0].attempts, runs);
      EXPECT_EQ(site.Jobs()[0].core_s, runs * 20);
      EXPECT_EQ(site.Jobs()[0].cpu_ms, runs * 5000);
      EXPECT_EQ(site.SumDoubts().shifted_runs, 0);
    }
  }
}

// Some of its attempts start whole quarter-hours apart, by chance.
TEST(Rules, AJobThatWasOftenRequeuedCountsOnceInTwoZones) {
  const auto shifted = [](int by) {
    std::string rows;
    for (int run = 0, start = by; run < 50; ++run, start += 1000 + run) {
      rows += TimedRow("7", "u1", "REQUEUED", start - run, start, 100, 1, "00:00:00") +
              TimedRow("7.batch", "", "CANCELLED", start, start, 100, 1, "00:01:00", "1M");
    }
    return TimedDump(rows);
  };
  Site site;
  site.Add({shifted(0), shifted(20 * kHour)});
  EXPECT_EQ(site.Jobs().at(0).attempts, 50);
  EXPECT_EQ(site.Jobs().at(0).cpu_ms, 50 * 60'000);
  EXPECT_EQ(site.SumDoubts().waiting_steps, 0);
}

TEST(Rules, AResizeIsOneAttemptWhoseCpuTimeCountsOnce) {
  Site site;
  site.Add({TimedDump(TimedRow("7", "u1", "RESIZING", 0, 0, 100, 8, "00:00:00") +
                      TimedRow("7", "u1", "COMPLETED", 100, 100, 100, 2, "00:10:00") +
                      TimedRow("7.batch", "", "COMPLETED", 0, 0, 200, 2, "00:10:00", "1M"))});
  const Job& job = site.Jobs().at(0);
  EXPECT_EQ(job.attempts, 1);
  EXPECT_EQ(job.core_s, 1000);
  EXPECT_EQ(CpuEfficiency(job), 60);
}

TEST(Rules, StepsOfTwoWindowsAreUnited) {
  Site site;
  site.Add({TimedDump(TimedRow("7", "u1", "COMPLETED", 0, 0, 200, 1, "00:01:00") +
                      TimedRow("7.0", "", "COMPLETED", 0, 0, 90, 1, "00:01:00", "3M")),
            TimedDump(TimedRow("7", "u1", "COMPLETED", 0, 100, 100, 1, "00:00:30") +
                      TimedRow("7.1", "", "COMPLETED", 110, 110, 90, 1, "00:00:30", "1M"))});
  const Job& job = site.Jobs().at(0);
  EXPECT_EQ(job.elapsed_s, 200);
  EXPECT_EQ(job.cpu_ms, 90'000);
  EXPECT_EQ(job.mem_peak_bytes, 3 * kMiB);
}

TEST(Rules, ARunThatLacksItsFirstStepsIsToldOfUntilTheyCome) {
  const std::string job = TimedRow("7", "u1", "COMPLETED", 0, 0, 2 * kDay, 1, "20:00:00");
  Site site;
  site.Add({TimedDump(job + TimedRow("7.1", "", "COMPLETED", kDay, kDay, kDay, 1, "20:00:00", "1M"))});
  EXPECT_EQ(site.SumDoubts().runs_without_first_steps, 1);
  site.Add({TimedDump(job + TimedRow("7.0", "", "COMPLETED", 0, 0, kDay, 1, "20:00:00", "1M"))});
  EXPECT_EQ(site.SumDoubts().runs_without_first_steps, 0);
}

TEST(Rules, PiecesThatSacctClippedAreOneWholeRun) {
  Site site;
  site.Add({TimedDump(TimedRow("7", "u1", "RUNNING", 0, 10, kDay - 10, 1, "00:00:00")),
            TimedDump(TimedRow("7", "u1", "RUNNING", 0, kDay, kDay + 50, 1, "00:00:00")),
            TimedDump(TimedRow("7", "u1", "COMPLETED", 0, 2 * kDay, kHour, 1, "1-00:00:00"))});
  for (const bool has_whole_too : {false, true}) {
    if (has_whole_too) site.Add({TimedDump(TimedRow("7", "u1", "COMPLETED", 0, 10, 49 * kHour - 10, 1, "1-00:00:00"))});
    const Job& job = site.Jobs().at(0);
    EXPECT_EQ(job.wait_s, 10);
    EXPECT_EQ(job.elapsed_s, 49 * kHour - 10);
    EXPECT_EQ(job.end, kEpoch + 49 * kHour);
  }
}

TEST(Rules, PiecesOfAFewSecondsAreJoinedToo) {
  Site site;
  site.Add({TimedDump(TimedRow("7", "u1", "RUNNING", 0, 0, 20, 1, "00:00:00")),
            TimedDump(TimedRow("7", "u1", "COMPLETED", 0, 10, 29, 1, "00:00:07"))});
  EXPECT_EQ(site.Jobs().at(0).elapsed_s, 39);
}

TEST(Rules, AStartThatWasPutOffWhileNodesBootedIsNoClippedPiece) {
  Site site;
  site.Add({TimedDump(TimedRow("7", "u1", "RUNNING", 0, 0, 100, 1, "00:00:00")),
            TimedDump(TimedRow("7", "u1", "COMPLETED", 0, 300, kHour, 1, "00:30:00"))});
  EXPECT_EQ(site.Jobs().at(0).elapsed_s, kHour);
}

TEST(Rules, StepsWhoseZerosASpreadsheetDroppedCountOnceEach) {
  const auto dump = [](std::string_view tenth) {
    return TimedDump(TimedRow("7", "u1", "COMPLETED", 0, 0, 1000, 1, "00:00:00") +
                     TimedRow("7.1", "", "COMPLETED", 10, 10, 100, 1, "00:01:00", "1M") +
                     TimedRow(tenth, "", "COMPLETED", 500, 500, 100, 1, "00:01:30", "9M"));
  };
  Site site;
  for (const std::string_view tenth : {"7.1", "7.10"}) {
    site.Add({dump(tenth)});
    EXPECT_EQ(site.Jobs().at(0).cpu_ms, 150'000);
    EXPECT_EQ(site.Jobs().at(0).mem_peak_bytes, 9 * kMiB);
  }
}

TEST(Rules, TheOtherStepsDoNotStandForOneWhoseFiguresWereCut) {
  Site site;
  site.Add(
      {"JobID             State   TotalCPU     MaxRSS MaxDiskRead\n"
       "------------ ---------- ---------- ---------- -----------\n"
       "7             COMPLETED 15-04:48:+                       \n"
       "7.batch       COMPLETED 15-04:48:+ 601295421+ 1234567890+\n"
       "7.extern      COMPLETED  00:00.002     921600        2000\n"});
  const Job& cut = site.Jobs().at(0);
  EXPECT_EQ(cut.cpu_ms, Number());
  EXPECT_EQ(cut.mem_peak_bytes, Number());
  EXPECT_EQ(cut.disk_read_bytes, Number());

  site.Add({"JobID|State|TotalCPU|MaxRSS\n7.batch|COMPLETED|15-00:00:00|56G\n"});
  EXPECT_EQ(site.Jobs().at(0).cpu_ms, 15 * kDay * 1000 + 2);
  EXPECT_EQ(site.Jobs().at(0).mem_peak_bytes, 56 * kGiB);
}

TEST(Rules, AJobWhoseMainStepWasLostIsUnknownNotIdle) {
  Site site;
  site.Add({TimedDump(TimedRow("7", "u1", "TIMEOUT", 0, 0, 36000, 128, "00:00.050") +
                      TimedRow("7.batch", "", "CANCELLED", 0, 0, 36000, 32, "00:00.050", "5M") +
                      TimedRow("7.0", "", "CANCELLED", 0, 0, 36000, 128, "00:00:00"))});
  EXPECT_EQ(site.Jobs().at(0).cpu_ms, Number());
}

TEST(Rules, UndatedAttemptsAreToldApartByTheirLengths) {
  const std::string dump = "JobID|State|ElapsedRaw\n7|PREEMPTED|30\n7|PREEMPTED|20\n7|PREEMPTED|40\n7|COMPLETED|10\n";
  Site site;
  site.Add({dump, dump});
  EXPECT_EQ(site.Jobs().at(0).attempts, 4);
  EXPECT_EQ(site.Jobs().at(0).elapsed_s, 100);
  EXPECT_EQ(site.Jobs().at(0).state, State::kCompleted);
}

TEST(Rules, AFederatedJobCountsWhereItRan) {
  Site site;
  site.Add({"JobID|Cluster|User|State\n7|a|u1|REVOKED\n7|b|u1|COMPLETED\n7|c|u1|REVOKED\n8|a|u1|REVOKED\n"});
  const std::vector<Job>& jobs = site.Jobs();
  ASSERT_EQ(jobs.size(), 2);
  EXPECT_EQ(jobs[0].cluster.view(), "b");
  EXPECT_EQ(jobs[1].state, State::kRevoked);
}

TEST(Rules, StepsLastSeenRunningSayNothingOfAJobThatEnded) {
  Site site;
  site.Add({TimedDump(TimedRow("7", "u1", "RUNNING", 0, 0, 50, 1, "00:00:10") +
                      TimedRow("7.batch", "", "RUNNING", 0, 0, 50, 1, "00:00:00") +
                      TimedRow("7.0", "", "COMPLETED", 0, 0, 10, 1, "00:00:10", "1M"))});
  EXPECT_FALSE(site.Jobs().at(0).cpu_ms);
  site.Add({TimedDump(TimedRow("7", "u1", "COMPLETED", 0, 0, 900, 1, "00:00:00"))});
  EXPECT_EQ(site.Jobs().at(0).elapsed_s, 900);
  EXPECT_FALSE(site.Jobs().at(0).cpu_ms);
  EXPECT_FALSE(site.Jobs().at(0).mem_peak_bytes);
}

TEST(Rules, AClusterThatGathersNoUsageIsUnknownNotIdle) {
  Site site;
  site.Add({TimedDump(TimedRow("7", "u1", "COMPLETED", 0, 0, 50, 1, "00:00:00") +
                      TimedRow("7.batch", "", "COMPLETED", 0, 0, 50, 1, "00:00:00") +
                      TimedRow("8", "u1", "COMPLETED", 0, 0, 50, 1, "00:00:00") +
                      TimedRow("8.batch", "", "COMPLETED", 0, 0, 50, 1, "00:00:00", "1M"))});
  EXPECT_FALSE(site.Jobs().at(0).cpu_ms);
  EXPECT_EQ(site.Jobs().at(1).cpu_ms, 0);
}

TEST(Rules, StampsWithoutSecondsAreTheSameRun) {
  Site site;
  site.Add({TimedDump(TimedRow("7", "u1", "COMPLETED", 17, 31, 20, 1, "00:00:10")),
            TimedDump(TimedRow("7", "u1", "COMPLETED", 0, 0, 20, 1, "00:00:10"))});
  EXPECT_EQ(site.Jobs().at(0).elapsed_s, 20);
}

TEST(Rules, ARecordThatFitsTwoClustersIsAmbiguous) {
  Site site;
  site.Add({"JobID|Cluster|State\n7|a|FAILED\n7|b|FAILED\n8|a|FAILED\n", "JobID|NCPUS\n7|4\n8|4\n"});
  const std::vector<Job>& jobs = site.Jobs();
  ASSERT_EQ(jobs.size(), 3);
  EXPECT_FALSE(jobs[0].cpus);
  EXPECT_EQ(jobs[2].cpus, 4);
  EXPECT_EQ(site.SumDoubts().ambiguous_records, 1);
}

TEST(Rules, ExactBeatsRoundedAndWholeBeatsCut) {
  Site site;
  site.Add({"JobID User State ReqMem\n7 visiting_+ FAILED 2.93G\n",
            "JobID|User|State|ReqMem\n7|visiting_scholar|FAILED|3000M\n"});
  EXPECT_EQ(site.Jobs().at(0).mem_alloc_bytes, 3000 * kMiB);
  EXPECT_EQ(site.Jobs().at(0).user.view(), "visiting_scholar");
}

TEST(Rules, AStepWaitsForItsJob) {
  Site site;
  site.Add({TimedDump(TimedRow("7.batch", "", "COMPLETED", 0, 0, 50, 1, "00:00:05", "1M"))});
  EXPECT_TRUE(site.Jobs().empty());
  site.Add({TimedDump(TimedRow("7", "u1", "COMPLETED", 0, 0, 50, 1, "00:00:00"))});
  EXPECT_EQ(site.Jobs().at(0).cpu_ms, 5000);
}

std::string ShownIds(Site& site) {
  std::string ids;
  for (const Job& job : site.Jobs()) ids += job.id.ToString() + " ";
  return ids;
}

TEST(Rules, ARangeGivesWayToItsTasks) {
  Site site;
  EXPECT_EQ(ShownIds(site.Add({"JobID|State\n5_[1-6%2]|PENDING\n"})), "5_[1-6%2] ");
  EXPECT_EQ(ShownIds(site.Add({"JobID|State\n5_2|FAILED\n"})), "5_2 5_[1,3-6%2] ");
  EXPECT_EQ(ShownIds(site.Add({"JobID|State\n5_1|FAILED\n5_[4-6%2]|PENDING\n"})), "5_1 5_2 5_[4-6%2] ");
  EXPECT_EQ(ShownIds(site.Add({"JobID|State\n5_4|FAILED\n5_[5-6]|CANCELLED\n5_3|FAILED\n"})),
            "5_1 5_2 5_3 5_4 5_[5-6] ");
}

TEST(Rules, ATaskIsFoundByItsRawIdInAnotherSegment) {
  Site site;
  EXPECT_EQ(ShownIds(site.Add({"JobIDRaw|NCPUS\n90000|4\n"})), "90000 ");
  EXPECT_EQ(ShownIds(site.Add({"JobID|JobIDRaw\n5_1|90000\n"})), "5_1 ");
  EXPECT_EQ(site.Jobs().at(0).cpus, 4);
}

TEST(Rules, AnIdThatComesRoundAgainIsAnotherJobWhateverTheEarlierState) {
  constexpr int kLater = 400 * kDay;
  for (const char* state : {"PREEMPTED", "NODE_FAIL", "REQUEUED", "RESIZING", "RUNNING"}) {
    Site site;
    site.Add({TimedDump(TimedRow("7", "u1", state, 0, 10, 100, 1, "00:00:00") +
                        TimedRow("7", "u1", "COMPLETED", kLater, kLater, 100, 1, "00:01:00") +
                        TimedRow("7.batch", "", "COMPLETED", kLater, kLater, 100, 1, "00:01:00", "1M"))});
    ASSERT_EQ(site.Jobs().size(), 2) << state;
    EXPECT_EQ(site.Jobs()[1].mem_peak_bytes, kMiB) << state;
  }
  Site site;
  site.Add({TimedDump(TimedRow("7", "u1", "PREEMPTED", 0, 10, 100, 1, "00:00:00") +
                      TimedRow("7", "u1", "COMPLETED", 59 * kDay, 90 * kDay, 100, 1, "00:01:00") +
                      TimedRow("8_[1-2]", "u1", "CANCELLED", 0, 0, 0, 1, "00:00:00") +
                      TimedRow("8_1", "u1", "COMPLETED", kLater, kLater, 100, 1, "00:01:00"))});
  EXPECT_EQ(site.Jobs().at(0).attempts, 2);
  EXPECT_EQ(site.Jobs().at(2).id.ToString(), "8_[1-2]");
}

TEST(Rules, AWorkflowsRuleOutlastsADumpWithoutComments) {
  const std::string name = "wf_0b0c1d2e-1111-4222-8333-444455556666";
  Site site;
  site.Add({"JobID|State|Comment|JobName\n1|RUNNING|rule_sort_wildcards_secret|" + name + "\n",
            "JobID|State|JobName\n1|COMPLETED|" + name + "\n"});
  EXPECT_EQ(site.Jobs().at(0).name.view(), "rule_sort (" + name + ")");
}

TEST(Rules, AJs1SummaryCountsOnlyIfItHasEveryNode) {
  // {"nodes":{"n1":{"cpus":8,"total_time":1}}}
  const std::string blob = "JS1:H4sIAAAAAAACA6tWystPSS1WsqpWyjMEkckFpUCehY5SSX5JYk58SWZuqpKVYW1tLQCP5sm8KgAAAA==";
  Site site;
  site.Add({"JobID|State|NNodes|NodeList|NCPUS|ElapsedRaw|TotalCPU|AdminComment\n1|COMPLETED|1||8|10|01:20|" + blob +
            "\n2|COMPLETED|2||16|10|01:20|" + blob + "\n3|COMPLETED||n[1-2]|16|10|01:20|" + blob +
            "\n4|COMPLETED|||16|10|01:20|" + blob + "\n5|COMPLETED|2||16|10|00:00|" + blob + "\n"});
  const std::vector<Job>& jobs = site.Jobs();
  EXPECT_EQ(jobs.at(0).cpu_ms, 1000);
  for (const int partial : {1, 2, 3}) EXPECT_EQ(jobs.at(partial).cpu_ms, 80'000) << partial;
  EXPECT_TRUE(ShowsWorkOfOneNode(jobs.at(1)));
  EXPECT_FALSE(jobs.at(4).cpu_ms);
}

TEST(Rules, EnergyIsAlsoAnAllocatedResource) {
  Site site;
  site.Add(
      {"JobID|State|AllocTRES|ConsumedEnergy\n1|FAILED|cpu=1,energy=7204321|7.20M\n2|FAILED|cpu=1|5K\n"
       "3|FAILED|cpu=1,energy=18446744073709551614|\n4|FAILED|cpu=1,energy=0|\n",
       R"({"job_id": 5, "allocation_nodes": 1, "state": {"current": "FAILED"}, "time": {"elapsed": 1},)"
       R"("tres": {"allocated": [{"type": "energy", "count": 720}]}})"});
  std::vector<Number> joules;
  for (const Job& job : site.Jobs()) joules.push_back(job.energy_joules);
  EXPECT_EQ(joules, (std::vector<Number>{7'204'321, 5000, {}, {}, 720}));
}

}  // namespace
}  // namespace effarchive
