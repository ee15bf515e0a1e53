// The habits of sample-data/README.md, on the sample and on what its generator writes from other seeds.
#include <fmt/format.h>
#include <gmock/gmock.h>

#include "support/shell.h"

namespace effarchive {
namespace {

using ::testing::HasSubstr;
using ::testing::Not;

class SampleHabits : public ::testing::TestWithParam<int>, protected testing::Shell {
 protected:
  SampleHabits() {
    Out(
        fmt::format("(cd sample-data && python3 -B -m generator --seed {} --output $OLDPWD/site) && "
                    "effarchive ingest site/{{sacct,sinfo,ganglia,logs}}",
                    GetParam()));
  }

  std::map<std::string, testing::CsvRow> ByUser(const std::string& command) const {
    std::map<std::string, testing::CsvRow> first_rows;
    for (const testing::CsvRow& row : Csv("effarchive " + command)) first_rows.emplace(row.at("user"), row);
    return first_rows;
  }
};

TEST_P(SampleHabits, GetTheirCausesAndTheirCures) {
  auto advice = ByUser("advise");
  for (const auto& [user, cause, cure] : {std::tuple("u014", "serial", "--cpus-per-task=1;"),
                                          {"u019", "idle_nodes", "--nodes=1;"},
                                          {"u023", "gpu_idle", "--gres=gpu:a100:1;"},
                                          {"u027", "gpu_idle", "--partition=cpu;"},
                                          {"u013", "memory_overrequested", "--mem=1"},
                                          {"u017", "out_of_memory", "--mem=48G"},
                                          {"u008", "timeout", "--time=18:00:00"},
                                          {"u029", "tiny_tasks", "--time=00:10:00"}}) {
    EXPECT_THAT(advice[user]["findings"], HasSubstr(cause)) << user;
    EXPECT_THAT(advice[user]["directives"], HasSubstr(cure)) << user;
  }
  EXPECT_THAT(advice["u027"]["directives"], Not(HasSubstr("--time")));
  EXPECT_EQ(ByUser("findings --month 2025-10")["u026"]["finding"], "serial");

  auto ranking = ByUser("report --fair --by user --month 2025-11");
  auto november = ByUser("advise --month 2025-11");
  Out("effarchive review --month 2025-11 -o review");
  const std::string lists =
      Out("sed -n '/Users to talk to first/,/<.table>/p; /Causes of waste/,/<.table>/p; "
          "/id=\"worst_jobs\"/,/<.table>/p' review/review.html");
  EXPECT_THAT(lists, HasSubstr("u014"));
  for (const char* user : {"u003", "u005", "u007", "u009", "u011", "u012", "u018", "u021", "u026"}) {
    EXPECT_EQ(ranking[user]["rank"], "") << user;
    EXPECT_THAT(november[user]["directives"], Not(HasSubstr("--cpus-per-task"))) << user;
    EXPECT_THAT(lists, Not(HasSubstr(user)));
  }
}

INSTANTIATE_TEST_SUITE_P(Seeds, SampleHabits, ::testing::Values(2025, 1, 2, 3));

}  // namespace
}  // namespace effarchive
