// What does not fit in memory goes through a file, and that changes no result.
#include <gmock/gmock.h>

#include "support/shell.h"

namespace effarchive {
namespace {

using ::testing::HasSubstr;
using testing::Shell;

class LittleMemory : public ::testing::TestWithParam<const char*> {
 protected:
  static const Shell& Site() {
    static const Shell shell;
    static const std::string ingested = shell.Out(
        "effarchive ingest sample-data/{sacct,slurm,pbs,ganglia}; echo 'work_memory_mib = 0.001' >little.toml");
    return shell;
  }
};

TEST_P(LittleMemory, GivesTheSameOnOneThreadAndOnMany) {
  const std::string command =
      std::string("show() { effarchive \"$@\" || [ $? = 1 ]; cat review/review.html || true; }; show ") + GetParam();
  const std::string usual = Site().Out("rm -rf review; " + command + " --threads 1");
  EXPECT_GT(usual.size(), 300);
  EXPECT_EQ(Site().Out(command + " --threads 1 --config little.toml"), usual);
  EXPECT_EQ(Site().Out(command + " --threads 5 --config little.toml"), usual);

  const testing::Ran without_room =
      Site().Run(std::string("TMPDIR=/absent effarchive ") + GetParam() + " --config little.toml");
  EXPECT_EQ(without_room.status, 2);
  EXPECT_THAT(without_room.err, HasSubstr("temporary"));
}

INSTANTIATE_TEST_SUITE_P(
    , LittleMemory,
    ::testing::Values("report --by name,month --fair --format csv", "report --by user,array --fair --sort cpu_eff",
                      "report --by node,user --month 2025-11 --compare previous --format json",
                      "report --by workload,state --top 300", "jobs --columns all --sort name --format csv",
                      "jobs --gpu --sort mem_eff:asc --top 500",
                      "hist start --by user --weight core_hours --format csv", "findings --by name --format csv",
                      "advise --top 100", "advise --format csv",
                      "check --allow-failed --require 'cpu_eff>30' --max core_hours=1 --format csv",
                      "review --month 2025-11"));

class ManyRows : public ::testing::Test {
 protected:
  ManyRows() { shell_.Out("(echo 'JobID|JobName|Elapsed'; seq -f '%g|name|01:00:00' 10005) | effarchive ingest -"); }

  Shell shell_;
};

TEST_F(ManyRows, PeopleGetTheFirstAndAreToldOfTheRest) {
  for (const std::string format : {"html", "markdown"}) {
    const std::string page = shell_.Out("effarchive jobs --format " + format);
    EXPECT_THAT(page, HasSubstr("the first 10,000 of 10,005 rows"));
    EXPECT_THAT(page, HasSubstr("10000"));
    EXPECT_THAT(page, ::testing::Not(HasSubstr("10001")));
  }
}

TEST_F(ManyRows, ProgramsAndPipesGetThemAll) {
  for (const std::string format : {"table", "csv", "json", "jsonl", "jobid"})
    EXPECT_THAT(shell_.Out("effarchive jobs --format " + format), HasSubstr("10005")) << format;
}

TEST_F(ManyRows, OneLongNamePadsNoOtherRow) {
  shell_.Out("printf 'JobID|JobName\\n0|%040000d\\n' 0 | effarchive ingest -");
  const std::string table = shell_.Out("effarchive jobs --columns name,job_id --top 90");
  EXPECT_THAT(table, HasSubstr(std::string(40'000, '0')));
  EXPECT_LT(table.size(), 45'000);
}

}  // namespace
}  // namespace effarchive
