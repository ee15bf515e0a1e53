// Files that hold several things, long logs, and what a site says of its own layouts.

#include <gmock/gmock.h>

#include "support/shell.h"

namespace effarchive {
namespace {

using ::testing::AllOf;
using ::testing::HasSubstr;
using ::testing::Not;

class MixedFiles : public ::testing::Test, public testing::Shell {
 protected:
  std::string IdsAfter(const std::string& ingest) const {
    return Out("rm -f effarchive.db; " + ingest + " && effarchive jobs --format jobid");
  }
};

TEST_F(MixedFiles, ADumpInABatchJobsLogGivesTheSameRanking) {
  Out("seq 30000 | sed 's/^/loading module /' >output; "
      "cat output sample-data/sacct/2025-11.txt output sample-data/logs/slurm-481865.out >slurm-9.out");
  const std::string report = " && effarchive report --by account";
  const std::string alone = Out("effarchive ingest sample-data/sacct/2025-11.txt" + report);
  for (const std::string ingest :
       {"effarchive ingest --strict slurm-9.out", "gzip <slurm-9.out | effarchive ingest -"}) {
    Out("rm effarchive.db");
    EXPECT_EQ(Out(ingest + report), alone) << ingest;
  }
}

TEST_F(MixedFiles, OfAVeryLongLogOnlyTheEndsAreReadAndThatIsSaid) {
  Out("yes 'the solver goes on' | head -c 9M >output; echo >>output; "
      "cat output sample-data/logs/slurm-481865.out output sample-data/logs/slurm-481866.out >run.out");
  EXPECT_EQ(IdsAfter("effarchive ingest run.out 2>said"), "481866\n");
  EXPECT_THAT(Out("cat said"), HasSubstr("--read-all"));
  EXPECT_EQ(IdsAfter("effarchive ingest --read-all run.out"), "481865\n481866\n");
}

TEST_F(MixedFiles, ALongLogThatEndsWithinADumpIsReadWhole) {
  Out("{ yes 'the solver goes on' | head -c 17M; echo; cat sample-data/sacct/2025-11.txt; } >slurm-9.out");
  EXPECT_EQ(IdsAfter("effarchive ingest slurm-9.out"), IdsAfter("effarchive ingest sample-data/sacct/2025-11.txt"));
}

TEST_F(MixedFiles, AnEndlessStreamOfOtherTextIsRefused) {
  const testing::Ran ran = Shell::Run("yes 'the solver goes on' | effarchive ingest -");
  EXPECT_EQ(ran.status, 2);
  EXPECT_THAT(ran.err, HasSubstr("no known format"));
}

TEST_F(MixedFiles, ASummaryThatIsNotUnderstoodIsNamedUntilTheSiteDescribesIt) {
  Write("logs/slurm-7.out", "done\n\nJob usage report\n  Rechenzeit (CPU) 90 min\n  Laufzeit (time) 60 min\n");
  const testing::Ran ran = Shell::Run("effarchive ingest logs");
  EXPECT_EQ(ran.status, 0);
  EXPECT_THAT(ran.err, AllOf(HasSubstr("slurm-7.out:3: this looks like a summary"), HasSubstr("[summary]")));
  EXPECT_THAT(Out("effarchive info --format json"), HasSubstr("this looks like a summary"));

  Write("site.toml", "[summary]\nlines = ['Rechenzeit (CPU) {cpu time}', 'Laufzeit (time) {elapsed}']\n");
  EXPECT_EQ(Out("effarchive ingest logs --config site.toml && effarchive jobs --columns job_id,cpu_s --format csv"),
            "job_id,cpu_s\n7,5400\n");
  EXPECT_THAT(Out("effarchive info --format json"), Not(HasSubstr("this looks like a summary")));
}

TEST_F(MixedFiles, ASiteCanNameItsColumns) {
  Write("dump.csv", "JobID,cores,State\n7,4,FAILED\n");
  Write("site.toml", "[columns]\ncores = 'AllocCPUS'\n");
  for (const std::string how : {"--config site.toml", "--fields cores=AllocCPUS"}) {
    EXPECT_EQ(
        Out("rm -f effarchive.db; effarchive ingest dump.csv " + how + "; effarchive jobs --columns cpus --format csv"),
        "cpus\n4\n");
  }
  Write("site.toml", "\n[columns]\ncores = 'AlocCPUS'\n");
  EXPECT_THAT(Shell::Run("effarchive ingest dump.csv --config site.toml").err,
              AllOf(HasSubstr("site.toml:3"), HasSubstr("AllocCPUS")));
}

}  // namespace
}  // namespace effarchive
