#include "housekeeping/archives.h"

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

TEST_F(Forgetting, TellsApartTheUsersOfOneIdAndFindsRawIdsInOtherSegments) {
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
