// PBS's files, alone and together with Slurm's.

#include <gmock/gmock.h>

#include "support/shell.h"

namespace effarchive {
namespace {

class PbsSources : public ::testing::Test, public testing::Shell {
 protected:
  std::string AllJobsOf(const std::string& inputs) const {
    return Out("rm -f effarchive.db; for input in " + inputs +
               "; do effarchive ingest --strict $input || exit; done; effarchive jobs --format csv --columns all");
  }
};

TEST_F(PbsSources, EveryEndLineIsAJobWhateverTheOrderOfTheFiles) {
  const std::string jobs = AllJobsOf("sample-data/pbs");
  EXPECT_EQ(std::to_string(ParseCsv(jobs).size()) + "\n", Out("cat sample-data/pbs/accounting/* | grep -c ';E;'"));
  EXPECT_EQ(AllJobsOf("sample-data/pbs/qstat-f.txt $(ls -r sample-data/pbs/accounting/*)"), jobs);
  EXPECT_EQ(AllJobsOf("sample-data/pbs/accounting"), jobs);
}

TEST_F(PbsSources, OneRankingCoversBothSchedulers) {
  const auto core_hours = [&](const std::string& inputs) {
    Out("rm -f effarchive.db; effarchive ingest " + inputs);
    return std::stod(Csv("effarchive report --by user --user u014").at(0).at("core_hours"));
  };
  EXPECT_NEAR(core_hours("sample-data/pbs sample-data/sacct"),
              core_hours("sample-data/pbs") + core_hours("sample-data/sacct"), 0.01);
}

TEST_F(PbsSources, TheEnvironmentIsNeitherStoredNorShown) {
  const std::string secrets = "    Variable_List = TOKEN=hunter2\n    Submit_arguments = -v TOKEN=hunter2\n";
  Write("jobs.txt", "Job Id: 1.head\n    Job_Name = visible\n    job_state = Q\n" + secrets +
                        "Job Id: 2.head\n    job_state = Q\n    ctime = hunter2\n" + secrets);
  const testing::Ran ran = Shell::Run("effarchive ingest jobs.txt && effarchive info && effarchive job 1 --explain");
  EXPECT_THAT(ran.err, ::testing::HasSubstr("jobs.txt:6: ctime should be a time"));
  const std::string everything = ran.out + ran.err + Read("effarchive.db");
  EXPECT_THAT(everything, ::testing::Not(::testing::HasSubstr("hunter2")));
  EXPECT_NE(Read("effarchive.db").find("visible"), std::string::npos);  // So short a text is stored uncompressed.
}

}  // namespace
}  // namespace effarchive
