#include <fmt/format.h>
#include <fmt/ranges.h>

#include <filesystem>

#include "parsers/job_log_samples.h"
#include "parsers/joblog/log_name.h"

namespace effarchive::testing {
namespace {

std::string JobOfLogName(std::string_view path) {
  const LogName name = ReadLogName(path);
  return name.job ? name.job->ToString() : "none";
}

TEST(LogName, GivesTheJob) {
  EXPECT_EQ(JobOfLogName("runs/7/slurm-123.out"), "123");
  EXPECT_EQ(JobOfLogName("slurm-3_40.out.gz"), "3_40");
  EXPECT_EQ(JobOfLogName("slurm-123.cn01.err"), "123");
  EXPECT_EQ(JobOfLogName("slurm-123_4294967294.out"), "123");
  EXPECT_EQ(JobOfLogName("train_123_4.log"), "123_4");
  EXPECT_EQ(JobOfLogName("run_2_81234.out"), "81234");
  EXPECT_EQ(JobOfLogName("train.o123"), "123");
  EXPECT_EQ(JobOfLogName("train.e123-4"), "123[4]");
  EXPECT_EQ(JobOfLogName("123[4].server.OU"), "123[4]");
  EXPECT_EQ(JobOfLogName("resnet50.out"), "none");
  EXPECT_EQ(JobOfLogName("dump-2025.txt"), "none");
}

TEST(JobLog, WithoutASummaryItGivesItsPath) {
  for (const std::string& text : {std::string(), std::string("Job ID: 5\n1|2|3\n\0\xff", 18)}) {
    const Parsed parsed(text, {.path = "/logs/slurm-123.out"});
    ASSERT_EQ(parsed.records.size(), 1);
    EXPECT_EQ(parsed.records[0].source, Source::kLogPath);
    EXPECT_EQ(parsed.records[0].raw_id, 123);
    EXPECT_EQ(parsed.records[0].output.view(), "/logs/slurm-123.out");
  }
  EXPECT_EQ(Parsed("", {.path = "train.o123"}).records.at(0).source, Source::kPbsLogPath);
}

TEST(JobLog, IsTheOutputOnlyOfItsOwnJob) {
  const auto output_of = [](const std::string& path) {
    return Parsed(kSeffSample, {.path = path}).records.at(0).output.str();
  };
  EXPECT_EQ(output_of("/w/slurm-124.out"), "/w/slurm-124.out");
  EXPECT_EQ(output_of("/w/slurm-120_4.out"), "/w/slurm-120_4.out");
  EXPECT_EQ(output_of("/w/scan-2025.log"), "/w/scan-2025.log");
  EXPECT_EQ(output_of("./slurm-124.out"), std::filesystem::current_path() / "slurm-124.out");
  EXPECT_EQ(output_of("slurm-999.out"), "");
  EXPECT_EQ(output_of("seff.txt"), "");
  EXPECT_EQ(Parsed(kSeffSample, {.path = "scan-2025.log"}).records.size(), 1) << "2025 is no job";
}

TEST(JobLog, ADumpIsNotTakenForOne) {
  EXPECT_EQ(Parsed("JobID|State\n1|FAILED\n", {.path = "slurm-123.out"}).format, "sacct, log");
  EXPECT_THROW(Parsed("1|u0001|FAILED\n", {.path = "sacct-2025.log"}), Error);
}

TEST(JobLog, AScriptsOwnScontrolAddsToAJobAndMakesNone) {
  const Parsed parsed("JobId=5 JobName=x\n   UserId=u0001(1) JobState=RUNNING NumNodes=1\nworking\n",
                      {.path = "slurm-5.out"});
  ASSERT_EQ(parsed.records.size(), 1);
  EXPECT_EQ(parsed.records[0].source, Source::kLogPath);
  EXPECT_EQ(parsed.records[0].state, State::kUnknown);
  EXPECT_EQ(parsed.records[0].user.view(), "u0001");
}

TEST(JobLog, NoLayoutMisreadsAnother) {
  std::string all;
  std::size_t records = 0;
  for (const auto sample :
       {kReportseffSample, kFooterSample, kSeffSample, kJobstatsSample, kJobinfoSample, kBillingFooterSample}) {
    all.append(sample).append("\n");
    records += Parsed(sample).records.size();
  }
  const Parsed parsed(all);
  EXPECT_EQ(parsed.records.size(), records);
  EXPECT_THAT(parsed.rejections, ::testing::IsEmpty());
}

TEST(JobLog, PastingChangesNothing) {
  for (const auto sample : {kReportseffSample, kFooterSample, kSeffSample, kJobstatsSample, kJobinfoSample}) {
    const Parsed clean(sample);
    EXPECT_EQ(Parsed(WithEach(sample, ' ', "\xC2\xA0")).records, clean.records) << sample;
    EXPECT_EQ(Parsed(WithEach(sample, '\n', "\r\n")).records, clean.records) << sample;
  }
  EXPECT_EQ(Parsed(WithEach(kSeffSample, '\n', "\r")).records, Parsed(kSeffSample).records);
}

TEST(JobLog, AFileOfManySummariesIsReadWhole) {
  const std::string padding = std::string(3000, '.') + "\n";
  std::string seff, jobinfo, table = "JobID State CPUEff\n";
  for (int job = 1; job <= 500; ++job) {
    seff.append(kSeffSample).append(padding);
    jobinfo.append(kJobinfoSample).append(padding);
    table += fmt::format("{} FAILED 1.0%{:3000}\n  node 1.0%\n", job, "");
  }
  for (const std::string& text : {seff, jobinfo, table}) {
    const Parsed parsed(text, {.chunk_size = 100'000});
    EXPECT_EQ(parsed.records.size(), 500);
    EXPECT_THAT(parsed.rejections, ::testing::IsEmpty());
    EXPECT_EQ(parsed.records, Parsed(text, {.chunk_size = 1 << 22}).records);
  }
}

// The states of the jobs, not of the steps.
std::vector<State> StatesAfter(std::initializer_list<std::string_view> messages) {
  const Parsed parsed(fmt::format(" 50%|##| 2/4slurmstepd-n1: error: {}\n",
                                  fmt::join(messages.begin(), messages.end(), "\nslurmstepd: error: ")),
                      {.path = "slurm-5.out"});
  std::vector<State> states;
  for (const Record& record : parsed.records) {
    if (record.source == Source::kKillMessage && !record.IsStep()) states.push_back(record.state);
  }
  return states;
}

TEST(KillMessage, TellsEachCause) {
  using ::testing::ElementsAre;
  const auto killed = [](std::string_view who, std::string_view cause) {
    return fmt::format("*** {} ON n1 CANCELLED AT 2025-03-03T08:00:00 {}***", who, cause);
  };
  EXPECT_THAT(StatesAfter({killed("STEP 5.0", "DUE TO TIME LIMIT "), killed("JOB 5", "DUE TO TIME LIMIT ")}),
              ElementsAre(State::kTimeout));
  EXPECT_THAT(StatesAfter({killed("STEP 5.0", "DUE TO PREEMPTION "), killed("JOB 5", "DUE TO PREEMPTION ")}),
              ElementsAre(State::kPreempted));
  EXPECT_THAT(StatesAfter({killed("JOB 5", "DUE TO NODE FAILURE, SEE SLURMCTLD LOG FOR DETAILS ")}),
              ElementsAre(State::kNodeFail));
  EXPECT_THAT(StatesAfter({killed("JOB 5", "DUE to SIGNAL Terminated ")}), ElementsAre(State::kCancelled));
  EXPECT_THAT(StatesAfter({"*** JOB 5 ON n1 FAILED (non-zero exit code or other failure mode) ***"}),
              ElementsAre(State::kFailed));
  EXPECT_THAT(StatesAfter({"Detected 1 oom-kill event(s) in step 5.batch cgroup."}), ElementsAre(State::kOutOfMemory));
  EXPECT_THAT(StatesAfter({"StepId=5.0 exceeded memory limit (9 > 8), being killed", killed("JOB 5", "")}),
              ElementsAre(State::kOutOfMemory));
  EXPECT_THAT(StatesAfter({"Exceeded job memory limit", killed("JOB 5", "")}), ElementsAre(State::kOutOfMemory));

  EXPECT_THAT(StatesAfter({killed("STEP 5.0", "DUE TO TIME LIMIT ")}), ElementsAre(State::kUnknown));
  EXPECT_THAT(StatesAfter({"Detected 2 oom_kill events in StepId=5.0. Some of the step tasks"}),
              ElementsAre(State::kUnknown));
  EXPECT_THAT(StatesAfter({"Exceeded job memory limit at some point."}), ElementsAre());
  EXPECT_THAT(StatesAfter({"*** JOB 5 ON n1 CANCELLED AT 2025-03-03T08:00:00 DUE TO TI"}), ElementsAre());
}

TEST(KillMessage, GivesEachAttemptItsEndAndJoinsATasksNames) {
  const Parsed parsed(
      "[2025-03-03T08:00:00.123] error: *** JOB 124 ON n1 CANCELLED AT 2025-03-03T08:00:00 DUE TO JOB REQUEUE ***\n"
      "[2025-03-03T09:00:00.123] error: *** JOB 124 ON n2 CANCELLED AT 2025-03-03T09:00:00 DUE TO TIME LIMIT ***\n",
      {.path = "slurm-120_4.out"});
  ASSERT_EQ(parsed.records.size(), 2);
  EXPECT_EQ(parsed.records[0].id.ToString(), "120_4");
  EXPECT_EQ(parsed.records[0].raw_id, 124);
  EXPECT_EQ(parsed.records[0].end, kMarch3At8);
  EXPECT_EQ(parsed.records[1].state, State::kTimeout);
}

}  // namespace
}  // namespace effarchive::testing
