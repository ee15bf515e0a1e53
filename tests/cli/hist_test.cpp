#include "cli/cluster.h"

namespace effarchive {
namespace {

using ::testing::HasSubstr;

class Hist : public ClusterTest {
 protected:
  Hist() {
    Ingest({{.busy_cpus = 3, .hours = 1},
            {.busy_cpus = 10, .hours = 1},
            {.account = "b", .busy_cpus = 12, .hours = 2},
            {.account = "b", .cpus = 64, .busy_cpus = 0, .peak_gibibytes = 0, .hours = 24}});
  }
};

TEST_F(Hist, PercentagesGoInTensWithTheUnknownApart) {
  EXPECT_EQ(Column("hist cpu_eff", "bin", "jobs"),
            "0–10%=0 10–20%=0 20–30%=0 30–40%=1 40–50%=0 50–60%=0 60–70%=0 70–80%=0 80–90%=0 90–100%=1 over 100%=1 "
            "unknown=1");
  EXPECT_THAT(Out("effarchive hist cpu_eff"), HasSubstr("CPU eff by jobs (median 100.0%, 95th percentile 118.0%)"));
}

TEST_F(Hist, OtherUnitsGoInRoundLogarithmicSteps) {
  EXPECT_EQ(Column("hist elapsed_s", "bin", "jobs"), "15 min–1 h=2 1–4 h=1 4–12 h=0 12 h–1 d=1 unknown=0");
  EXPECT_EQ(Column("hist cpus", "bin", "jobs"), "9–16=3 17–32=0 33–64=1 unknown=0");
  EXPECT_EQ(Column("hist mem_alloc_bytes", "bin", "jobs"), "16–64 GiB=4 unknown=0");
  EXPECT_EQ(Column("hist start", "bin", "jobs"), "2025-11-03=4 unknown=0");
}

TEST_F(Hist, WeighsByHoursAndSplitsByAKey) {
  const auto rows = Csv("effarchive hist cpus --weight core_hours --by account");
  ASSERT_EQ(rows.size(), 8);
  EXPECT_EQ(rows[0].at("account") + " " + rows[0].at("core_hours") + " " + rows[0].at("median"), "b 20 64");
  EXPECT_EQ(rows[2].at("core_hours"), "1536");
  EXPECT_EQ(rows[4].at("account") + " " + rows[4].at("share"), "a 100");
}

TEST_F(Hist, EveryNumericColumnAndEveryFormatWorks) {
  const auto jobs = Csv("effarchive jobs --columns all");
  for (const auto& [column, value] : jobs.front()) {
    const testing::Ran ran = Run("effarchive hist " + column);
    EXPECT_THAT(ran.out + ran.err, HasSubstr(ran.status == 0 ? "unknown" : "is not a number")) << column;
  }
  for (const char* extension : {"svg", "html", "xlsx", "md", "json"}) {
    Out(fmt::format("effarchive hist cpu_eff --by account -o h.{0} && effarchive hist cpu_eff -u nobody -o none.{0}",
                    extension));
  }
  EXPECT_THAT(Read("h.svg"), HasSubstr("<title>over 100%, Jobs: 1</title>"));
}

}  // namespace
}  // namespace effarchive
