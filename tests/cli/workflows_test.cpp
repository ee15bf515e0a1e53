// Nextflow, Snakemake and GNU time, from their files to jobs, to the gate and to advice.
#include <fmt/format.h>
#include <gmock/gmock.h>

#include "support/ingested.h"

namespace effarchive {
namespace {

using ::testing::AllOf;
using ::testing::HasSubstr;
using ::testing::Not;
using testing::Ran;

class Workflows : public ::testing::Test, protected testing::Ingested {
 protected:
  using Shell::Run;

  static std::string Timed(const std::string& command, const std::string& kibibytes = "2048",
                           const std::string& clock = "1:02.50") {
    return "\tCommand being timed: \"" + command +
           "\"\n\tUser time (seconds): 60.25\n\tSystem time (seconds): 0.25\n"
           "\tElapsed (wall clock) time (h:mm:ss or m:ss): " +
           clock + "\n\tMaximum resident set size (kbytes): " + kibibytes + "\n\tExit status: 0\n";
  }

  // A trace of the processes A and B. Each call gives another run.
  std::string Trace(double a_gib, const std::string& a_rest = "COMPLETED\t0\t8 GB") {
    ++runs_;
    return Write(
        fmt::format("run{}", runs_),
        fmt::format(
            "hash\tname\trealtime\t%cpu\tpeak_rss\tstatus\texit\tmemory\n{0}\tA (x)\t10m\t100%\t{1:.1f} MB\t{2}\n"
            "{0}\tB\t1s\t100%\t1 GB\tCOMPLETED\t0\t2 GB\n",
            runs_, 1024 * a_gib, a_rest));
  }
  Ran Check(const std::string& run, const std::string& options = "") const {
    return Run("effarchive check --baseline b.json " + run + " " + options);
  }
  Ran Add(const std::string& run, const std::string& options = "") const {
    return Run("effarchive baseline -o b.json --add " + run + " " + options);
  }
  void Record() { Out("effarchive baseline -o b.json " + Trace(4) + " " + Trace(4) + " " + Trace(4)); }

