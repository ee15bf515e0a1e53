// Summaries that sites word in their own ways.

#include <fmt/format.h>

#include <list>

#include "parsers/job_log_samples.h"
#include "parsers/summary/amounts.h"

namespace effarchive::testing {
namespace {

using summary::Field;
using summary::FindLabel;
using ::testing::IsEmpty;

Record JobIn(std::string_view text, const std::string& path = "slurm-7.out") {
  static std::list<Parsed> kept;
  const Parsed& parsed = kept.emplace_back(text, Parsed::How{.path = path});
  EXPECT_EQ(parsed.records.size(), 1) << text;
  return parsed.records.at(0);
}

TEST(SummaryLabels, AreKnownByTheirWords) {
  for (const char* label :
       {"Used walltime", "WallTime Used", "Actual wall clock time", "ELAPSED_TIME", "Job run time"}) {
    EXPECT_EQ(FindLabel(label).field, Field::kElapsed) << label;
  }
  for (const char* label : {"Virtual Memory Used", "Used CPU walltime", "Memory", "GPU Utilized", "Job count", "ID"}) {
    EXPECT_EQ(FindLabel(label).field, Field::kNone) << label;
  }
  EXPECT_EQ(FindLabel("Peak memory (MB)").unit, kMiB);
  EXPECT_EQ(FindLabel("Walltime", summary::Side::kAsked).field, Field::kTimeLimit);
  EXPECT_EQ(FindLabel("CPU time", summary::Side::kAsked).field, Field::kNone);
}

TEST(SummaryAmounts, AreReadOnlyWhereTheirUnitIsSure) {
  const auto read = [](std::string_view text, summary::TakeAmount take) {
    return summary::ReadShare(text, take, {}).value_or(summary::Share()).amount;
  };
  for (const char* text : {"1-02:03:04", "26:03:04", "01:02:03:04", "1 day, 2:03:04", "26h 3m 4s", "93784 sec."}) {
    EXPECT_EQ(read(text, summary::TakeMilliseconds), 93'784'000) << text;
  }
  EXPECT_EQ(read("00:14:60", summary::TakeMilliseconds), 900'000);
  EXPECT_EQ(read("02:03.500", summary::TakeMilliseconds), 123'500);
  for (const char* text : {"02:03", "120", "1h15", "01:00:00 / 02:00:00"}) {
    EXPECT_EQ(read(text, summary::TakeMilliseconds), Number()) << text;
  }
  for (const char* text : {"1.5G", "1536 MB", "1,5 GiB", "1572864kb"}) {
    EXPECT_EQ(read(text, summary::TakeBytes), 1536 * kMiB) << text;
  }
  for (const char* text : {"1536", "1,536 MB", "2 GB per task"})
    EXPECT_EQ(read(text, summary::TakeBytes), Number()) << text;
}

TEST(SiteSummary, FramesAndHeadingsChangeNothing) {
  const Record clean = JobIn(kSeffSample, "seff.txt");
  for (const std::string& framed :
       {"# " + WithEach(kSeffSample, '\n', "   #\n# "), "│ " + WithEach(kSeffSample, '\n', " │\n│ "),
        "[epilog] " + WithEach(kSeffSample, '\n', "\n[epilog] "),
        Edited(kSeffSample, "CPU Utilized", "\n──── CPU Metrics ────\nCPU Utilized")}) {
    EXPECT_EQ(JobIn(framed, "seff.txt"), clean) << framed;
  }
}

TEST(SiteSummary, TheShareMayComeFirst) {
  const Record job = JobIn(
      "Job ID: 7\nCores: 4\nJob Wall-time:  25.0%  01:00:00 of 04:00:00 time limit\n"
      "CPU Utilisation:  62.5%  02:30:00 of 04:00:00 core-walltime\nMem Utilisation:  30.0%  6.00 GB of 20.00 GB\n");
  EXPECT_EQ(job.elapsed_s, kHour);
  EXPECT_EQ(job.time_limit_s, 4 * kHour);
  EXPECT_EQ(job.cpu_ms, 9'000'000);
  EXPECT_EQ(job.sum_rss_bytes, 6 * kGiB);
  EXPECT_EQ(job.mem_alloc_bytes, 20 * kGiB);
}

TEST(SiteSummary, FiguresBesideSeffCount) {
  const Record job = JobIn(fmt::format("Start time : 2025-03-03T08:00:00\nEnd time   : 2025-03-03T08:30:00\n"
                                       "Elapsed time : 00:30:02 (Timelimit=1-00:00:00)\n\n{}GPUs reserved: v100 (x2)\n"
                                       "GPU Utilized: 40%\n",
                                       kSeffSample),
                           "seff.txt");
  EXPECT_EQ(job.start, kMarch3At8);
  EXPECT_EQ(job.elapsed_s, 1800);
  EXPECT_EQ(job.time_limit_s, kDay);
  EXPECT_EQ(job.gpus, 2);
  EXPECT_FALSE(job.notes);
  EXPECT_EQ(job.sum_gpu_peak_milli, Number());
}

TEST(SiteSummary, WhatTheProgramPrintedAboveItDoesNot) {
  const std::string output = "Start time: 2025-03-03 08:00:00\nEnd time: 2025-03-03 08:00:09\nElapsed time: 9 s\n";
  EXPECT_EQ(JobIn(output + std::string(kSeffSample), "seff.txt"), JobIn(kSeffSample, "seff.txt"));
}

TEST(SiteSummary, AProgramsFiguresBesideOneChangeNothing) {
  const std::string output = "Elapsed time: 3 s\nMax memory: 5 MB\n";
  for (const std::string& summary :
       {std::string(kSeffSample),
        std::string("PBS Job 7.head\nCPU time: 00:45:00\nWall time: 01:00:00\nMem usage: 2gb\n"),
        std::string(
            "== Job summary ==\nCores: 4\nWalltime used: 01:00:00\nCPU time used: 03:00:00\nMemory used: 2 GB\n")}) {
    const auto figures = [](const std::string& log) {
      const Parsed parsed(log, {.path = "slurm-7.out"});
      const Record& job = parsed.records.at(0);
      return std::tuple(job.elapsed_s, job.cpus, job.cpu_ms, job.sum_rss_bytes);
    };
    EXPECT_EQ(figures(output + summary), figures(summary)) << summary;
    EXPECT_EQ(figures(summary + output), figures(summary)) << summary;
  }
}

TEST(SiteSummary, AScriptsOwnHostAndGpuNumberAreNotTheJobs) {
  const Record job = JobIn("Job ID: 7\nNode: n1\nGPUs: 0\nworking\nJob ID: 7\nState: FAILED\nElapsed: 00:10:00\n");
  EXPECT_EQ(std::tuple(job.nodes, job.gpus), std::tuple(Number(), Number()));
}

TEST(SiteSummary, ManyWordingsGiveTheSameFigures) {
  for (const char* log : {
           "Job ID: 7 on c1\nState: FAILED\nCores: 4\nJob running time: 01:00:00 (requested 02:00:00)\n(one node)\n"
           "CPUTime: 04:00:00\nTotalCPU: 03:00:00\nMemory used: 2 GB of requested 8 GB\n",
           "Job ID: 7\nCores: 4\nWall-time: 50% 01:00:00 of 02:00:00 time limit\n"
           "Avg CPU Utilisation: 75% 03:00:00 of 04:00:00 core-walltime\nPeak Mem Utilisation: 25% 2.00 GB of 8.00 "
           "GB\n",
           "Job ID: 7.head\nNCPUs: Requested(4), Used(4)\nCPU time used: 03:00:00\nMemory: Requested(8gb), Used(2gb)\n"
           "Walltime: Requested(02:00:00), Used(01:00:00)\n",
           "Job 7 report\n| Cores | 4 |\nElapsed ..... 01:00:00\nTime limit    02:00:00\nCPU time used\t03:00:00\n"
           "Memory used   2 GB of 8 GB\n",
           "Job summary: JobID=7 Name=a State=FAILED ElapsedRaw=3600 NCPUS=4 TotalCPU=03:00:00 Timelimit=02:00:00\n"
           "Max memory: 8G\nMemory used: 2G of 8G\n",
       }) {
    const Parsed parsed(log, {.path = "summary.txt"});
    EXPECT_THAT(parsed.rejections, IsEmpty()) << log;
    const Record& job = parsed.records.at(0);
    EXPECT_EQ(std::tuple(job.cpus, job.mem_alloc_bytes, job.time_limit_s), std::tuple(4, 8 * kGiB, 2 * kHour)) << log;
    EXPECT_EQ(std::tuple(job.cpu_ms, job.sum_rss_bytes, job.elapsed_s), std::tuple(10'800'000, 2 * kGiB, kHour)) << log;
  }
}

TEST(SiteSummary, WhatStandsAroundAValueCounts) {
  const auto job_with = [](const std::string& lines) {
    return JobIn("Job ID: 7\nState: FAILED\nCores: 4\nElapsed: 01:00:07\n" + lines);
  };
  EXPECT_EQ(job_with("Memory requested: 2G (per core)\n").req_mem_scope, MemoryScope::kPerCpu);
  EXPECT_EQ(job_with("Memory used: 2G (per task)\n").sum_rss_bytes, Number());
  EXPECT_EQ(job_with("CPU time: 4.01 hours\n").cpu_ms, Number()) << "CPUs x run time, rounded";
  EXPECT_EQ(job_with("Job Name: fit it Session ID: 5\n").name.view(), "fit it");
  EXPECT_EQ(job_with("NNodes: 2\nNodes: n[1-2]\n").node_list.view(), "n[1-2]");
  EXPECT_EQ(job_with("Submit: 02/28/2025 08:00:00\nStart: 03/03/2025 08:00:00\n").start, kMarch3At8);
}

TEST(SiteSummary, GpusAreNoneOnlyWhereTheWholeRequestIsShown) {
  const std::string used = "Resources used: cput=00:01:00,ncpus=4,mem=4kb,walltime=00:01:00\n";
  EXPECT_EQ(JobIn(used, "run.o7").gpus, Number());
  EXPECT_EQ(JobIn("Resources requested: ncpus=4\n" + used, "run.o7").gpus, 0);
}

TEST(SiteSummary, TablesMetersAndSentencesAreNamed) {
  for (const char* log : {
           "done\nJobName|Elapsed|MaxRSS\nbatch|01:00:00|2G\n",
           "done\nJobID: 7\nExitCode: 0\nElapsed: 00:10:00\nMaxRSS: 2G\n",
           "done\n| It took 00:27:00 cputime in 00:30:00 walltime |\n",
           "done\n+-- Job Report: 7 --+\n| Memory [##  ] 50% (1 GB peak / 2 GB) |\n| CPU [#   ] 25% |\n",
           "done\nSummary of batch job \"fit\" (7)\nSubmit  Elapsed  Timelimit\n2025-03-03  00:05:00  01:00:00\nNodes  "
           "Energy\n1  29 kJ\n",
       }) {
    EXPECT_THAT(Parsed(log, {.path = "slurm-7.out"}).rejections, RejectedAt(2, "not understood")) << log;
  }
  const Parsed half("Usage of job 7\nState: FAILED\nElapsed: 00:10:00\nNode | CPUs | Memory\nn1 | 3 | 2G\n",
                    {.path = "slurm-7.out"});
  EXPECT_EQ(half.records.at(0).elapsed_s, 10 * kMinute);
  EXPECT_THAT(half.rejections, RejectedAt(4, "not understood"));
}

TEST(SiteSummary, AProgramsOwnTimesMakeNoJob) {
  for (const char* log : {
           "CPU time: 12.5 s\nWall time: 5 s\n",
           "Job ID: 7\nWalltime: 24:00:00\nNodes: 2\nworking\nElapsed: 5 s\n",
           "Job stats:\njob count\nall 1\n\nrule all:\n    jobid: 0\n    resources: mem_mb=1000, runtime=60\n",
           "Error in rule fit:\n    jobid: 3\n    Elapsed: 0:10:00\n    Exit code: 1\n",
           "Job ID: 7\nCPU time: 12.5 s\nElapsed time: 5 s\n",
           "Job ID: 7\nPartition: gpu\nWalltime: 24:00:00\nMax memory: 32G\n",
           "Job ID: 7\nPeak memory: 3 GB\nElapsed time: 00:10:00\n",
           "== Job summary ==\nJob ID: 7\nPartition: gpu\nDuration: 600 s\nExit code: 0\nStatus: COMPLETED\n",
           "Job ID: 7\n+ WALLTIME=02:00:00\n+ NCPUS=4\n+ CPU_TIME=10:00:00\n+ MAX_MEM=8G\n",
           "Job ID: 7\n\tCommand being timed: \"fit\"\n\tPercent of CPU this job got: 99%\n"
           "\tElapsed (wall clock) time (h:mm:ss or m:ss): 1:41.50\n\tMaximum resident set size (kbytes): 2048\n",
           "Some timing and accounting figures of this job:\nCPU time used (sec): 12.5\nElapsed time (sec): 13\nMax "
           "memory used (kb): "
           "2048\nbye\n",
           "jobid,state,elapsed\n1,done,12.5\n2,done,13.5\n",
           "JobID,User,Score\n1,u1,0.5\n",
       }) {
    EXPECT_EQ(JobIn(log).source, Source::kLogPath) << log;
    EXPECT_THAT(Parsed(log, {.path = "slurm-7.out"}).rejections, IsEmpty()) << log;
  }
}

TEST(SiteSummary, UnderSlurmACpuTimeOfCpusTimesWalltimeIsInDoubt) {
  const auto epilogue = [](std::string_view cput) {
    return fmt::format(
        "Begin Slurm Epilog: Mar-03-2025 08:00:00\nJob ID: 7\nArray Job ID: _4294967294\n"
        "Resources: cpu=8,gres/gpu:v100=1,mem=64G,node=1\nRsrc Used: cput={},walltime=00:30:00,mem=5G\n",
        cput);
  };
  const Record job = JobIn(epilogue("04:00:00"));
  EXPECT_EQ(job.cpu_ms, Number());
  EXPECT_EQ(job.cpus, 8);
  EXPECT_EQ(job.gpus, 1);
  EXPECT_EQ(job.sum_rss_bytes, Number()) << "of the batch step alone";
  EXPECT_EQ(job.end, kMarch3At8);
  EXPECT_EQ(JobIn(epilogue("03:00:00")).cpu_ms, 3 * kHour * kMilli);
  EXPECT_EQ(JobIn(Edited(epilogue("03:00:00"), "node=1", "node=2")).sum_rss_bytes, Number())
      << "of one task, or of all?";
}

TEST(SiteSummary, PbsListsAreReadUnderAnyWords) {
  for (const char* log : {
           "| RESOURCES REQUESTED |\n+--+\n\nmem=8gb,ncpus=4,walltime=02:00:00\n\n| RESOURCES USED |\n\n"
           "cput=02:00:00,mem=2097152kb,walltime=01:00:00\n",
           "Requested resource limits are nodes=1:ppn=4,pmem=2gb,walltime=02:00:00\n"
           "Used resource limits are cput=7200,mem=2097152kb,walltime=01:00:00\n",
           "Resources requested:\nmem=8gb\nnodes=1:ppn=4\nwalltime=2:00:00\n-----\nResources used:\ncput=02:00:00\n"
           "walltime=01:00:00\nmem=2.0GB\n",
           "Job statistics\nRequested:\n  CPUs: 4\n  Memory: 8 GB\n  Walltime: 02:00:00\nUsed:\n  CPU time: 02:00:00\n"
           "  Memory: 2 GB\n  Walltime: 01:00:00\n",
       }) {
    const Record job = JobIn(log, "run.o7");
    EXPECT_EQ(job.source, Source::kPbsEpilogue) << log;
    EXPECT_EQ(std::tuple(job.cpus, job.mem_alloc_bytes, job.time_limit_s), std::tuple(4, 8 * kGiB, 2 * kHour)) << log;
    EXPECT_EQ(std::tuple(job.cpu_ms, job.sum_rss_bytes, job.elapsed_s), std::tuple(7'200'000, 2 * kGiB, kHour)) << log;
  }
}

TEST(SiteSummary, ThePrologueMayNameTheJob) {
  const Record job = JobIn("Job ID: 7.head\nUser: u1\n====\n" + WithEach("ooooooo", 'o', "output\n") +
                               "Resources used: cput=00:01:00,mem=4kb,walltime=00:01:00\n",
                           "run.log");
  EXPECT_EQ(job.id.ToString(), "7");
  EXPECT_EQ(job.user.view(), "u1");
}

constexpr std::string_view kSummaryAsTable = R"(done
====================================
     Job resource usage summary

              Memory (GB)    NCPUs
 Requested  :         8          4
 Used       :         2 (peak)   3.29 (ave)
 It ran for 90 minutes in all.
====================================
)";

TEST(SiteSummary, OneThatIsNotUnderstoodIsNamed) {
  EXPECT_THAT(Parsed(kSummaryAsTable, {.path = "run.o7"}).rejections, RejectedAt(3, "[summary] in the settings"));
  EXPECT_THAT(Parsed("Job ID: 7\nState: FAILED\nElapsed: 00:10:00\nCPU burnt: 00:05:00\n").rejections,
              RejectedAt(4, "this label"));
  EXPECT_THAT(Parsed("Job ID: 7\nState: FAILED\nElapsed: 00:10:00\nMemory used: 2048\n").rejections,
              RejectedAt(4, "with its unit"));
}

TEST(SiteSummary, ASiteCanDescribeItsLines) {
  Parsed::How how{.path = "run.o7"};
  for (const char* line : {"Requested : {memory requested (GB)} {cpus}", "Used : {memory used (GB)} (peak)",
                           "It ran for {elapsed} in all"}) {
    how.options.summary_lines.emplace_back(line);
  }
  const Parsed parsed(kSummaryAsTable, how);
  EXPECT_THAT(parsed.rejections, IsEmpty());
  const Record& job = parsed.records.at(0);
  EXPECT_EQ(std::tuple(job.cpus, job.mem_alloc_bytes, job.sum_rss_bytes, job.elapsed_s),
            std::tuple(4, 8 * kGiB, 2 * kGiB, 90 * kMinute));
  EXPECT_THROW(summary::SiteLine("Used: {memry used}"), Error);
  EXPECT_THROW(summary::SiteLine("{cpus}"), Error);
}

TEST(Seff, ItsMarkForNoMemoryIsNoSize) {
  EXPECT_EQ(JobIn(Edited(kSeffSample, "37.85% of 8.00 GB", "0.00% of 16.00 B"), "seff.txt").mem_alloc_bytes, Number());
}

TEST(Jobinfo, AStepsCancellationDoesNotHideTheJobsFailure) {
  EXPECT_EQ(JobIn(Edited(kJobinfoSample, "CANCELLED,TIMEOUT", "FAILED,CANCELLED"), "a.txt").state, State::kFailed);
  EXPECT_EQ(JobIn(Edited(kJobinfoSample, "CANCELLED,TIMEOUT", "CANCELLED,FAILED"), "a.txt").state, State::kCancelled);
}

TEST(Jobinfo, ItsIdsMayStandBelowTheNameOrInABanner) {
  const std::string_view bare = kJobinfoSample.substr(kJobinfoSample.find("Name "));
  const Record job = JobIn(Edited(bare, "User ", "JobID : 4_3\nJobID Raw : 9\nUser "), "a.txt");
  EXPECT_EQ(job.id.ToString(), "4_3");
  EXPECT_EQ(job.raw_id, 9);
  EXPECT_EQ(job.name.view(), "relax");
  EXPECT_EQ(JobIn("##### Job 12 summary #####\n" + std::string(bare), "a.txt").raw_id, 12);
}

TEST(KillMessage, NeedsNeitherANameNorAStampBeforeIt) {
  EXPECT_EQ(JobIn("error: *** JOB 7 ON n1 CANCELLED AT 2025-03-03T08:00:00 DUE TO TIME LIMIT ***\n").state,
            State::kTimeout);
}

}  // namespace
}  // namespace effarchive::testing
