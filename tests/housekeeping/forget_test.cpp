#include "housekeeping/archives.h"
#include "support/dumps.h"

namespace effarchive {
namespace {

constexpr std::int64_t kStartOf2021 = 1'609'459'200;

class Forgetting : public testing::Archives {
 protected:
  static std::string Dump(const std::string& rows) {
    return "JobID|Cluster|User|Account|State|Submit|Start|End\n" + rows;
  }
  static std::string Row(int id, const std::string& cluster, const std::string& user, int year = 2025) {
    return fmt::format("{0}|{1}|{2}|lab|FAILED|{3}-01-05T01:00:00|{3}-01-05T01:00:00|{3}-01-05T02:00:00\n", id, cluster,
                       user, year);
  }
  static ForgetRequest Of(const Names& users, const Names& accounts = {}, const Names& clusters = {},
                          Window period = {}) {
    return {.names = {users, accounts, clusters}, .period = period};
  }
  static ForgetRequest Until(std::int64_t until) { return {.period = {.until = until}}; }

  Forgetting() {
    Write("c1/dump", Dump(Row(1, "c1", "ann") + Row(2, "c1", "bob") + Row(3, "c1", "bob", 2018)));
    IngestInto("a.db", {"c1"});
  }
  void Add(const std::string& rows) const { IngestInto("a.db", {Write("more", Dump(rows))}); }
};

TEST_F(Forgetting, KeepsOutOlderJobsThatItNeverSawButNotLaterOnes) {
  ForgetIn("a.db", Of({"ann"}));
  Add(Row(7, "c1", "ann", 2024) + Row(8, "c1", "ann", 2099) + Row(9, "", "ann"));
  EXPECT_EQ(IdsIn("a.db"), "2 3 8 ");
}

TEST_F(Forgetting, AJobWithoutAClusterStaysOutUnderAny) {
  Add(Row(9, "", "ann"));
  ForgetIn("a.db", Of({"ann"}));
  Add(Row(9, "c2", "ann"));
  EXPECT_EQ(IdsIn("a.db"), "2 3 ");
}

TEST_F(Forgetting, AClusterComesBackWhenItsFileIsNamedAndNotWithItsFolder) {
  ForgetIn("a.db", Of({}, {}, {"c1"}));
  IngestInto("a.db", {"c1"});
  EXPECT_EQ(IdsIn("a.db"), "");
  IngestInto("a.db", {"c1/dump"});
  EXPECT_EQ(IdsIn("a.db"), "1 2 3 ");
}

TEST_F(Forgetting, UndoLiftsNothingThatItWasNotGiven) {
  ForgetIn("a.db", Of({"ann"}));
  ForgetIn("a.db", Until(kStartOf2021));
  const Window a_day{kStartOf2021 - kDay, kStartOf2021};
  for (const ForgetRequest& other :
       {Of({"ann"}, {"nosuch"}), Of({"ann"}, {}, {"c9"}), Of({"ann"}, {}, {}, a_day), Until(kStartOf2021 - 1),
        Of({}, {}, {}, a_day), ForgetRequest{.inputs = {1}}, Of({}, {}, {"c1"}, {.until = kStartOf2021})}) {
    EXPECT_THROW(UndoIn("a.db", other), Error);
  }
  UndoIn("a.db", Until(kStartOf2021 + kDay));
  IngestInto("a.db", {"c1"});
  EXPECT_EQ(IdsIn("a.db"), "2 3 ");
}

TEST_F(Forgetting, AnotherClusterKeepsItsJobsInAnyOrderOfMerging) {
  IngestInto("b.db", {Write("c2", Dump(Row(5, "c2", "ann") + Row(6, "c2", "cy", 2018)))});
  ForgetIn("a.db", Of({"ann"}));
  ForgetIn("a.db", Until(kStartOf2021));
  for (const auto& [first, second] : {std::pair{"a.db", "b.db"}, {"b.db", "a.db"}}) {
    const std::string at_once = fmt::format("at-once-{}", first), in_turn = fmt::format("in-turn-{}", first);
    MergeInto(at_once, {first, second});
    Copy(first, in_turn);
    MergeInto(in_turn, {second});
    for (const std::string& merged : {at_once, in_turn}) {
      EXPECT_EQ(IdsIn(merged), "2 5 6 ") << merged;
      IngestInto(merged, {"c1/dump", "c2"});
      EXPECT_EQ(IdsIn(merged), "2 5 6 ") << merged;
    }
  }
}

TEST_F(Forgetting, AJobThatCameAfterThePreviewStaysUntilItIsShown) {
  const ForgetSummary shown = PreviewForgetting(Open("a.db"), Of({"ann"}));
  Add(Row(4, "c1", "ann"));
  EXPECT_TRUE(ForgetIn("a.db", Of({"ann"}), &shown).spares_jobs);
  Add(Row(1, "c1", "ann") + Row(5, "c1", "bob"));
  EXPECT_EQ(IdsIn("a.db"), "2 3 4 5 ");
  ForgetIn("a.db", Of({"ann"}));
  Add(Row(4, "c1", "ann"));
  EXPECT_EQ(IdsIn("a.db"), "2 3 5 ");
}

TEST_F(Forgetting, NothingGoesIfWhatWasShownHasChanged) {
  const ForgetRequest request{.inputs = {1}};
  const ForgetSummary shown = PreviewForgetting(Open("a.db"), request);
  Add(Row(1, "c1", "ann"));
  EXPECT_THROW(ForgetIn("a.db", request, &shown), Error);
  EXPECT_EQ(IdsIn("a.db"), "1 2 3 ");
}

// A half-hourly job through the last two days of 2020 and the first two of 2021.
std::string CronDump(const std::string& state, bool has_end) {
  std::string dump =
      fmt::format("JobID|User|State|Submit|Start|ElapsedRaw|AllocCPUS|TotalCPU{}\n", has_end ? "|End" : "");
  for (std::int64_t start = kStartOf2021 - 2 * kDay; start < kStartOf2021 + 2 * kDay; start += kHour / 2) {
    const std::string end = has_end ? fmt::format("|{}", start + 60) : "";
    dump += fmt::format("9|ann|{}|{}|{}|60|1|{}\n", state, start - 30, start, end);
    dump += fmt::format("9.batch||COMPLETED|{0}|{0}|60|1|00:01{1}\n", start, end);
  }
  return dump;
}

TEST_F(Forgetting, ReachesTheOldRunsOfACronJobAndKeepsThemOut) {
  for (const std::int64_t weight : {kSegmentWeight, std::int64_t{50}}) {
    for (const auto& [state, has_end] : {std::pair("COMPLETED", true), {"COMPLETED", false}, {"REQUEUED", true}}) {
      segment_weight_ = weight;
      const std::string archive = fmt::format("{}-{}-{}.db", weight, state, has_end);
      IngestInto(archive, {Write("cron", CronDump(state, has_end))});
      const ForgetSummary shown = PreviewForgetting(Open(archive), Until(kStartOf2021));
      const ForgetSummary summary = ForgetIn(archive, Until(kStartOf2021), &shown);
      EXPECT_EQ(std::tuple(summary.job_count, summary.run_count, summary.record_count), std::tuple(0, 96, 192));
      const std::string left = JobsIn(archive);
      EXPECT_THAT(left, ::testing::HasSubstr(fmt::format(" 9 96 {} ", kStartOf2021 - 30))) << archive;
      EXPECT_THAT(left, ::testing::EndsWith(" 1 96000 ?\n")) << archive;
      IngestInto(archive, {"cron"});
      EXPECT_EQ(JobsIn(archive), left);
      EXPECT_TRUE(IsSound(archive));
    }
  }
}

TEST_F(Forgetting, AMergeTakesNoRunsFromItsTarget) {
  IngestInto("cron.db", {Write("cron", CronDump("COMPLETED", true))});
  const std::string before = JobsIn("cron.db");
  ForgetIn("a.db", Until(kStartOf2021));
  MergeInto("cron.db", {"a.db"});
  EXPECT_THAT(JobsIn("cron.db"), ::testing::EndsWith(before));
}

TEST_F(Forgetting, ARequeuedJobThatReachesPastThePeriodStaysWhole) {
  int id = 4;
  for (const std::string state : {"REQUEUED", "FAILED", "TIMEOUT", "COMPLETED"}) {
    Add(
        fmt::format("{0}|c1|cy|lab|{1}|2020-12-31T01:00:00|2020-12-31T01:00:00|2020-12-31T02:00:00\n"
                    "{0}|c1|cy|lab|COMPLETED|2020-12-31T02:00:00|2021-01-01T01:00:00|2021-01-01T02:00:00\n",
                    id++, state));
  }
  EXPECT_EQ(ForgetIn("a.db", Until(kStartOf2021)).record_count, 1);
  EXPECT_EQ(IdsIn("a.db"), "1 2 4 5 6 7 ");
}

TEST_F(Forgetting, AJobThatWaitedPastThePeriodStays) {
  Add("8|c1|cy|lab|CANCELLED|2020-12-31T01:00:00|None|2021-01-02T02:00:00\n"
      "9|c1|cy|lab|CANCELLED|2020-12-31T01:00:00|None|2020-12-31T02:00:00\n");
  ForgetIn("a.db", Until(kStartOf2021));
  EXPECT_EQ(IdsIn("a.db"), "1 2 8 ");
}

TEST_F(Forgetting, ACronJobStaysOneWhenFewOfItsRunsAreLeft) {
  IngestInto("cron.db", {Write("cron", CronDump("FAILED", true))});
  EXPECT_EQ(ForgetIn("cron.db", Until(kStartOf2021)).run_count, 96);
  EXPECT_EQ(ForgetIn("cron.db", Until(kStartOf2021 + kDay)).run_count, 48);
  const std::string left = JobsIn("cron.db");
  const std::string dump = CronDump("FAILED", true);
  IngestInto("cron.db", {Write("oldest", dump.substr(0, dump.find("\n9|", dump.size() / 10) + 1))});
  EXPECT_EQ(JobsIn("cron.db"), left);
}

TEST_F(Forgetting, TakesTheSameWhereverSegmentsEnd) {
  for (std::uint32_t seed = 0; seed < 4; ++seed) {
    Write("dump", testing::DumpOf(testing::RandomRows(seed, 150)));
    std::set<std::pair<std::int64_t, std::string>> outcomes;
    for (const std::int64_t weight : {kSegmentWeight, std::int64_t{6}, std::int64_t{40}}) {
      segment_weight_ = weight;
      const std::string archive = fmt::format("{}-{}.db", seed, weight);
      IngestInto(archive, {"dump"});
      const ForgetSummary summary = ForgetIn(archive, seed % 2 == 0 ? Of({"u1"}) : Until(1'748'000'000));
      EXPECT_GT(summary.job_count, 0);
      outcomes.emplace(summary.record_count, JobsIn(archive));
      EXPECT_TRUE(IsSound(archive));
    }
    EXPECT_EQ(outcomes.size(), 1) << seed;
  }
}

TEST_F(Forgetting, TellsApartTheUsersOfOneIdAndFindsRawIdsInOtherSegments) {
  segment_weight_ = 6;
  IngestInto("b.db", {Write("dump",
                            "JobID|JobIDRaw|User|State|Start|End|AllocCPUS|TotalCPU\n"
                            "7_1|90000|gone|COMPLETED|2025-01-01T00:00:00|2025-01-01T01:00:00|1|\n"
                            "7_1|90000|stays|COMPLETED|2025-09-01T00:00:00|2025-09-01T01:00:00|1|\n"
                            "JobIDRaw|State|Start|End|TotalCPU\n"
                            "90000.0|COMPLETED|2025-01-01T00:00:00|2025-01-01T01:00:00|00:10:00\n"
                            "90000.0|COMPLETED|2025-09-01T00:00:00|2025-09-01T01:00:00|00:20:00\n")});
  const ForgetSummary summary = ForgetIn("b.db", Of({"gone"}));
  EXPECT_EQ(summary.job_count, 1);
  EXPECT_EQ(summary.record_count, 2);
  EXPECT_THAT(JobsIn("b.db"), ::testing::MatchesRegex("7_1  stays [^\n]* 1200000 \\?\n"));
}

}  // namespace
}  // namespace effarchive
