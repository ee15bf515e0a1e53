// jobcomp, scontrol and sstat.

#include <fmt/format.h>

#include "parsers/expectations.h"

namespace effarchive::testing {
namespace {

std::string JobcompLine(std::string_view name, std::string_view state = "COMPLETED", std::string_view ids = "") {
  return fmt::format(
      "JobId=124 UserId=u0001(1001) GroupId=phys(100) Name={} JobState={} Partition=cpu TimeLimit=60 "
      "StartTime=2025-03-03T08:00:00 EndTime=2025-03-03T08:30:00 NodeList=n[1-2] NodeCnt=2 ProcCnt=8 "
      "WorkDir=/my work/Account=x ReservationName= Tres=cpu=8,mem=16G,node=2,gres/gpu=2 Account=a QOS=normal WcKey= "
      "Cluster=unknown SubmitTime=2025-03-03T07:00:00 EligibleTime=2025-03-03T07:00:00 {}DerivedExitCode=0:0 "
      "ExitCode=7:0 \n",
      name, state, ids);
}

TEST(Jobcomp, ReadsALine) {
  const Parsed parsed(JobcompLine("sweep a=1, JobState=x"));
  EXPECT_EQ(parsed.format, "jobcomp");
  const Record& job = parsed.records.at(0);
  EXPECT_EQ(job.name.view(), "sweep a=1, JobState=x");
  EXPECT_EQ(job.user.view(), "u0001");
  EXPECT_EQ(job.account.view(), "a");
  EXPECT_FALSE(job.cluster);
  EXPECT_EQ(job.start, kMarch3At8);
  EXPECT_EQ(job.elapsed_s, 1800);
  EXPECT_EQ(job.time_limit_s, 3600);
  EXPECT_EQ(job.cpus, 8);
  EXPECT_EQ(job.gpus, 2);
  EXPECT_EQ(job.req_mem_bytes, 16 * kGiB);
  EXPECT_EQ(job.exit_code, 7);
  EXPECT_EQ(job.cpu_ms, Number());
}

TEST(Jobcomp, NamesTasksAndComponentsAsSacctDoes) {
  const auto id_of = [](std::string_view ids) {
    return Parsed(JobcompLine("x", "FAILED", ids)).records.at(0).id.ToString();
  };
  EXPECT_EQ(id_of("ArrayJobId=120 ArrayTaskId=0 "), "120_0");
  EXPECT_EQ(id_of("HetJobId=123 HetJobOffset=1 "), "123+1");
  EXPECT_EQ(id_of("PackJobId=123 PackJobOffset=1 "), "123+1");
}

TEST(Jobcomp, PendingMeansRequeued) {
  EXPECT_EQ(Parsed(JobcompLine("x", "PENDING")).records.at(0).state, State::kRequeued);
}

TEST(Jobcomp, AnOldLineOfAJobThatNeverRan) {
  const Parsed parsed(
      "JobId=3 UserId=u(1) GroupId=g(1) Name=x JobState=CANCELLED Partition=p TimeLimit=UNLIMITED "
      "StartTime=2025-03-03T08:00:00 EndTime=2025-03-03T08:00:00 NodeList=(null) NodeCnt=0 ProcCnt=0 WorkDir=/w\n");
  const Record& job = parsed.records.at(0);
  EXPECT_EQ(job.start, Number());
  EXPECT_EQ(job.end, kMarch3At8);
  EXPECT_EQ(job.elapsed_s, 0);
  EXPECT_EQ(job.time_limit_s, Number());
}

TEST(Jobcomp, BadLinesAreSetAside) {
  const std::string good = JobcompLine("x");
  EXPECT_THAT(Parsed(good + JobcompLine("y", "DONE") + good).rejections, RejectedAt(2, "JobState should be"));
  EXPECT_THAT(Parsed(good + good.substr(0, good.find("SubmitTime"))).rejections, RejectedAt(2, "ExitCode is missing"));
  EXPECT_THAT(Parsed(good.substr(0, 150) + good).rejections, RejectedAt(1, "run together"));
  EXPECT_THAT(Parsed(good + "\nnoise\n").rejections, RejectedAt(3, "JobId="));
  ExpectSameInChunksOfAnySize(good + "noise\n" + JobcompLine("y"));
}

constexpr std::string_view kRunningTask = R"(JobId=130 ArrayJobId=120 ArrayTaskId=28 JobName=my demo
   UserId=u0001(1001) GroupId=phys(100) MCS_label=N/A
   Priority=1 Nice=0 Account=a QOS=normal
   JobState=RUNNING Reason=None Dependency=(null)
   Requeue=1 Restarts=0 BatchFlag=1 Reboot=0 ExitCode=0:0
   RunTime=00:00:52 TimeLimit=1-00:00:00 TimeMin=N/A
   SubmitTime=2025-03-03T07:00:00 EligibleTime=2025-03-03T07:00:00
   StartTime=2025-03-03T08:00:00 EndTime=2025-03-04T08:00:00 Deadline=N/A
   Partition=gpu AllocNode:Sid=login:1
   ReqNodeList=(null) ExcNodeList=n9
   NodeList=n1
   NumNodes=1 NumCPUs=64 NumTasks=1 CPUs/Task=1 ReqB:S:C:T=0:0:*:*
   ReqTRES=cpu=1,mem=2G,node=1
   AllocTRES=cpu=64,mem=128G,node=1,gres/gpu=4
     Nodes=n1 CPU_IDs=0-63 Mem=131072 GRES=gpu:a100:4(IDX:0-3)
   MinCPUsNode=1 MinMemoryCPU=2G MinTmpDiskNode=0
   Comment=see Partition=other

)";

constexpr std::string_view kWaitingRange =
    "JobId=140 ArrayJobId=140 ArrayTaskId=1-20%4 JobName=later on UserId=u0002(2) GroupId=chem(2) JobState=PENDING "
    "ExitCode=0:0 RunTime=00:00:00 TimeLimit=UNLIMITED SubmitTime=2025-03-03T07:00:00 StartTime=2025-03-09T08:00:00 "
    "EndTime=Unknown NodeList= SchedNodeList=n4 NumNodes=2-4 NumCPUs=8 MinMemoryNode=1024M MinTmpDiskNode=0 "
    "Gres=gpu:2\n";

TEST(Scontrol, ARunningJobHasNoEnd) {
  const Parsed parsed("$ scontrol -d show job\n" + std::string(kRunningTask));
  EXPECT_EQ(parsed.format, "scontrol");
  const Record& job = parsed.records.at(0);
  EXPECT_EQ(job.id.ToString(), "120_28");
  EXPECT_EQ(job.raw_id, 130);
  EXPECT_EQ(job.name.view(), "my demo");
  EXPECT_EQ(job.partition.view(), "gpu");
  EXPECT_EQ(job.node_list.view(), "n1");
  EXPECT_EQ(job.start, kMarch3At8);
  EXPECT_EQ(job.end, Number());
  EXPECT_EQ(job.exit_code, Number());
  EXPECT_EQ(job.time_limit_s, kDay);
  EXPECT_EQ(job.mem_alloc_bytes, 128 * kGiB);
  EXPECT_EQ(job.gpus, 4);
}

TEST(Scontrol, AWaitingJobHasNoStart) {
  const Parsed parsed(kWaitingRange);
  const Record& job = parsed.records.at(0);
  EXPECT_EQ(job.id.ToString(), "140_[1-20%4]");
  EXPECT_EQ(job.name.view(), "later on");
  EXPECT_EQ(job.start, Number());
  EXPECT_FALSE(job.node_list);
  EXPECT_EQ(job.nodes, 2);
  EXPECT_EQ(job.gpus, 4);
  EXPECT_EQ(job.req_mem_bytes, kGiB);
  EXPECT_EQ(job.req_mem_scope, MemoryScope::kPerNode);
}

TEST(Scontrol, AValueRunsOnOverBlanksToTheNextKey) {
  const Parsed parsed(
      "JobId=7 JobName=x UserId=u0002(2) GroupId=domain users(513) JobState=COMPLETED ExitCode=0:0 RunTime=00:30:00 "
      "SubmitTime=2025-03-03 07:00:00 StartTime=2025-03-03 08:00:00  EndTime=2025-03-03 08:30:00 NodeList=n1 "
      "NumNodes=1 NumCPUs=8 NtasksPerN:B:S:C=0:0:*:* MinTmpDiskNode=0 AdminComment=node swapped "
      "JS1:H4sIAAAAAAACA6tWystPSS1WsqpWyjMEkckFpUCehY5SSX5JYk58SWZuqpKVYW1tLQCP5sm8KgAAAA== "
      " Comment=mine TresPerJob=gres:gpu:2\n");
  const Record& job = parsed.records.at(0);
  EXPECT_EQ(job.group.view(), "domain users");
  EXPECT_EQ(job.start, kMarch3At8);
  EXPECT_EQ(job.end, kMarch3At8 + 1800);
  EXPECT_EQ(job.cpus, 8);
  EXPECT_EQ(job.gpus, 2);
  EXPECT_TRUE(job.node_usage);
}

TEST(Scontrol, ChunksAndCuts) {
  const std::string text = fmt::format("{}{}{}", kRunningTask, kWaitingRange, kRunningTask);
  ExpectSameInChunksOfAnySize(text);
  EXPECT_THAT(Parsed(text.substr(0, text.rfind("AllocTRES") + 15)).rejections, RejectedAt(20, "cut short"));
  std::string damaged(kRunningTask);
  damaged.replace(damaged.find("00:00:52"), 2, "xx");
  EXPECT_THAT(Parsed(damaged).rejections, RejectedAt(6, "RunTime should be a duration"));
}

TEST(Sstat, GivesARunningJobAndItsSteps) {
  const Parsed parsed("JobID|NTasks|AveCPU|MaxRSS|AveRSS\n124.0|2|00:10:00|900M|100M\n");
  EXPECT_EQ(parsed.format, "sstat");
  EXPECT_THAT(parsed.warnings, ::testing::IsEmpty());
  ASSERT_EQ(parsed.records.size(), 2);
  EXPECT_EQ(parsed.records[0].state, State::kRunning);
  const Record& step = parsed.records[1];
  EXPECT_EQ(step.source, Source::kSstat);
  EXPECT_EQ(step.id.form, IdForm::kRaw);
  EXPECT_EQ(step.ave_cpu_ms, 600'000);
  EXPECT_EQ(step.sum_rss_bytes, 900 * kMiB) << "the latest sample is below one task's peak";
}

TEST(Sstat, TheSameColumnsUnderAJobsRowAreSaccts) {
  EXPECT_EQ(Parsed("JobID|NTasks|MaxRSS\n124||\n124.0|2|900M\n").format, "sacct");
}

TEST(Scontrol, IdsBetweenTheNameAndTheUserAreNoPartOfTheName) {
  for (const char* ids : {"", " SLUID=s8FJ5W3QJ2M400", " HetJobIdSet=7-8 SLUID=s8FJ5W3QJ2M400"}) {
    const Parsed parsed(fmt::format("JobId=7 JobName=relax n=2{} UserId=u(1) JobState=FAILED NumNodes=1\n", ids));
    EXPECT_EQ(parsed.records.at(0).name.view(), "relax n=2") << ids;
  }
}

}  // namespace
}  // namespace effarchive::testing
