#include <gmock/gmock.h>

#include "model/columns.h"
#include "model/host_list.h"
#include "model/rules/task_set.h"
#include "model/workload.h"

namespace effarchive {
namespace {

using ::testing::ElementsAre;

TEST(Workload, FoldsWhatVariesBetweenRuns) {
  EXPECT_EQ(WorkloadOf("align_S0412"), "align_S#");
  EXPECT_EQ(WorkloadOf("nf-ALIGN_(liver_2)"), "nf-ALIGN");
  EXPECT_EQ(WorkloadOf("snakejob.sort.17.sh"), "snakejob.sort.#.sh");
  EXPECT_EQ(WorkloadOf("cp2k_2025-03-04_9f3ab01"), "cp2k_#");
  EXPECT_EQ(WorkloadOf("59b3d4de-2b08-4a7c-a78d-3f2c8560439c"), "#");
}

TEST(HostList, ExpandsRangesAndProducts) {
  EXPECT_THAT(ExpandHostList("n[09-10,3],gpu5").value(), ElementsAre("n09", "n10", "n3", "gpu5"));
  EXPECT_THAT(ExpandHostList("r[1-2]n[1-2]x").value(), ElementsAre("r1n1x", "r1n2x", "r2n1x", "r2n2x"));
  for (const char* list : {"n[1-", "n[3-1]", "n[]", "n[1-99999999999]"}) EXPECT_FALSE(ExpandHostList(list)) << list;
}

TEST(HostList, IsCountedWithoutBeingExpanded) {
  EXPECT_EQ(CountHosts("r[1-99999]n[0-9,20],gpu5,"), 99'999 * 11 + 1);
  EXPECT_EQ(CountHosts(""), 0);
  EXPECT_EQ(CountHosts("n[1-x]"), Number());
  EXPECT_FALSE(ExpandHostList("a[1-600000],b[1-600000]"));
}

TEST(TaskSet, TellsAnIndexPastTheLimitFromOtherFaults) {
  for (const char* list : {"0-4000002", "1,5000000:2", "1-99999999999999999999"})
    EXPECT_TRUE(TaskSet::PassesLimit(list));
  for (const char* list : {"0-4000001", "1,3,...", "1-9%99999999"}) EXPECT_FALSE(TaskSet::PassesLimit(list));
}

TEST(TaskSet, ReadsStridesAndLosesWhatIsRemoved) {
  TaskSet tasks = TaskSet::Parse("0-6:3,10-20%4").value();
  tasks.Remove(TaskSet::Parse("3-11,15").value());
  EXPECT_EQ(tasks.ToString(), "0,12-14,16-20");
  EXPECT_FALSE(TaskSet::Parse("1,3,..."));
  EXPECT_FALSE(TaskSet::Parse("1-99999999"));
}

TEST(Columns, EachIsFoundByItsOwnName) {
  for (const JobColumn& column : JobColumns()) EXPECT_EQ(&FindJobColumn(column.heading.name), &column);
  EXPECT_EQ(FindJobColumn("CPUEff").heading.name, "cpu_eff");
}

}  // namespace
}  // namespace effarchive
