#include "parsers/expectations.h"

namespace effarchive::testing {
namespace {

constexpr std::string_view kPlainTable = R"(Job id            Name             User              Time Use S Queue
----------------  ---------------- ----------------  -------- - -----
11.head.example.o* two words       u1                41:07:55 R work
12[].head         scan             u1                       0 B work
12[3].head        ...j2000.pbs     u1                181:23:5 R long-ru*
13.head           fit              u2                       0 Q work
14.head           fit              u2                2044:14* F work
)";

constexpr std::string_view kWideTable = R"(
10.0.0.1:
                                                            Req'd  Req'd   Elap
Job ID          Username Queue    Jobname    SessID NDS TSK Memory Time  S Time
--------------- -------- -------- ---------- ------ --- --- ------ ----- - -----
21.head         u1       work     md          34449   2   1   64gb 24:00 R 08:25
   1.n/0+1.n/1+no
   de2/0-5
   Job run at Tue Nov 15 at 16:44 on (node1:ncpus=2)
22.head         u2       work     run_mae_l*    --   60 38* 102400 240:0 Q
    --
23.head         u2       work     a R b        1234   1   4    --  48:00:00 R 21:50:33 n3/0*4 Job run at noon
)";

TEST(QstatTable, TimeUseIsCpuTime) {
  const Parsed table(kPlainTable);
  ASSERT_EQ(table.records.size(), 4);
  EXPECT_EQ(table.records[0].name.view(), "two words");
  EXPECT_EQ(table.records[0].cpu_ms, (41 * kHour + 7 * kMinute + 55) * 1000);
  EXPECT_FALSE(table.records[0].elapsed_s);
  EXPECT_EQ(table.records[2].state, State::kPending);
  EXPECT_FALSE(table.records[2].cpu_ms);
}

TEST(QstatTable, ACutCellIsUnknown) {
  const Parsed plain(kPlainTable);
  const Record& task = plain.records.at(1);
  EXPECT_FALSE(task.name || task.cpu_ms || task.partition);
  const Parsed wide(kWideTable);
  const Record& waiting = wide.records.at(1);
  EXPECT_EQ(waiting.nodes, 60);
  EXPECT_FALSE(waiting.name || waiting.cpus || waiting.mem_alloc_bytes || waiting.time_limit_s);
}

TEST(QstatTable, ATableDoesNotSayHowAJobEnded) { EXPECT_EQ(Parsed(kPlainTable).records.at(3).state, State::kUnknown); }

TEST(QstatTable, HostsAreBelowTheRowOrAtItsEnd) {
  const Parsed table(kWideTable);
  ASSERT_EQ(table.records.size(), 3);
  EXPECT_THAT(table.rejections, ::testing::IsEmpty());
  EXPECT_EQ(table.records[0].node_list.view(), "1.n,node2");
  EXPECT_EQ(table.records[0].cpus, 8);
  EXPECT_FALSE(table.records[0].gpus);
  EXPECT_EQ(table.records[2].name.view(), "a R b");
  EXPECT_EQ(table.records[2].node_list.view(), "n3");
}

TEST(QstatTable, TwoPartsOfATimeAreHoursAndMinutes) {
  const Parsed table(kWideTable);
  EXPECT_EQ(table.records.at(0).time_limit_s, kDay);
  EXPECT_EQ(table.records.at(0).elapsed_s, 8 * kHour + 25 * kMinute);
  EXPECT_EQ(table.records.at(2).elapsed_s, 21 * kHour + 50 * kMinute + 33);
}

TEST(QstatTable, SnapshotsOfBothFormsCanShareAFile) {
  const std::string both = std::string(kPlainTable) + "Mon Mar  3 08:00:00 UTC 2025\n" + std::string(kWideTable);
  EXPECT_EQ(Parsed(both).records.size(), 7);
  ExpectSameInChunksOfAnySize(both);
}

TEST(QstatTable, ARowThatIsCutShortIsNamed) {
  EXPECT_THAT(Parsed(kWideTable.substr(0, kWideTable.find("48:00"))).rejections, RejectedAt(12, "all of its columns"));
  EXPECT_THAT(Parsed(std::string(kPlainTable) + "1234567[12* a u1 0 Q work\n").rejections, RejectedAt(8, "job id"));
}

}  // namespace
}  // namespace effarchive::testing
