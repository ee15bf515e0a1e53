// The night in which the clocks go back, written in local time.
#include <fmt/format.h>
#include <gmock/gmock.h>

#include <random>

#include "base/calendar.h"
#include "base/quantity.h"
#include "support/printers.h"
#include "support/site.h"

namespace effarchive {
namespace {

constexpr std::int64_t kFirstTwo = 1'761'436'800, kSecondTwo = kFirstTwo + kHour;  // 02:00 on 2025-10-26 in Oslo.

class RepeatedHour : public ::testing::Test, public testing::Site {
 protected:
  // `@` stands for the day.
  const std::vector<Job>& JobsIn(std::vector<std::string> texts, const std::string& zone = "Europe/Oslo") {
    for (std::string& text : texts) {
      for (std::size_t at = 0; (at = text.find('@')) != std::string::npos;) text.replace(at, 1, "2025-10-26T");
    }
    return Add(texts, {.parse = {.zone = Zone(zone)}}).Jobs();
  }

  static std::string Dump(const std::string& rows) {
    return "JobID|User|State|Submit|Start|End|Elapsed|AllocCPUS|TotalCPU|MaxRSS\n" + rows;
  }
};

TEST_F(RepeatedHour, AStepLiesWithinItsJob) {
  const Job& job = JobsIn({Dump("1|u|COMPLETED|@02:40:00|@02:50:00|@02:10:00|00:20:00|6|01:00:00|\n"
                                "1.batch||COMPLETED|@02:50:00|@02:50:00|@02:10:00|00:20:00|6|00:10:00|1G\n"
                                "1.0||COMPLETED|@02:02:00|@02:02:00|@02:09:00|00:07:00|6|00:50:00|9G\n")})
                       .at(0);
  EXPECT_EQ(job.start, kFirstTwo + 50 * kMinute);
  EXPECT_EQ(job.end, kSecondTwo + 10 * kMinute);
  EXPECT_EQ(job.mem_peak_bytes, 9 * kGiB);
  EXPECT_EQ(SumDoubts().waiting_steps + SumDoubts().records_of_either_hour, 0);
}

TEST_F(RepeatedHour, AttemptsFollowEachOther) {
  const Job& job = JobsIn({Dump("4|u|REQUEUED|@02:00:00|@02:10:00|@02:40:00|00:30:00|6|01:00:00|\n"
                                "4|u|COMPLETED|@02:40:00|@02:05:00|@02:35:00|00:30:00|6|01:00:00|\n")})
                       .at(0);
  EXPECT_EQ(job.attempts, 2);
  EXPECT_EQ(job.core_s, 6 * kHour);
  EXPECT_EQ(job.end, kSecondTwo + 35 * kMinute);
  EXPECT_EQ(SumDoubts().records_of_either_hour, 0);
}

TEST_F(RepeatedHour, NoJobOfThatNightLosesAStepOrAnHour) {
  // Santiago's clocks go back at midnight, and Lord Howe's by half an hour.
  const std::vector<std::pair<std::string, std::int64_t>> changes{
      {"Europe/Oslo", kSecondTwo}, {"America/Santiago", 1'743'908'400}, {"Australia/Lord_Howe", 1'743'865'200}};
  std::mt19937 random(1);
  for (const auto& [name, change] : changes) {
    Zone zone(name);
    ASSERT_LE(zone.ToWall(change), zone.ToWall(change - 1));
    const auto row = [&](const std::string& head, std::int64_t submit, std::int64_t start, std::int64_t end) {
      return fmt::format("{}|{}|{}|{}|{}|1|00:00:10|1M\n", head, FormatStamp(zone.ToWall(submit)),
                         FormatStamp(zone.ToWall(start)), FormatStamp(zone.ToWall(end)), FormatDuration(end - start));
    };
    std::string rows;
    std::vector<std::int64_t> lengths;
    for (int id = 0; id < 240; ++id) {
      const std::int64_t start = change - 2 * kHour + id * kMinute, end = start + 600 + random() % 5000;
      rows += row(fmt::format("{}|u|COMPLETED", id + 1), start - random() % 3000, start, end) +
              row(fmt::format("{}.batch||COMPLETED", id + 1), start, start, end) +
              row(fmt::format("{}.0||COMPLETED", id + 1), end - 500, end - 500, end - 100);
      lengths.push_back(end - start);
    }
    testing::Site site;
    const std::vector<Job>& jobs = site.Add({Dump(rows)}, {.parse = {.zone = zone}}).Jobs();
    ASSERT_EQ(jobs.size(), lengths.size());
    for (std::size_t i = 0; i < jobs.size(); ++i) {
      EXPECT_EQ(jobs[i].end - jobs[i].start, lengths[i]) << name << i;
      EXPECT_EQ(jobs[i].cpu_ms, 20'000) << name << i;
    }
    EXPECT_EQ(site.SumDoubts().records_of_either_hour, 0) << name;
  }
}

TEST_F(RepeatedHour, AJobThatTheClockStartsRunsInBothHours) {
  Zone oslo("Europe/Oslo");
  const auto stamp = [&](std::int64_t epoch) { return FormatStamp(oslo.ToWall(epoch)); };
  std::string rows;
  std::int64_t submit = kFirstTwo - 2 * kHour;
  for (int run = 0; run < 16; ++run) {
    const std::int64_t start = kFirstTwo - kHour + run * 15 * kMinute, end = start + 20 + run;
    rows +=
        fmt::format("7|u|COMPLETED|{}|{}|{}|00:00:{}|1|00:00:10|\n", stamp(submit), stamp(start), stamp(end), 20 + run);
    submit = end;
  }
  EXPECT_EQ(JobsIn({Dump(rows)}).at(0).attempts, 16);
}

TEST_F(RepeatedHour, ASnapshotFollowsTheFinalRecord) {
  const std::vector<Job>& jobs = JobsIn({Dump("1|u|RUNNING|@02:05:00|@02:10:00|Unknown|00:05:00|1||\n"),
                                         Dump("1|u|COMPLETED|@02:05:00|@02:10:00|@03:10:00|01:00:00|1||\n")});
  ASSERT_EQ(jobs.size(), 1);
  EXPECT_EQ(jobs[0].start, kSecondTwo + 10 * kMinute);
  EXPECT_EQ(jobs[0].attempts, 1);
  EXPECT_EQ(SumDoubts().shifted_runs, 0);
}

TEST_F(RepeatedHour, ALengthInDoubtIsReportedUntilAnotherSourceSettlesIt) {
  JobsIn(
      {"JobId=1 UserId=u(1) Name=a JobState=COMPLETED StartTime=@02:10:00 EndTime=@04:00:00 NodeList=n1 "
       "ProcCnt=1 WorkDir=/\n"});
  EXPECT_EQ(SumDoubts().records_of_either_hour, 1);
  const std::string exact = fmt::format("JobID|User|Start\n1|u|{}\n", kSecondTwo + 10 * kMinute);
  EXPECT_EQ(JobsIn({exact}).at(0).elapsed_s, 110 * kMinute);
  EXPECT_EQ(SumDoubts().records_of_either_hour, 0);
}

TEST_F(RepeatedHour, AStepThatFitsTwoAttemptsIsReported) {
  JobsIn(
      {Dump("4|u|REQUEUED|@02:00:00|@02:10:00|@02:40:00|00:30:00|6||\n"
            "4|u|COMPLETED|@02:40:00|@02:05:00|@02:35:00|00:30:00|6||\n"
            "4.0||COMPLETED|@02:15:00|@02:15:00|@02:20:00|00:05:00|6|00:10:00|1G\n")});
  EXPECT_EQ(SumDoubts().records_of_either_hour, 1);
}

TEST_F(RepeatedHour, OtherSourcesHaveTheSameEvidence) {
  const std::vector<Job>& jobs =
      JobsIn({"JobId=1 UserId=u(1) Name=a JobState=COMPLETED StartTime=@02:50:00 EndTime=@02:10:00 NodeList=n1 "
              "ProcCnt=1 WorkDir=/\n",
              "JobId=2 JobName=a UserId=u(1) JobState=COMPLETED RunTime=00:20:00 StartTime=@02:50:00 "
              "EndTime=@02:10:00 NodeList=n1 NumNodes=1\n",
              "Job Id: 3.head\n    job_state = F\n    ctime = Sun Oct 26 02:55:00 2025\n"
              "    stime = Sun Oct 26 01:50:00 UTC 2025\n    resources_used.walltime = 00:20:00\n    Exit_status = 0\n",
              "Job Id: 4.head\n    job_state = F\n    ctime = Sun Oct 26 02:55:00 2025\n"
              "    stime = Sun Oct 26 02:50:00 2025\n    resources_used.walltime = 00:20:00\n    Exit_status = 0\n",
              "Job ID : 5\nName : a\nUser : u\nState : COMPLETED\nCores : 1\nStart : @02:50:00\nEnd : @02:10:00\n"
              "Reserved walltime : 01:00:00\nUsed walltime : 00:20:00\nUsed CPU time : 00:10:00\n"
              "Mem reserved : 1G\nMax Disk Read : 1M\n"});
  ASSERT_EQ(jobs.size(), 5);
  for (const Job& job : jobs) {
    EXPECT_EQ(job.elapsed_s, 20 * kMinute) << job.id.ToString();
    EXPECT_EQ(job.end - job.start, 20 * kMinute) << job.id.ToString();
  }
  EXPECT_EQ(jobs[3].start, kSecondTwo + 50 * kMinute);
}

TEST_F(RepeatedHour, TheZonesAbbreviationSaysWhich) {
  const std::vector<Job>& jobs = JobsIn(
      {"JobID|Start\n1|Sun Oct 26 02:30:00 CEST 2025\n2|Sun Oct 26 02:30:00 CET 2025\n"}, "CET-1CEST,M3.5.0,M10.5.0/3");
  EXPECT_EQ(jobs.at(0).start, kFirstTwo + 30 * kMinute);
  EXPECT_EQ(jobs.at(1).start, kSecondTwo + 30 * kMinute);
}

}  // namespace
}  // namespace effarchive
