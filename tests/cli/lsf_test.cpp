// LSF, from its files to jobs and to advice.
#include <fmt/format.h>
#include <gmock/gmock.h>

#include "support/ingested.h"

namespace effarchive {
namespace {

using ::testing::AllOf;
using ::testing::HasSubstr;
using ::testing::Not;

struct LsfRun {
  int id = 7, index = 0, start = 1'700'000'100, end = 1'700'003'700, status = 64, wait_status = 0, reason = 0;
  std::string hosts = R"(1 "4*n1")", requirement, name = "fit";

  std::string Record() const {
    return fmt::format(
        R"("JOB_FINISH" "10.1" {} {} 501 0 4 1700000000 0 0 {} "ann" "q" "{}" "" "" "login" "" "" "" "" "" 1 "asked" {} {} 1.0 "{}" )"
        R"("echo ""SECRET"" \" 3599.5 0.5 9 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 -1 "" "p" {} 4 "" "" {} 1024 0 "" "" "" "" 0 "" {} )"
        R"("" -1 "" "" "" "" -1 "" "" 0  "" 0 "" "" 1 1041 "key" 1 n1 1 0 3 0 0 7200 0 0 "")"
        "\n",
        end, id, start, requirement, hosts, status, name, wait_status, index, reason);
  }
};

std::string LsfReport(int id, const std::string& outcome = "Successfully completed.",
                      const std::string& script = "#BSUB -W 2:00") {
  return fmt::format(
      "Sender: LSF System <lsf@n1>\nSubject: Job {0}: <a > b> in cluster <c> {1}\n\n"
      "Job <a > b> was submitted from host <login> by user <ann> in cluster <c> at Tue Nov 14 22:13:20 2023.\n"
      "Job was executed on host(s) <3*n1>, in queue <q>, as user <ann> in cluster <c> at Tue Nov 14 22:15:00 2023.\n"
      "                            <n2>\n</home/ann> was used as the home directory.\n"
      "Started at Tue Nov 14 22:15:00 2023.\nResults reported on Tue Nov 14 23:15:00 2023.\n\n"
      "Your job looked like:\n\n{2}\n{3}\n{2}\n\n{4}\n\nResource usage summary:\n\n    CPU time :   3600.00 sec.\n"
      "    Max Memory :  2 GB\n    Total Requested Memory : 8192.00 MB\n    Max Swap : -\n    Run time : 3620 sec.\n\n"
      "The output (if any) follows:\n\n",
      id, outcome.starts_with("Succ") ? "Done" : "Exited", std::string(60, '-'), script, outcome);
}

class Lsf : public ::testing::Test, protected testing::Ingested {
 protected:
  using Shell::Run;
};

TEST_F(Lsf, ARecordIsReadPastItsListsAndQuotes) {
  const LsfRun run{.index = 3, .hosts = R"(4 "n2" "2*n1@far" "n2" "9n")", .name = R"(a ""b"")"};
  EXPECT_EQ(JobsIn("\"EVENT_ADRSV_FINISH\" \"10.1\" 5\n" + run.Record(),
                   "job_id,name,account,cpus,nodes,elapsed_s,cpu_s,mem_peak_bytes,time_limit_s,node_list"),
            "7[3],\"a \"\"b\"\"\",p,5,3,3600,3600,1048576,7200,\"n2,9n,n1\"\n");
  EXPECT_THAT(Out("effarchive jobs --columns all --format csv"), Not(HasSubstr("SECRET")));
}

TEST_F(Lsf, TheReasonGivesTheStateAndARequeueIsAnAttempt) {
  const auto exited = [](int id, int reason) {
    return LsfRun{.id = id, .status = 32, .wait_status = 256, .reason = reason}.Record();
  };
  const LsfRun again{.id = 4, .start = 1'700'004'000, .end = 1'700'004'060},
      unstarted{.id = 5, .index = -1, .start = 0, .status = 32, .reason = 14, .hosts = "0"};
  EXPECT_EQ(
      JobsIn(again.Record() + exited(1, 16) + exited(2, 5) + exited(3, 0) + exited(4, 10) + unstarted.Record(),
             "job_id,state,exit_code,attempts,elapsed_s"),
      "1,OUT_OF_MEMORY,1,1,3600\n2,TIMEOUT,1,1,3600\n3,FAILED,1,1,3600\n4,COMPLETED,0,2,3660\n5,CANCELLED,,1,0\n");
}

TEST_F(Lsf, ReservedMemoryIsUnknownUntilItsUnitAndScopeAreKnown) {
  const std::string bare = Write("bare", LsfRun{.requirement = "select[mem>9] rusage[swap=1:mem=100]"}.Record());
  EXPECT_EQ(JobsOf(bare, "job_id,mem_alloc_bytes"), "7,\n");
  EXPECT_THAT(Run("effarchive ingest bare").err, HasSubstr("memory_unit"));
  Write("site.toml", "[lsf]\nmemory_unit = 'MB'\nmemory_per = 'task'\n");
  EXPECT_EQ(JobsOf("bare --config site.toml", "mem_alloc_bytes"), "419430400\n");
  EXPECT_EQ(
      JobsIn(LsfRun{.hosts = R"(2 "n1" "n2")", .requirement = "rusage[mem=1GB/host:ngpus_physical=2.00]"}.Record(),
             "mem_alloc_bytes,gpus"),
      "2147483648,4\n");
  EXPECT_EQ(
      JobsIn(LsfRun{.requirement = "rusage[mem=1GB/host] || rusage[mem=9GB/host]"}.Record(), "job_id,mem_alloc_bytes"),
      "7,\n");
}

TEST_F(Lsf, LaterFieldsOfAnotherLayoutSpoilNothing) {
  std::string record = LsfRun().Record();
  record.replace(record.find(R"(1 1041 "key")"), 1, R"("0")").replace(record.find(R"("key")"), 5, R"(-1 "" -1)");
  EXPECT_EQ(JobsIn(record, "job_id,cpu_s,time_limit_s"), "7,3600,\n");
}

TEST_F(Lsf, AScriptMayQuoteItsOptionsAndMailASubject) {
  const std::string script = "#BSUB\t-W\t2:00 -P 'p'\nsendmail <<END\nSubject: Job $LSB_JOBID has ended\nEND";
  EXPECT_EQ(JobsIn(LsfReport(1, "Successfully completed.", script), "account,time_limit_s,cpu_s"), "p,7200,3600\n");
}

TEST_F(Lsf, ARecordThatIsCutAnywhereIsSetAsideOrGivesNoOtherFigure) {
  const std::string whole = LsfRun{.status = 32, .reason = 16}.Record();
  std::string cuts;
  // Whole records stand between them, since a file that is mostly damage is refused.
  for (std::size_t size = 20; size < whole.size(); ++size)
    cuts.append(whole, 0, size).append("\n").append(LsfRun{.id = 8}.Record() + LsfRun{.id = 8}.Record());
  EXPECT_EQ(JobsIn(cuts, "job_id,state,cpu_s,time_limit_s"), "7,OUT_OF_MEMORY,3600,7200\n8,COMPLETED,3600,7200\n");
  EXPECT_EQ(JobsIn(whole.substr(0, whole.find(" 16 ") + 2) + '\n' + LsfRun{.id = 8}.Record() + LsfRun{.id = 9}.Record(),
                   "job_id"),
            "8\n9\n");
}

TEST_F(Lsf, ALogHoldsManyReportsAndTheirScriptsAreNotBelieved) {
  const std::string log =
      LsfReport(1) + "chatter\n" +
      LsfReport(2, "TERM_MEMLIMIT: job killed.\nExited with exit code 130.", "#BSUB -W 5\nSuccessfully completed.");
  EXPECT_EQ(JobsOf(Write("fit.12345.out", log),
                   "job_id,name,state,exit_code,cpus,nodes,elapsed_s,cpu_eff,mem_eff,time_limit_s"),
            "1,a > b,COMPLETED,0,4,2,3600,25,25,7200\n2,a > b,OUT_OF_MEMORY,130,4,2,3600,25,25,\n");
}

TEST_F(Lsf, NoReportIsLostWhereALongLogIsCut) {
  std::string log;
  for (int id = 1; id <= 3000; ++id) log += LsfReport(id);
  Out("effarchive ingest " + Write("all.out", log));
  EXPECT_EQ(Out("effarchive sql 'select count(mem_alloc_bytes) n from jobs' --format csv"), "n\n3000\n");
}

TEST_F(Lsf, AReportAndARecordOfOneRunAreOneJob) {
  EXPECT_EQ(JobsOf(Write("lsb.acct", LsfRun().Record()) + " " + Write("out", LsfReport(7)),
                   "job_id,cluster,attempts,cpu_s,mem_alloc_bytes"),
            "7,c,1,3600,8589934592\n");
}

TEST_F(Lsf, AdviceIsInItsOwnWords) {
  std::string records;
  for (int id = 1; id <= 9; ++id)
    records += LsfRun{.id = id, .hosts = R"(1 "16*n1")", .requirement = "rusage[mem=64GB/host]"}.Record();
  EXPECT_THAT(
      Out("effarchive advise --read " + Write("lsb.acct", records)),
      AllOf(HasSubstr("#BSUB -n 1\n"), HasSubstr("#BSUB -R \"rusage[mem=256MB/host]\""), Not(HasSubstr("SBATCH"))));
}

}  // namespace
}  // namespace effarchive
