// A scan decodes only the fields that are asked for, so one that a list leaves out would silently read as unknown.
#include <gmock/gmock.h>

#include "analysis/ranking/report.h"
#include "analysis/sample_site.h"
#include "query/group/grouping.h"

namespace effarchive {
namespace {

using testing::SampleSite;

TEST(JobColumns, NameEveryFieldThatTheyRead) {
  JobList whole;
  CollectJobs(SampleSite().source, Filter(), FieldSet::All(), whole);
  for (const JobColumn& column : JobColumns()) {
    JobList partial;
    CollectJobs(SampleSite().source, Filter(), column.needs, partial);
    EXPECT_TRUE(std::ranges::equal(whole.jobs, partial.jobs, {}, column.read, column.read)) << column.heading.name;
  }
}

TEST(Measures, NameEveryFieldThatTheyRead) {
  const auto totals_of = [](MeasureSet sums, FieldSet fields) {
    return GroupJobs(SampleSite().source, Filter(), {}, fields, Tally{{sums}}).begin()->second.totals;
  };
  const Totals all = totals_of(~MeasureSet{0}, FieldSet::All());
  for (std::size_t i = 0; i < kMeasures.size(); ++i) {
    const MeasureId measure(i);
    EXPECT_TRUE(totals_of(measure.bit(), FieldsOf(measure.bit()))[measure] == all[measure]) << kMeasures[i].name;
    EXPECT_TRUE(all[measure].is_known()) << kMeasures[i].name << " has nothing to add in the sample";
  }
}

TEST(Measures, AddUpOverMonths) {
  const auto grouped = [](const char* key) {
    Filter dated;
    dated.window.since = 0;
    return GroupJobs(SampleSite().source, dated, FindGroupKeys(key), FieldSet::All(), Tally{{~MeasureSet{0}}});
  };
  const Totals whole = grouped("all").begin()->second.totals;
  Totals months;
  for (const auto& [month, tally] : grouped("month")) months += tally.totals;
  for (std::size_t i = 0; i < kMeasures.size(); ++i) {
    if (kMeasures[i].column.unit == Unit::kCount) continue;  // A job counts in each month that it touches.
    const double expected = whole.AmountOf(MeasureId(i)).value_or(0);
    EXPECT_NEAR(months.AmountOf(MeasureId(i)).value_or(0), expected, 1e-6 * expected) << kMeasures[i].name;
  }
}

class AnyKey : public ::testing::Test {
 protected:
  static Table Ranked(const std::string& by, GroupColumns columns) {
    Filter november;
    november.window = {1'761'955'200, 1'762'300'800};  // Its first four days.
    Zone zone;
    RankingRequest request{"", FindGroupKeys(by), std::move(columns)};
    if (!HasKey(request.keys, GroupKey::Kind::kTime)) request.previous = PreviousWindow(november.window, zone);
    TableCollector ranking;
    Rank(SampleSite(), november, request, ranking);
    return ranking.table;
  }
  static GroupColumns AllColumns() { return {AllGroupColumns().begin(), AllGroupColumns().end()}; }
};

TEST_F(AnyKey, GivesEachColumnAloneAsAmongAll) {
  const Table all = Ranked("partition", AllColumns());
  for (std::size_t i = 0; i < all.headings.size(); ++i) {
    const Table alone = Ranked("partition", {AllGroupColumns()[i]});
    EXPECT_TRUE(std::ranges::equal(
        all.rows, alone.rows, {}, [i](const Row& row) { return row[i]; }, [](const Row& row) { return row[0]; }))
        << all.headings[i].name;
  }
}

TEST_F(AnyKey, SharesOutTheSameHours) {
  const GroupColumns columns = FindGroupColumns("core_hours,reclaimable_core_hours,lost_core_hours,billing_hours,cost");
  const Row whole = Ranked("all", columns).rows.front();
  for (const std::string_view key : GroupKeyNames()) {
    if (key == "array") continue;  // It leaves the other jobs out.
    const Table table = Ranked(std::string(key), columns);
    for (std::size_t i = 0; i < columns.size(); ++i) {
      double sum = 0;
      for (const Row& row : table.rows) sum += AsReal(row[i]).value_or(0);
      EXPECT_NEAR(sum, AsReal(whole[i]).value(), 1e-4 * sum) << columns[i].heading.name << " by " << key;
    }
  }
}

TEST(Reports, TakeAColumnInAnySpellingAndFromAnyPreset) {
  const auto names_of = [](const ReportRequest& request) {
    TableCollector report;
    WriteReport(SampleSite(), Filter(), request, report);
    std::vector<std::string> names;
    for (const Heading& heading : report.table.headings) names.push_back(heading.name);
    return names;
  };
  const GroupKeys by_user = FindGroupKeys("user");
  EXPECT_EQ(names_of({.keys = by_user, .sort = "LostCoreHours"}), names_of({.keys = by_user, .is_fair = true}));
  EXPECT_EQ(names_of({.keys = by_user, .sort = "failed_tasks"}).back(), "failed_tasks");
  EXPECT_THROW(names_of({.keys = by_user, .columns = "core_hours_change"}), Error);
}

}  // namespace
}  // namespace effarchive
