// The page of a job with more steps and runs than people can read.
#include <fmt/format.h>
#include <gmock/gmock.h>

#include "support/shell.h"

namespace effarchive {
namespace {

using ::testing::HasSubstr;

TEST(LongJob, PeopleGetItsFirstRunsAndStepsAndProgramsAll) {
  const testing::Shell shell;
  std::string dump = "JobID|User|State|Submit|Start|End|AllocCPUS|TotalCPU\n";
  for (std::int64_t run = 0; run < 150; ++run) {
    const std::string times = fmt::format("{0}|{0}|{1}", 1'735'689'600 + run * 600, 1'735'689'660 + run * 600);
    dump += fmt::format("9|u|COMPLETED|{0}|1|\n9.batch||COMPLETED|{0}|1|00:01\n9.0||COMPLETED|{0}|1|00:02\n", times);
  }
  shell.Write("dump", dump);
  shell.Out("effarchive ingest dump");

  const std::string page = shell.Out("effarchive job 9 --explain");
  EXPECT_THAT(page, HasSubstr("These are the first 100 of 150 runs. --format csv"));
  EXPECT_THAT(page, HasSubstr("These are the first 100 of 300 steps."));
  EXPECT_THAT(page, ::testing::AllOf(HasSubstr("cpu_s of run 100"), ::testing::Not(HasSubstr("of run 101"))));
  EXPECT_EQ(shell.Out("effarchive job 9 --format csv | grep -c '^steps,,[0-9]*,step,'"), "300\n");
  EXPECT_EQ(shell.Out("effarchive job 9 --format json | grep -c '\"step\":\\|\"run\":'"), "450\n");
}

}  // namespace
}  // namespace effarchive
