#include <gtest/gtest.h>
#include <tbb/global_control.h>
#include <tbb/task_arena.h>

#include <algorithm>

#include "archive/jobs.h"
#include "query/group/grouping.h"
#include "query/group/subtotal_groups.h"
#include "support/dumps.h"
#include "support/generators.h"
#include "support/site.h"

namespace effarchive {
namespace {

using testing::Below;
using testing::CheckFewCases;
using testing::DumpOf;
using testing::DumpRow;
using testing::Site;

// So light that arrays, and now and then a job's steps, lie in several segments.
std::int64_t TinyWeight() { return 4 + Below(60); }

// Some jobs' rows, and the archive that one plain ingest makes of them.
struct Case {
  Case() {
    for (const auto& job : testing::ListOf(300, [] { return testing::RowsOfAJob(Below); })) {
      rows.insert(rows.end(), job.begin(), job.end());
    }
    RC_PRE(!rows.empty());
    plain.Add({DumpOf(rows)});
    RC_ASSERT(!plain.Jobs().empty());
  }

  // The rows in any order, dealt into `count` dumps.
  std::vector<std::string> Dealt(int count) const {
    std::vector<DumpRow> shuffled = rows;
    std::ranges::shuffle(shuffled, std::mt19937(Below(1000)));
    std::vector<std::vector<DumpRow>> hands(count);
    for (std::size_t i = 0; i < shuffled.size(); ++i) hands[i % count].push_back(shuffled[i]);
    std::vector<std::string> dumps(count);
    std::ranges::transform(hands, dumps.begin(), OrHeaderAlone);
    return dumps;
  }

  static std::string OrHeaderAlone(const std::vector<DumpRow>& some) {
    return some.empty() ? "JobID|State\n" : DumpOf(some);
  }
  bool HasSameJobs(Site& other) { return plain.Jobs() == other.Jobs() && plain.SumDoubts() == other.SumDoubts(); }

  std::vector<DumpRow> rows;
  Site plain;
};

TEST(AnyDump, NeitherOrderNorCallsChangeTheJobs) {
  CheckFewCases([] {
    Case one;
    const std::vector<std::string> dumps = one.Dealt(3);
    RC_ASSERT(one.HasSameJobs(Site(TinyWeight()).Add({dumps[0]}).Add({dumps[1], dumps[2]})));
  });
}

TEST(AnyDump, RawIdsFindTheirTasksWhicheverComesFirst) {
  CheckFewCases([] {
    Case one;
    const auto shown =
        std::partition(one.rows.begin(), one.rows.end(), [](const DumpRow& row) { return row.has_shown_id; });
    const std::string with_ids = Case::OrHeaderAlone({one.rows.begin(), shown}),
                      raw_only = Case::OrHeaderAlone({shown, one.rows.end()});
    RC_ASSERT(one.HasSameJobs(Site(TinyWeight()).Add({with_ids}).Add({raw_only})));
    RC_ASSERT(one.HasSameJobs(Site(TinyWeight()).Add({raw_only}).Add({with_ids})));
  });
}

TEST(AnyDump, RepeatsChangeNothing) {
  CheckFewCases([] {
    Case one;
    const std::string dump = DumpOf(one.rows);
    RC_ASSERT(one.HasSameJobs(Site(TinyWeight()).Add({dump + dump, dump}).Add({dump})));
  });
}

TEST(AnyDump, NeitherChunksNorThreadsNorSpillingChangeTheJobs) {
  CheckFewCases([] {
    Case one;
    for (const int threads : {1, 5}) {
      const tbb::global_control limit(tbb::global_control::max_allowed_parallelism, threads);
      Site site(TinyWeight());
      const IngestOptions tight{.chunk_size = 3000U - Below(3000), .memory_bytes = 1};
      // Past the head, which is always read whole.
      const std::string dump = DumpOf(one.rows);
      const std::string thrice = std::string(dump).append(dump).append(dump);
      tbb::task_arena(threads).execute([&] { site.Add({thrice, dump}, tight); });
      RC_ASSERT(one.HasSameJobs(site));
    }
  });
}

TEST(AnyDump, JobsOfOtherRulesAreDerivedAgain) {
  CheckFewCases([] {
    Case one;
    Site site(TinyWeight());
    site.Add({DumpOf(one.rows)});
    {
      Archive archive(site.options(), Access::kWrite);
      archive.manifest().rules_version = 0;
      for (auto& [key, segment] : archive.manifest().segments) archive.Replace(segment.jobs[0], "stale");
      archive.Commit();
    }
    RC_ASSERT(one.HasSameJobs(site));
    RC_ASSERT(!HasSubtotals(Archive(site.options(), Access::kRead)));
    RC_ASSERT(one.HasSameJobs(site.Add({DumpOf({one.rows.front()})})));
    RC_ASSERT(HasSubtotals(Archive(site.options(), Access::kRead)));
    RC_ASSERT(Archive(site.options(), Access::kRead).manifest().rules_version == kRulesVersion);
  });
}

TEST(AnyDump, SubtotalsGiveWhatTheJobsGive) {
  CheckFewCases([] {
    Case one;
    Site site(TinyWeight());
    site.Add({one.Dealt(3)[0], "JobID|Elapsed\n7|00:01:00\n"}).Add({DumpOf(one.rows)});
    const Archive archive(site.options(), Access::kRead);
    const JobSource source(archive);
    const Needs stored{kStoredMeasures, Needs::kUsers};
    for (const std::string_view by : {"account", "user", "user,account"}) {
      const auto keys = FindGroupKeys(by);
      const auto scanned = GroupJobs(source, Filter(), keys, stored.Fields(), Tally{stored});
      const auto summed = GroupSubtotals(source, Filter(), keys, stored).value();
      RC_ASSERT(!scanned.empty());
      RC_ASSERT(summed.size() == scanned.size());
      for (const auto& [key, group] : scanned) {
        RC_ASSERT(summed.at(key).totals == group.totals);
        RC_ASSERT(summed.at(key).users.Count() == group.users.Count());
      }
    }
    Filter some;
    some.RequireState({"FAILED"});
    RC_ASSERT(!GroupSubtotals(source, some, FindGroupKeys("account"), stored));
    RC_ASSERT(!GroupSubtotals(source, Filter(), FindGroupKeys("account,state"), stored));
    RC_ASSERT(!GroupSubtotals(source, Filter(), FindGroupKeys("account"), {SetOf({"failed_core_ms"})}));
  });
}

TEST(AnyDump, MonthsAddUpToAllTime) {
  CheckFewCases([] {
    Case one;
    const Archive archive(one.plain.options(), Access::kRead);
    const JobSource source(archive);
    const auto sum_over = [&](std::string_view by) {
      Totals sum;
      for (const auto& [key, tally] :
           GroupJobs(source, Filter(), FindGroupKeys(by), FieldsOf(kStoredMeasures), Tally{{kStoredMeasures}}))
        sum += tally.totals;
      return sum;
    };
    const Totals months = sum_over("month"), all = sum_over("all");
    RC_ASSERT(months.jobs >= all.jobs);
    for (const MeasureId sum :
         std::initializer_list<MeasureId>{"core_ms", "cpu_ms", "measured_core_ms", "held_byte_ms"})
      RC_ASSERT(months[sum] == all[sum]);
  });
}

}  // namespace
}  // namespace effarchive