  int runs_ = 0;
};

TEST_F(Workflows, ATraceIsTheSameInHumanAndRawUnitsAndWithAnySeparator) {
  const std::string columns = "stage,name,start,elapsed_s,cpu_s,mem_peak_bytes,time_limit_s";
  for (const std::string trace :
       {"name\tsubmit\tduration\trealtime\t%cpu\tpeak_rss\ttime\nA:B (x: 1)\t2025-10-09 15:00:00.250\t1h 2m\t1m "
        "40s\t150.0%\t1.5 GB\t1d\n",
        "time,peak_rss,%cpu,realtime,start,process,tag\n86400000,1610612736,150.0,100000,1760025620000,A:B,x: 1\n",
        "Trace\r\n\r\n\"Name\";\"Realtime\";%CPU;peak_rss;peak_rss;time;complete\r\n\"A:B (x: 1)\";1m 40s;150,0%;1 "
        "GB;1610612736;1d;2025-10-09 16:02:00\r\n"})
    EXPECT_EQ(JobsIn(trace, columns), "A:B,A:B (x: 1),2025-10-09T16:00:20,100,150,1610612736,86400\n") << trace;
}

TEST_F(Workflows, RetriesAreAttemptsAndACachedTaskIsNoJob) {
  const std::string trace =
      "task_id\tname\tstatus\texit\trealtime\n4\tA (x)\tCOMPLETED\t0\t30s\n1\tA (x)\tFAILED\t137\t10s\n"
      "2\tB\tCOMPLETED\t0\t5s\n3\tB\tCOMPLETED\t0\t5s\n5\tC\tCACHED\t0\t9s\n";
  EXPECT_EQ(JobsOf(Write("a", trace) + " " + Write("again", trace), "name,state,attempts,elapsed_s"),
            "A (x),COMPLETED,2,40\nB,COMPLETED,1,5\nB,COMPLETED,1,5\n");
  EXPECT_EQ(Run("effarchive check a --max jobs=9").status, 3);
  EXPECT_THAT(Run("effarchive baseline a").err, HasSubstr("were cached"));
}

TEST_F(Workflows, ATaskThatRanBesideAFailedOneIsNoRetry) {
  EXPECT_EQ(JobsIn("task_id\tname\tstatus\tsubmit\tduration\trealtime\n1\tA\tFAILED\t1760000000000\t1m\t1m\n"
                   "2\tA\tCOMPLETED\t1760000000000\t2m\t2m\n3\tA\tCOMPLETED\t1760000060000\t3m\t3m\n",
                   "attempts,elapsed_s"),
            "1,120\n2,240\n");
}

TEST_F(Workflows, AFigureThatMayBeCutShortIsUnknown) {
  const std::string trace = "name\trealtime\tPeak Rss\nA\t5s\t11";
  EXPECT_EQ(JobsIn(trace, "elapsed_s,mem_peak_bytes"), "5,\n");
  EXPECT_EQ(JobsIn(trace + " KB", "elapsed_s,mem_peak_bytes"), "5,11264\n");
}

TEST_F(Workflows, JoinedBenchmarksAreSeveralJobs) {
  EXPECT_EQ(JobsIn("sample\ts\th:m:s\na\t10\t-\na\t30\t-\nb\t90\t-\n", "elapsed_s"), "20\n90\n");
}

TEST_F(Workflows, ATimedCommandIsNamedByItsProgramAndByNoValue) {
  for (const auto& [command, name] : {std::pair("python3 -u /a/fit.py x.py", "fit.py"),
                                      {"bash -c hunter2 x.sh", "bash"},
                                      {"env A=4 bwa mem", "bwa"},
                                      {"env KEY=my hunter2 bwa", "env"},
                                      {"env KEY=a ./fit", "fit"}})
    EXPECT_EQ(JobsIn(Timed(command), "name"), std::string(name) + "\n");
}

TEST_F(Workflows, NoTimedCommandIsLostInALongOrStampedOrCutLog) {
  std::string log;
  for (int i = 0; i < 12'000; ++i) log += "Command terminated by signal 9\n" + Timed("a", std::to_string(i + 1));
  Write("log", log);
  EXPECT_EQ(Out("sed 's/^/2025-01-01T00:00:00Z /' log >stamped; for f in log stamped; do effarchive sql --read $f "
                "\"select count(*) n from jobs where state = 'OUT_OF_MEMORY'\" --format csv; done"),
            "n\n12000\nn\n12000\n");
  EXPECT_EQ(Run("effarchive check --max jobs=9 " + Write("cut", Timed("a") + Timed("b").substr(0, 60))).status, 3);
}

TEST_F(Workflows, ScriptsAndArgumentsAreNeverKept) {
  Write("trace",
        "task_id\tname\tstatus\tenv\tscript\trealtime\n1\tA\tCOMPLETED\tTOKEN=hunter2\nX=1\t\n\trun\t--key hunter2\n  "
        "\t3s\n2\tB\tCOMPLETED\t-\tls\t4s\n");
  Write("log", Timed("env KEY=hunter2 python3 /opt/fit.py --key hunter2"));
  EXPECT_EQ(JobsOf("trace log", "name,elapsed_s"), "A,3\nB,4\nfit.py,63\n");
  EXPECT_THAT(Out("effarchive jobs --columns all --format csv; effarchive info"), Not(HasSubstr("hunter2")));
}

TEST_F(Workflows, ATaskThatSacctHasIsCountedOnce) {
  Write("trace",
        "native_id\tname\tstatus\trealtime\tpeak_rss\n70\tA:B (x)\tFAILED\t5s\t-\n71\tA:B (x)\tCOMPLETED\t20s\t1 "
        "GB\n72\tLOCAL\tCOMPLETED\t9s\t1 MB\n");
  Write(
      "dump",
      "JobID|JobName|State|ElapsedRaw\n70|nf-A_B_(x)|FAILED|6\n71|nf-A_B_(x)|COMPLETED|22\n72|unrelated|COMPLETED|9\n");
  EXPECT_EQ(JobsOf("trace dump", "job_id,name,elapsed_s,mem_peak_bytes"),
            "70,nf-A_B_(x),6,\n71,nf-A_B_(x),22,1073741824\n72,LOCAL,9,1048576\n72,unrelated,9,\n");
  Write("slurm-72.out", Timed("fit"));
  EXPECT_EQ(JobsOf("slurm-72.out", "job_id,name"), "72,fit\n");
  EXPECT_EQ(JobsOf("slurm-72.out dump", "name"), "nf-A_B_(x)\nnf-A_B_(x)\nunrelated\n");
}

TEST_F(Workflows, ABenchmarksPathGivesItsRule) {
  Out("mkdir -p run/align run/deep/er");
  for (const char* file : {"index.txt", "align/a.tsv", "align/b.tsv", "qc.a.tsv", "deep/er/a.txt"})
    Write(std::string("run/") + file,
          "s\th:m:s\tmax_rss\tmean_load\tcpu_time\n10\t0:00:10\t1\t50\t1\n30\t0:00:30\t2\tNA\t25\n");
  Write(
      "run/x.jsonl",
      R"({"s": "4.2", "h:m:s": "0:00:04", "rule_name": "plot", "threads": 2, "resources": {"disk_mem_mb": 9, "mem_mb": 1}})");
  EXPECT_EQ(JobsOf("run", "stage"), "align\nalign\ndeep/er\nindex\nplot\nqc\n");
  EXPECT_EQ(JobsOf("run/index.txt run/x.jsonl", "elapsed_s,cpu_s,mem_peak_bytes,cpus,mem_alloc_bytes"),
            "20,15,2097152,,\n4,,,2,1048576\n");
  Write("run/dump", "JobID|JobName|State\n1|snakejob_align_1|COMPLETED\n2|snakejob_align_2|COMPLETED\n");
  EXPECT_THAT(Out("effarchive check run --max align:jobs=2"), HasSubstr("6 jobs in 5 stages"));
}

TEST_F(Workflows, TimedCommandsStandAnywhereInALog) {
  EXPECT_EQ(JobsIn("hello\n" + Timed("a") + "Command terminated by signal 9\n" + Timed("b", "1", "1:00:00") + "bye\n",
                   "name,state,elapsed_s,cpu_s"),
            "a,COMPLETED,63,60.500\nb,OUT_OF_MEMORY,3600,60.500\n");
}

TEST_F(Workflows, CromwellIsRefusedWithTheReason) {
  EXPECT_THAT(Run("effarchive ingest " + Write("m.json", R"({"calls": {"w.t": [{"shardIndex": -1}]}})")).err,
              HasSubstr("neither CPU time nor memory"));
}

TEST_F(Workflows, WhatWasNotMeasuredOrIsUnderAFloorIsSaidInEveryOutput) {
  const auto run = [&](const char* load) {
    return Write(load, fmt::format("name\tstatus\trealtime\t%cpu\tpeak_rss\nA\tCOMPLETED\t5s\t{}\t0\n", load));
  };
  EXPECT_THAT(Run("effarchive baseline -o b.json " + run("100%")).err, HasSubstr("memory was not measured in A"));
  const Ran ran = Check(run("500%"), "--junit j.xml --markdown m.md -o c.csv");
  EXPECT_EQ(ran.status, 0);
  for (const std::string& output : {Check(run("500%")).out, Read("j.xml"), Read("m.md"), Read("c.csv")})
    EXPECT_THAT(output, AllOf(HasSubstr("not measured"), HasSubstr("under the floor")));
}

TEST_F(Workflows, AJobWithoutASampleIsNoImprovementAndNoPlainPass) {
  const auto run = [&](const std::string& rows) {
    return Write(fmt::format("run{}", ++runs_),
                 "name\tstatus\trealtime\t%cpu\tpeak_rss\nA (a)\tCOMPLETED\t5s\t9%\t1 MB\n" + rows);
  };
  Out("effarchive baseline -o b.json " + run("A (b)\tCOMPLETED\t40s\t9%\t1 GB\n"));
  const std::string blind = run("A (b)\tCOMPLETED\t40s\t9%\t0\n");
  for (const Ran& ran :
       {Check(blind), Run("effarchive check --max mem_peak_bytes=2G " + blind),
        Run("effarchive check --max cpu_s=1h " + run("B\tFAILED\t9h\t-\t-\nB\tCOMPLETED\t5s\t9%\t1 MB\n"))}) {
    EXPECT_EQ(ran.status, 0);
    EXPECT_THAT(ran.out, AllOf(HasSubstr("Not measured"), Not(HasSubstr("Improvements"))));
  }
}

TEST_F(Workflows, ImprovedRunsDoNotRaiseTheLimitAndWildOnesAreNamed) {
  Record();
  for (int adds = 0; adds < 2; ++adds) {
    EXPECT_EQ(Add(Trace(1)).status, 0);
    EXPECT_EQ(Check(Trace(5)).status, 1);
  }
  EXPECT_THAT(Run("effarchive baseline " + Trace(1) + " " + Trace(4)).err, HasSubstr("would pass in A mem_peak_bytes"));
}

TEST_F(Workflows, ARunEqualsItselfAndIsAddedOnce) {
  const std::string run = Write("log", Timed("fit"));
  Out("effarchive baseline -o b.json " + run);
  for (const testing::CsvRow& row : Csv("effarchive check --baseline b.json " + run))
    EXPECT_THAT(row.at("change"), ::testing::AnyOf("", "0"));
  const std::string before = Read("b.json");
  EXPECT_THAT(Add(run).err, HasSubstr("in the baseline already"));
  EXPECT_EQ(Read("b.json"), before);
}

TEST_F(Workflows, AKillForMemoryAndALargerRequestAreRegressions) {
  Record();
  const Ran killed = Check(Trace(1, "FAILED\t137\t8 GB"));
  EXPECT_EQ(killed.status, 1);
  EXPECT_THAT(killed.out, HasSubstr("ran out of memory"));
  EXPECT_THAT(Check(Trace(1, "FAILED\t137\t8 GB"), "--allow-failed").out,
              AllOf(HasSubstr("Failed"), Not(HasSubstr("Improvements"))));
  EXPECT_THAT(Check(Trace(4, "COMPLETED\t0\t30 GB")).out,
              ::testing::ContainsRegex("1 regression\n.*\nA +mem_alloc_bytes"));
}

TEST_F(Workflows, ARunThatFailsIsAddedOnlyIfAcceptedAndCanBeDropped) {
  Record();
  const std::string before = Read("b.json"), larger = Trace(7);
  EXPECT_EQ(Add(larger).status, 2);
  EXPECT_EQ(Add(larger, "--accept B").status, 2);
  EXPECT_EQ(Read("b.json"), before);
  EXPECT_EQ(Add(larger, "--accept A --label big").status, 0);
  EXPECT_EQ(Check(Trace(7.2)).status, 0);
  EXPECT_EQ(Check(Trace(8.5)).status, 1);
  Out("effarchive baseline --drop big -o b.json");
  EXPECT_EQ(Read("b.json"), before);
}

TEST_F(Workflows, ASlowCreepIsCaughtThoughOnlyFiveRunsAreKept) {
  double gib = 4;
  Out("effarchive baseline -o b.json " + Trace(gib));
  while (runs_ <= 10 && Add(Trace(gib *= 1.03), "--keep 5").status == 0) {
  }
  EXPECT_LE(runs_, 10);
  EXPECT_THAT(Check(Trace(gib), "--markdown -").out,
              AllOf(HasSubstr("first runs"), HasSubstr("## Trend"), HasSubstr("▄▅▅▆ +16%")));
  EXPECT_THAT(Read("b.json"), HasSubstr("\"runs\": 5"));
}

TEST_F(Workflows, ABaselineOfVersionOneChecksWhatItDid) {
  const std::string stage = R"({"cpu_s": [90, 100, 110], "jobs": [1, 1, 1]})";
  Write(
      "b.json",
      R"({"format": "effarchive baseline", "version": 1, "stage_pattern": "", "metrics": ["cpu_s"], "runs": 3, "total": )" +
          stage + R"(, "stages": {"snakejob_fit_#": )" + stage + "}}");
  const auto run = [&](const std::string& cpu) {
    return Write("dump", "JobID|JobName|State|ElapsedRaw|TotalCPU\n1|snakejob_fit_1|COMPLETED|900|" + cpu + "\n");
  };
  for (int adds = 0; adds < 2; ++adds) {
    EXPECT_EQ(Check(run("01:45")).status, 0);
    EXPECT_EQ(Check(run("03:00")).status, 1);
    EXPECT_EQ(Add(run("01:45"), "--keep 3").status, 0);
  }
}

TEST_F(Workflows, AdviceIsAFileThatTheManagerLoads) {
  Write("trace",
        "name\tstatus\trealtime\t%cpu\tpeak_rss\nfit (a)\tCOMPLETED\t1h\t350%\t10 GB\nit's.*\tCOMPLETED\t1h\t90%\t1 "
        "GB\n");
  EXPECT_THAT(Out("effarchive advise trace --format nextflow"),
              AllOf(::testing::ContainsRegex(
                        "withName: 'fit' .\n +cpus = 4\n +memory = . [12][0-9]{4}.MB . task.attempt .\n +time = "),
                    HasSubstr(R"(withName: 'it\\x27s\\x2e\\x2a')")));
  const Ran profile = Run("effarchive advise trace --format snakemake");
  EXPECT_THAT(profile.out, AllOf(HasSubstr("set-threads:\n  - \"fit=4\"\nset-resources:\n  - \"fit:mem_mb="),
                                 Not(HasSubstr("it's"))));
  EXPECT_THAT(profile.err, HasSubstr("left out"));
}

TEST_F(Workflows, OneIdeaOfAStageServesEveryCommand) {
  Write("dump",
        "JobID|JobName|State|ElapsedRaw\n1|snakejob.step1.4.sh|COMPLETED|9\n2|snakejob_step2_5|COMPLETED|9\n3|nf-"
        "KRAKEN2|COMPLETED|9\n");
  for (const std::string words : {"report --by stage --read", "advise", "check --require 'elapsed_s>0'"}) {
    std::set<std::string> stages;
    for (const testing::CsvRow& row : Csv("effarchive " + words + " dump")) stages.insert(row.at("stage"));
    EXPECT_THAT(stages, ::testing::ElementsAre("nf-KRAKEN2", "step1", "step2")) << words;
  }
}

}  // namespace
}  // namespace effarchive
