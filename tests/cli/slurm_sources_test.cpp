// Job logs and Slurm's other outputs, alone and together with sacct's.

#include <gmock/gmock.h>

#include "support/shell.h"

namespace effarchive {
namespace {

class SlurmSources : public ::testing::Test, public testing::Shell {
 protected:
  // What `jobs` gives for a new archive of these inputs, each in an ingest of its own.
  std::string JobsOf(const std::string& inputs, const std::string& words) const {
    return Out("rm -f effarchive.db; for input in " + inputs +
               "; do effarchive ingest sample-data/$input || exit; done; effarchive jobs --format csv " + words);
  }
};

TEST_F(SlurmSources, EachSourceAgreesWithSacct) {
  const std::string words = "--from sample-data/logs --columns job_id,raw_id,user,state,elapsed_s,cpus,mem_alloc_bytes";
  const std::string of_sacct = JobsOf("sacct/2025-11.txt", words);
  ASSERT_EQ(ParseCsv(of_sacct).size(), 7);
  for (const char* input : {"slurm/sacct.json", "slurm/jobcomp.log", "slurm/scontrol.txt", "logs"}) {
    EXPECT_EQ(JobsOf(input, words), of_sacct) << input;
  }
}

TEST_F(SlurmSources, TheyMakeNoFurtherJobsInAnyOrder) {
  const std::string all = JobsOf("sacct/2025-11.txt slurm logs", "--columns all");
  EXPECT_EQ(JobsOf("logs slurm sacct/2025-11.txt", "--columns all"), all);
  EXPECT_EQ(ParseCsv(JobsOf("sacct/2025-11.txt", "")).size(), ParseCsv(all).size());
}

TEST_F(SlurmSources, PathsLeadToTheLogsFromAnyFolder) {
  Out("effarchive ingest sample-data/logs");
  EXPECT_EQ(Out("effarchive jobs --state TO,OOM --format path | (cd / && xargs cat) | grep -c slurmstepd"), "2\n");
}

TEST_F(SlurmSources, ALogWithoutASummaryWaitsForItsJob) {
  Write("logs/train-5.out", "");
  Write("logs-old/slurm-6.out", "done\n");
  Write("dump", "JobID|State\n5|FAILED\n6|FAILED\n7|FAILED\n");
  EXPECT_EQ(Out("effarchive ingest logs logs-old && effarchive jobs --format jobid"), "");
  EXPECT_EQ(Out("effarchive ingest dump && effarchive jobs --from logs --format path"),
            (std::filesystem::canonical(folder()) / "logs/train-5.out\n").string());
}

TEST_F(SlurmSources, ACutFileNamesItsLineAndKeepsTheRest) {
  const testing::Ran ran = Shell::Run("head -n -40 sample-data/slurm/sacct.json >cut.json; effarchive ingest cut.json");
  EXPECT_EQ(ran.status, 0);
  EXPECT_THAT(ran.err, ::testing::ContainsRegex("cut.json:[0-9]+: the JSON is cut short"));
  EXPECT_EQ(Csv("effarchive jobs").size(), 6);
}

TEST_F(SlurmSources, TzMayBeAPosixRuleAndIsNamedIfItIsUnusable) {
  Write("dump", "JobID|Start\n5|1740988800\n");
  for (const auto& [zone, start] :
       {std::pair("JST-9", "2025-03-03T17:00:00"), std::pair("UTC+2", "2025-03-03T06:00:00")}) {
    Out(std::string("rm -f effarchive.db; TZ=") + zone + " effarchive ingest dump");
    EXPECT_EQ(Csv("effarchive jobs --columns start").at(0).at("start"), start);
  }
  EXPECT_THAT(Shell::Run("rm effarchive.db; TZ=Mars/Olympus effarchive ingest dump").err,
              ::testing::HasSubstr("'Mars/Olympus' in the environment variable TZ"));
}

TEST_F(SlurmSources, AListingWithCoresCorrectsOneWithout) {
  Write("dump",
        "JobID|Partition|State|ElapsedRaw|AllocTRES|TotalCPU|MaxRSS\n1|p|FAILED|3600|cpu=10,mem=10G|5:00:00|1M\n");
  const auto reclaimable = [&](const std::string& listing) {
    Write("nodes", listing);
    return std::stod(
        Out("effarchive ingest dump nodes && effarchive jobs --columns reclaimable_core_hours --format csv | sed 1d"));
  };
  EXPECT_EQ(reclaimable("NODELIST|PARTITION|CPUS|THREADS\nn1|p|32|2\n"), 0);
  EXPECT_EQ(reclaimable("NODELIST|PARTITION|CPUS|S:C:T\nn1|p|32|2:16:2\n"), 5);
}

}  // namespace
}  // namespace effarchive
