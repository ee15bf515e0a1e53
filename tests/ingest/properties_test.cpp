#include <gtest/gtest.h>
#include <tbb/global_control.h>
#include <tbb/task_arena.h>

#include <algorithm>

#include "analysis/ranking/subtotal_groups.h"
#include "archive/jobs.h"
#include "support/dumps.h"
#include "support/site.h"

namespace effarchive {
namespace {

using testing::DumpOf;
using testing::DumpRow;
using testing::RandomRows;
using testing::Site;

class EverySeed : public ::testing::TestWithParam<std::uint32_t> {
 protected:
  EverySeed() { plain_.Add({DumpOf(rows_)}); }

  void ExpectSameJobs(Site& other) {
    EXPECT_GT(plain_.Jobs().size(), 20);
    EXPECT_TRUE(plain_.Jobs() == other.Jobs());
  }

  std::vector<DumpRow> rows_ = RandomRows(GetParam(), 150);
  std::mt19937 random_{GetParam()};
  Site plain_;
};
INSTANTIATE_TEST_SUITE_P(Ingest, EverySeed, ::testing::Range(1U, 5U));

TEST_P(EverySeed, NeitherOrderNorCallsChangeTheJobs) {
  std::ranges::shuffle(rows_, random_);
  const auto third = std::ssize(rows_) / 3;
  Site site;
  site.Add({DumpOf({rows_.begin(), rows_.begin() + third})});
  site.Add({DumpOf({rows_.end() - third, rows_.end()}), DumpOf({rows_.begin() + third, rows_.end() - third})});
  ExpectSameJobs(site);
}

TEST_P(EverySeed, RawIdsFindTheirTasksWhicheverComesFirst) {
  const auto shown = std::partition(rows_.begin(), rows_.end(), [](const DumpRow& row) { return row.has_shown_id; });
  const std::string with_ids = DumpOf({rows_.begin(), shown}), raw_only = DumpOf({shown, rows_.end()});
  ExpectSameJobs(Site().Add({with_ids}).Add({raw_only}));
  ExpectSameJobs(Site().Add({raw_only}).Add({with_ids}));
}

TEST_P(EverySeed, RepeatsChangeNothing) {
  const std::string dump = DumpOf(rows_);
  ExpectSameJobs(Site().Add({dump + dump, dump}).Add({dump}));
}

TEST_P(EverySeed, NeitherChunksNorThreadsNorSpillingChangeTheJobs) {
  for (const int threads : {1, 5}) {
    const tbb::global_control limit(tbb::global_control::max_allowed_parallelism, threads);
    Site site;
    const IngestOptions tight{.chunk_size = 1 + random_() % 3000, .memory_bytes = 1};
    // Past the head, which is always read whole.
    const std::string dump = DumpOf(rows_);
    const std::string thrice = std::string(dump).append(dump).append(dump);
    tbb::task_arena(threads).execute([&] { site.Add({thrice, dump}, tight); });
    ExpectSameJobs(site);
  }
}

TEST_P(EverySeed, JobsOfOtherRulesAreDerivedAgain) {
  Site site;
  site.Add({DumpOf(rows_)});
  {
    Archive archive(site.options(), Access::kWrite);
    archive.manifest().rules_version = 0;
    for (auto& [key, segment] : archive.manifest().segments) archive.Replace(segment.jobs[0], "stale");
    archive.Commit();
  }
  ExpectSameJobs(site);
  EXPECT_FALSE(HasSubtotals(Archive(site.options(), Access::kRead)));
  ExpectSameJobs(site.Add({DumpOf({rows_.front()})}));
  EXPECT_TRUE(HasSubtotals(Archive(site.options(), Access::kRead)));
  EXPECT_EQ(Archive(site.options(), Access::kRead).manifest().rules_version, kRulesVersion);
}

TEST_P(EverySeed, SubtotalsGiveWhatTheJobsGive) {
  std::ranges::shuffle(rows_, random_);
  Site site;
  site.Add({DumpOf({rows_.begin(), rows_.begin() + 100}), "JobID|Elapsed\n7|00:01:00\n"}).Add({DumpOf(rows_)});
  const Archive archive(site.options(), Access::kRead);
  const JobSource source(archive);
  for (const std::string_view by : {"account", "user", "user,account"}) {
    const auto keys = FindGroupKeys(by);
    const auto scanned = GroupJobs<GroupTotals>(source, Filter(), keys, GroupTotals::Fields());
    const auto summed = GroupSubtotals(source, Filter(), keys).value();
    ASSERT_GT(scanned.size(), 1);
    ASSERT_EQ(summed.size(), scanned.size());
    for (const auto& [key, group] : scanned) {
      EXPECT_TRUE(summed.at(key).totals == group.totals);
      EXPECT_EQ(summed.at(key).users.Count(), group.users.Count());
    }
  }
  Filter some;
  some.RequireState("FAILED");
  EXPECT_FALSE(GroupSubtotals(source, some, FindGroupKeys("account")));
  EXPECT_FALSE(GroupSubtotals(source, Filter(), FindGroupKeys("account,state")));
}

TEST_P(EverySeed, MonthsAddUpToAllTime) {
  const Archive archive(plain_.options(), Access::kRead);
  const JobSource source(archive);
  Totals months;
  for (const auto& [month, totals] : GroupJobs<Totals>(source, Filter(), FindGroupKeys("month"), Totals::Fields()))
    months += totals;
  const Totals all = GroupJobs<Totals>(source, Filter(), FindGroupKeys("all"), Totals::Fields()).begin()->second;
  EXPECT_GT(months.jobs, all.jobs);
  for (const auto sum : {&Totals::core_ms, &Totals::cpu_ms, &Totals::measured_core_ms, &Totals::held_byte_ms}) {
    EXPECT_EQ((months.*sum).In(1), (all.*sum).In(1));
  }
}

}  // namespace
}  // namespace effarchive
