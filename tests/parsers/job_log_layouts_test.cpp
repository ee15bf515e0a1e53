#include "base/strings.h"
#include "model/node_usage.h"
#include "model/notes.h"
#include "parsers/job_log_samples.h"

namespace effarchive::testing {
namespace {

TEST(Seff, ReadsEveryLine) {
  const Parsed parsed(kSeffSample);
  const Record& job = parsed.records.at(0);
  EXPECT_EQ(job.id.ToString(), "120_4");
  EXPECT_EQ(job.raw_id, 124);
  EXPECT_EQ(job.group.view(), "physics");
  EXPECT_EQ(job.state, State::kFailed);
  EXPECT_EQ(job.exit_code, 7);
  EXPECT_EQ(job.cpus, 5) << "cores per node are rounded down";
  EXPECT_EQ(job.cpu_ms, 4'500'000);
  EXPECT_EQ(job.mem_alloc_bytes, 8 * kGiB);
  EXPECT_NEAR(Percent(job.sum_rss_bytes, job.mem_alloc_bytes).value_or(0), 37.85, 1e-6);
}

TEST(Seff, OldVersionsHaveNoWallClockLine) {
  EXPECT_EQ(Parsed(Edited(kSeffSample, "Job Wall-clock time: 00:30:00\n", "")).records.at(0).elapsed_s, 2250);
}

TEST(Seff, TheUsageOfARunningJobIsUnknown) {
  const Record job = Parsed(Edited(kSeffSample, "FAILED (exit code 7)", "RUNNING")).records.at(0);
  EXPECT_EQ(job.cpu_ms, Number());
  EXPECT_EQ(job.sum_rss_bytes, Number());
  EXPECT_EQ(job.elapsed_s, 1800);
}

TEST(Seff, FaultsNameTheirLine) {
  EXPECT_THAT(Parsed(Edited(kSeffSample, "01:15:00", "1h15")).rejections, RejectedAt(8, "CPU Utilized should be"));
  EXPECT_THAT(Parsed(kSeffSample.substr(0, kSeffSample.find("Memory"))).rejections, RejectedAt(1, "cut short"));
  ExpectNoSilentLossWhenCut(kSeffSample, kSeffSample.find("u0001"));
}

TEST(Seff, IsFoundInAQuotedMail) {
  std::string mail = "Subject: Re: my job\r\n\r\n";
  for (const std::string_view line : SplitList(kSeffSample, '\n')) mail.append("> ").append(line).append("\r\n\r\n");
  EXPECT_EQ(Parsed(mail).records, Parsed(kSeffSample).records);
}

TEST(Jobinfo, TakesTheIdFromTheBanner) {
  const Parsed parsed(kJobinfoSample);
  const Record& job = parsed.records.at(0);
  EXPECT_EQ(job.raw_id, 125);
  EXPECT_EQ(job.state, State::kTimeout);
  EXPECT_EQ(job.start, kMarch3At8);
  EXPECT_EQ(job.time_limit_s, 34 * kHour);
  EXPECT_EQ(job.nodes, 1);
  EXPECT_EQ(job.cpu_ms, 5092);
  EXPECT_EQ(job.req_mem_bytes, 10 * kGiB);
  EXPECT_EQ(job.req_mem_scope, MemoryScope::kPerCpu);
  EXPECT_EQ(job.max_rss_bytes, Number());
}

TEST(Jobinfo, WithoutABannerItNeedsAnIdInTheFilesName) {
  const std::string_view bare = kJobinfoSample.substr(kJobinfoSample.find("Name "));
  EXPECT_EQ(Parsed(bare, {.path = "slurm-9.out"}).records.at(0).raw_id, 9);
  EXPECT_THAT(Parsed(bare).rejections, RejectedAt(1, "names no job"));
}

TEST(Jobinfo, ACutSizeIsNotTakenForBytes) {
  EXPECT_THAT(Parsed(kJobinfoSample.substr(0, kJobinfoSample.find("G/core"))).rejections, RejectedAt(19, "cut short"));
}

TEST(Jobinfo, ReadsOtherSitesLabels) {
  const Parsed parsed(
      "Job ID            : 7_2\nJob name          : x\nNodes             : 2\nNodelist          : d[1-2]\n"
      "CPUs              : 4\nGPUs              : 1\nState             : COMPLETED\nReserved walltime : 01:00:00\n"
      "Used CPU time     : --\nReserved memory   : 4G\nMax memory used   : 3.50G (estimate)\n");
  const Record& job = parsed.records.at(0);
  EXPECT_EQ(job.id.ToString(), "7_2");
  EXPECT_EQ(job.nodes, 2);
  EXPECT_EQ(job.cpus, 4);
  EXPECT_EQ(job.gpus, 1);
  EXPECT_EQ(job.cpu_ms, Number());
  EXPECT_EQ(job.req_mem_bytes, 4 * kGiB);
  EXPECT_EQ(job.sum_rss_bytes, 3584 * kMiB);
}

TEST(Jobstats, ReadsEachNodeAndGpu) {
  const Parsed parsed(kJobstatsSample);
  const Record& job = parsed.records.at(0);
  EXPECT_EQ(job.name.view(), "fold: all");
  EXPECT_EQ(job.account.view(), "bio");
  EXPECT_EQ(job.partition.view(), "gpu");
  EXPECT_EQ(job.start, kMarch3At8);
  EXPECT_EQ(job.node_list.view(), "g1,g2");
  EXPECT_EQ(job.cpu_ms, 3'601'000);
  EXPECT_EQ(job.mem_alloc_bytes, 15 * kGiB);
  EXPECT_EQ(job.sum_rss_bytes, 2560 * kMiB);
  const std::vector<NodeUsage> nodes = DecodeNodeUsage(job.node_usage);
  ASSERT_EQ(nodes.size(), 2);
  EXPECT_EQ(nodes[0].cpus, 4);
  EXPECT_EQ(nodes[0].gpus.at(0).eff_milli, 65'700);
  EXPECT_EQ(nodes[1].cpu_ms, 0);
  EXPECT_EQ(nodes[1].gpus.at(0).eff_milli, 0);
  EXPECT_EQ(nodes[1].gpus.at(0).mem_total_bytes, 40 * kGiB);
}

TEST(Jobstats, WithoutAllItsDetailsTheMetersServe) {
  const Parsed parsed(kJobstatsSample.substr(0, kJobstatsSample.find("      g2: 00")));
  EXPECT_EQ(parsed.records.at(0).cpu_ms, Number());
  EXPECT_EQ(FindNumberNote(parsed.records.at(0).notes, note::kCpuEff), 17'000);
}

TEST(Jobstats, ACutSizeIsNotTakenForBytes) {
  const Parsed parsed(kJobstatsSample.substr(0, kJobstatsSample.find("0.0GB (66")));
  EXPECT_EQ(DecodeNodeUsage(parsed.records.at(0).node_usage).at(0).gpus.at(0).mem_total_bytes, Number());
}

TEST(Jobstats, ColoursChangeNeitherFiguresNorLineNumbers) {
  const std::string coloured = Edited(kJobstatsSample, "126", "\x1b[1m126\x1b(B\x1b[m");
  EXPECT_EQ(Parsed(coloured).records, Parsed(kJobstatsSample).records);
  EXPECT_THAT(Parsed(Edited(coloured, "Nodes: 2", "Nodes: 2x")).rejections, RejectedAt(7, "Nodes should be"));
}

TEST(Reportseff, ReadsJobsNodesAndGpus) {
  const Parsed parsed(kReportseffSample);
  ASSERT_EQ(parsed.records.size(), 2);
  const Record& job = parsed.records[0];
  EXPECT_EQ(job.elapsed_s, 66);
  EXPECT_EQ(FindNumberNote(job.notes, note::kCpuEff), 46'400);
  EXPECT_EQ(FindNumberNote(job.notes, note::kGpuMemEff), 80'200);
  const NodeUsage node = DecodeNodeUsage(job.node_usage).at(0);
  EXPECT_EQ(node.host, "gpu-3003");
  EXPECT_EQ(node.mem_eff_milli, 60'000);
  EXPECT_EQ(node.gpus.at(0).eff_milli, 94'000);
  EXPECT_EQ(parsed.records[1].id.ToString(), "120_[5-9%2]");
  EXPECT_FALSE(parsed.records[1].notes);
}

TEST(Reportseff, ReadsLogNamesOtherColumnsAndDelimiters) {
  const Parsed table(
      "  JobID  JobName  User  State  CPUEff\n  mix-4051.out  my job  u0001  TIMEOUT  66.8%\n\n$ exit\n");
  ASSERT_EQ(table.records.size(), 1);
  EXPECT_EQ(table.records[0].raw_id, 4051);
  EXPECT_EQ(table.records[0].name.view(), "my job");
  EXPECT_EQ(table.records[0].user.view(), "u0001");
  EXPECT_EQ(Parsed("jobid|jobname|user|state|cpueff\nmix-4051|my job|u0001|TIMEOUT|66.8\n").records, table.records);
  EXPECT_EQ(Parsed("JobID,JobName,User,State,CPUEff\nmix-4051,my job,u0001,TIMEOUT,\"66,8%\"\n").records,
            table.records);
}

TEST(Reportseff, ACutRowIsSetAside) {
  const std::string rows = "JobID State CPUEff MemEff\n1 FAILED 1.0% 2.0%\n2 FAILED 1.0%";
  EXPECT_THAT(Parsed(rows).rejections, RejectedAt(3, "4 columns"));
  EXPECT_THAT(Parsed(rows + " 2").rejections, RejectedAt(3, "MemEff"));
}

TEST(UsageFooter, JoinsItsTables) {
  const Parsed parsed(kFooterSample);
  ASSERT_EQ(parsed.records.size(), 3);
  const Record& job = parsed.records[0];
  EXPECT_EQ(job.id.ToString(), "1234567_100");
  EXPECT_EQ(job.raw_id, 128);
  EXPECT_EQ(job.start, kMarch3At8);
  EXPECT_EQ(job.end, kMarch3At8 + 66);
  EXPECT_EQ(job.gpus, 1);
  EXPECT_EQ(DecodeNodeUsage(job.node_usage).at(0).gpus.at(0).eff_milli, 50'000);
  EXPECT_EQ(parsed.records[1].step.view(), "batch");
  const Record& step = parsed.records[2];
  EXPECT_EQ(step.source, Source::kUsageFooter);
  EXPECT_EQ(step.ave_cpu_ms, 20'000);
  EXPECT_EQ(step.max_rss_bytes, 117343291 * kKiB);
  EXPECT_EQ(step.ave_rss_bytes, Number()) << "it was cut";
  EXPECT_EQ(step.ave_read_bytes, kMiB);
  EXPECT_EQ(FindNumberNote(step.notes, note::kMaxRssTask), 2);
}

TEST(UsageFooter, ReadsTheOldTablesAndNorwegianDates) {
  const Parsed parsed(R"(Starting job 26972281 ("run on") on c15-34 at ma. 5. mai 10:00:00 +0200 2025
Job script resource usage:
       JobID  MaxVMSize     MaxRSS 
------------ ---------- ---------- 
26972281.ba+   4107080K      2048K 

Job step resource usage:
       JobID  AllocCPUS    Elapsed 
------------ ---------- ---------- 
26972281              6   05:00:29 
)");
  ASSERT_EQ(parsed.records.size(), 2);
  EXPECT_EQ(parsed.records[0].max_rss_bytes, 2 * kMiB);
  EXPECT_EQ(parsed.records[1].start, kMarch3At8 + 63 * kDay);
  EXPECT_EQ(parsed.records[1].node_list.view(), "c15-34");
}

TEST(UsageFooter, ReadsTheFormWithBilling) {
  const Parsed parsed(kBillingFooterSample);
  ASSERT_EQ(parsed.records.size(), 1);
  const Record& job = parsed.records[0];
  EXPECT_EQ(job.account.view(), "nn1234k");
  EXPECT_EQ(job.state, State::kCompleted);
  EXPECT_EQ(job.node_list.view(), "c5-45");
  EXPECT_EQ(job.start, kMarch3At8);
  EXPECT_EQ(job.elapsed_s, 78);
  EXPECT_EQ(job.time_limit_s, 600);
  EXPECT_EQ(job.cpus, 4);
  EXPECT_EQ(job.cpu_ms, 288'000);
  EXPECT_EQ(job.mem_alloc_bytes, 4 * kGiB);
  EXPECT_EQ(job.sum_rss_bytes, 1536 * kMiB);
}

TEST(UsageFooter, ACutRowIsSetAside) {
  EXPECT_THAT(Parsed(kFooterSample.substr(0, kFooterSample.find("00:20"))).rejections, RejectedAt(8, "9 columns"));
}

}  // namespace
}  // namespace effarchive::testing
