// What the rules make of the records in logs, alone and beside accounting.

#include <list>

#include "model/rules/derive.h"
#include "parsers/job_log_samples.h"

namespace effarchive::testing {
namespace {

class SummariesToJobs : public ::testing::Test {
 protected:
  // The one job that the texts describe.
  Job JobOf(std::initializer_list<std::string_view> texts) {
    RecordList records;
    for (const std::string_view text : texts) {
      for (const Record& record : inputs_.emplace_back(text).records) records.push_back(&record);
    }
    SortRecords(records);
    const std::vector<Job> jobs = DeriveJobs(records, pool_).jobs;
    EXPECT_EQ(jobs.size(), 1);
    return jobs.at(0);
  }

 private:
  std::list<Parsed> inputs_;
  TextPool pool_;
};

TEST_F(SummariesToJobs, JobstatsDetailsBeatItsMeters) { EXPECT_EQ(JobOf({kJobstatsSample}).gpu_eff_milli, 32'850); }

TEST_F(SummariesToJobs, SeffsZeroIsAnIdleJobsIfItSawMemory) {
  const std::string idle = Edited(kSeffSample, "01:15:00", "00:00:00");
  EXPECT_EQ(JobOf({idle}).cpu_ms, 0);
  EXPECT_EQ(JobOf({Edited(idle, "3.03 GB", "0.00 MB")}).cpu_ms, Number());
}

TEST_F(SummariesToJobs, AKilledStepThatLostItsFiguresIsNotIdle) {
  const std::string waiting_script =
      Edited(kFooterSample, "00:02:11          0   00:02:11", "00:00:00          0   00:00:00");
  EXPECT_EQ(JobOf({waiting_script}).cpu_ms, 80'000);
  EXPECT_EQ(JobOf({Edited(waiting_script, "00:00:10          3   00:00:20", std::string(30, ' '))}).cpu_ms, Number());
}

TEST_F(SummariesToJobs, AKillMessageOnAStepDoesNotDisplaceItsFigures) {
  const Job job = JobOf({kFooterSample, "slurmstepd: error: Detected 1 oom_kill event in StepId=128.0. Some of it\n"});
  EXPECT_EQ(job.cpu_ms, 211'000);
}

TEST_F(SummariesToJobs, AccountingBeatsSeffAndAKillMessageFindsItsTask) {
  const Job job = JobOf({kSeffSample, "slurmstepd: error: *** JOB 124 ON n1 CANCELLED AT 2025-03-03T08:00:00 ***\n",
                         "JobID|State|Elapsed|AllocCPUS|TotalCPU\n120_4|FAILED|00:30:00|5|01:14:59\n"});
  EXPECT_EQ(job.id.ToString(), "120_4");
  EXPECT_EQ(job.state, State::kFailed);
  EXPECT_EQ(job.cpu_ms, 4'499'000);
  EXPECT_EQ(job.user.view(), "u0001");
  EXPECT_EQ(job.end, kMarch3At8);
}

TEST_F(SummariesToJobs, SstatMeasuresARunningJobUntilItEnds) {
  constexpr std::string_view kSstat = "JobID|NTasks|AveCPU|MaxRSS\n7.0|2|00:10:00|1G\n";
  EXPECT_EQ(JobOf({kSstat, "JobID|State|Elapsed|TotalCPU\n7|RUNNING|00:20:00|00:00:00\n"}).cpu_ms, 1'200'000);
  EXPECT_EQ(JobOf({kSstat, "JobID|State|Elapsed|TotalCPU\n7|COMPLETED|09:00:00|00:00:00\n"}).cpu_ms, Number());
}

}  // namespace
}  // namespace effarchive::testing
