#include <gmock/gmock.h>

#include "support/shell.h"

namespace effarchive {
namespace {

class CapacityCommand : public ::testing::Test, protected testing::Shell {
 protected:
  // Two partitions share one node. On the 3rd a job holds 2 of its 10 cores and nearly all its memory, while another
  // waits.
  void SetUp() override {
    Write("dump",
          "JobID|User|Partition|State|Submit|Start|End|AllocTRES|TotalCPU|MaxRSS\n"
          "1|u1|long|COMPLETED|2025-11-03T00:00:00|2025-11-03T00:00:00|2025-11-03T12:00:00|cpu=2,mem=90G,node=1|12:00:"
          "00|9G\n"
          "2|u2|short|COMPLETED|2025-11-03T00:00:00|2025-11-03T12:00:00|2025-11-03T18:00:00|cpu=4,mem=40G,node=1|1-00:"
          "00:00|40G\n"
          "3|u2|short|COMPLETED|2025-11-05T00:00:00|2025-11-05T00:00:00|2025-11-05T12:00:00|cpu=4,mem=40G,node=1|2-00:"
          "00:00|40G\n");
    Write("nodes", "NodeName=n1 CPUTot=10 RealMemory=102400 Partitions=long,short\n");
    Out("effarchive ingest dump nodes");
  }

  std::string Figures(const std::string& words, std::initializer_list<const char*> columns,
                      const std::string& settings = "") const {
    std::string text;
    for (const testing::CsvRow& row :
         Csv("effarchive " + words + " --month 2025-11 --config " + Write("site.toml", settings))) {
      for (const char* column : columns) text += row.at(column) + " ";
      text.back() = '\n';
    }
    return text;
  }
};

TEST_F(CapacityCommand, CountsOnlyDaysWithDataAndEachNodeOnce) {
  EXPECT_EQ(Figures("capacity", {"partition", "capacity_core_hours", "allocated", "cores_used"}),
            "long 480 5 2.500\nshort 480 15 15\n");
  for (const char* words : {"capacity --by all", "report --fair --by all"})
    EXPECT_EQ(Figures(words, {"capacity_core_hours", "allocated"}), "480 20\n") << words;
}

TEST_F(CapacityCommand, IsDatedAndLeavesOutDowntime) {
  const std::string settings =
      "[downtime.repair]\nfrom = 2025-11-05T06:00:00\nuntil = 2025-11-05\n"
      "[partitions.short.capacity]\n2025-01-01 = { cpus = 5 }\n2025-11-04 = { cpus = 20 }";
  for (const char* words : {"capacity", "report --fair --by partition"})
    EXPECT_EQ(Figures(words + std::string(" --partition short"), {"capacity_core_hours", "allocated"}, settings),
              "240 20\n")
        << words;
}

TEST_F(CapacityCommand, SaysWhatWasExhaustedAndHowMuchOfThatWasWaste) {
  const testing::CsvRow row = Csv("effarchive capacity --month 2025-11 --partition short").at(0);
  EXPECT_EQ(row.at("wait_hours") + " " + row.at("bottleneck") + " " + row.at("bottleneck_share"), "12 memory 100");
  EXPECT_NEAR(std::stod(row.at("bottleneck_waste")), 100 * (1 - 1 / 9.0), 0.01);
  EXPECT_EQ(Figures("capacity --by day", {"day", "waiting_jobs"}), "2025-11-03 0.500\n2025-11-05 0\n");
  EXPECT_EQ(Figures("capacity --by size", {"size", "jobs", "wait_median_s"}), "2 to 4 3 0\n");
}

class KeysOfTime : public ::testing::TestWithParam<const char*> {};

// One of these zones skips midnight, and one moves its clocks by half an hour.
TEST_P(KeysOfTime, AddUpToTheTotalAcrossClockChanges) {
  const testing::Shell shell;
  shell.Write("dump",
              "JobID|User|State|Start|End|AllocCPUS\n1|u|COMPLETED|1735000123|1767300000|3\n2|u|COMPLETED|1761438600|"
              "1761444000|1\n");
  shell.Out(std::string("TZ=") + GetParam() + " effarchive ingest dump");
  for (const std::string by :
       {"hour", "weekday", "day", "week", "month", "quarter", "year", "weekday,hour", "week,month"}) {
    double hours = 0;
    for (const testing::CsvRow& row : shell.Csv("effarchive report --by " + by)) {
      hours += std::stod(row.at("core_hours"));
      EXPECT_LE(std::stoi(row.at("jobs")), 2) << by;
    }
    EXPECT_NEAR(hours, (3.0 * (1767300000 - 1735000123) + 5400) / 3600, 0.001) << by;
  }
}

INSTANTIATE_TEST_SUITE_P(Zones, KeysOfTime,
                         ::testing::Values("Europe/Oslo", "America/Santiago", "Australia/Lord_Howe"));

TEST(KeysOfTimeInOslo, AreNamedAndSortedByTime) {
  const testing::Shell shell;
  shell.Write("dump",
              "JobID|State|Start|End|AllocCPUS\n1|COMPLETED|2025-10-26T01:00:00|2025-10-26T04:00:00|1\n"
              "2|COMPLETED|2025-12-29T10:00:00|2025-12-29T11:00:00|9\n");
  shell.Out("TZ=Europe/Oslo effarchive ingest dump");
  const auto rows = [&](const std::string& by) {
    return shell.Out("effarchive report --format csv --by " + by + " --columns " + by + ",core_hours | sed 1d | xargs");
  };
  EXPECT_EQ(rows("hour"), "1,1 2,2 3,1 10,9\n");
  EXPECT_EQ(rows("weekday"), "Monday,9 Sunday,4\n");
  EXPECT_EQ(rows("week"), "2025-W43,4 2026-W01,9\n");
  EXPECT_EQ(rows("month"), "2025-10,4 2025-12,9\n");
}

}  // namespace
}  // namespace effarchive
