#include <gmock/gmock.h>

#include "support/shell.h"

namespace effarchive {
namespace {

TEST(Advise, GivesEachSchedulerItsOwnLines) {
  EXPECT_THAT(testing::Shell().Out("effarchive ingest sample-data/sacct/2025-11.txt && effarchive advise"),
              ::testing::ContainsRegex("\n#SBATCH --mem=[0-9]+[GM]\n"));
  EXPECT_THAT(testing::Shell().Out("effarchive ingest sample-data/pbs/accounting && effarchive advise"),
              ::testing::ContainsRegex("#PBS -l select=1:ncpus=[0-9]+:mem=[0-9]+[gm]b\n#PBS -l walltime=[0-9:]+\n"));
}

}  // namespace
}  // namespace effarchive
