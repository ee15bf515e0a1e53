#include "archive/series/series.h"

#include <gmock/gmock.h>
#include <gtest/gtest.h>
#include <rapidcheck/gtest.h>

#include <cmath>
#include <limits>
#include <random>

#include "query/nodes/catalogue.h"
#include "support/generators.h"
#include "support/scratch.h"

namespace effarchive {
void showValue(const Series& series, std::ostream& out) {  // RapidCheck looks for this name.
  out << "from " << series.start << ", every " << series.step_s << " s: " << rc::toString(series.samples);
}
}  // namespace effarchive

namespace effarchive::testing {
namespace {

constexpr std::int64_t kPeriodEdge = 600 * kSeriesPeriod;
constexpr Window kSampled{kPeriodEdge - 60, kPeriodEdge + 160};

// Short, at few steps and with few values, so that they overlap, agree and disagree, around the edge of a period.
std::vector<Series> SomeSeries() {
  return ListOf(8, [] {
    Series series{"n1", "load_one", kSampled.since + Below(20) * 5, 5 << Below(2)};
    series.samples = ListOf(11, [] {
      return Below(6) < 5 ? 1 : Below(2) ? 2 : std::numeric_limits<double>::quiet_NaN();
    });
    series.samples.push_back(Below(6) < 5 ? 1 : std::numeric_limits<double>::quiet_NaN());
    return series;
  });
}

// The rule itself, second by second.
std::vector<Real> FinestOf(std::span<const Series> all) {
  std::vector<Real> values;
  for (std::int64_t moment = kSampled.since; moment < kSampled.until; ++moment) {
    std::optional<std::pair<std::int64_t, double>> best;
    for (const Series& series : all) {
      const std::int64_t index = (moment - series.start) / series.step_s;
      if (moment < series.start || index >= std::ssize(series.samples) || std::isnan(series.samples[index])) continue;
      best = std::max(best, std::optional(std::pair(-series.step_s, series.samples[index])));
    }
    values.push_back(best ? Real(best->second) : std::nullopt);
  }
  return values;
}

struct SeriesArchive {
  // Each series is an input of its own, numbered from 0.
  void Add(std::span<const Series> all) {
    SeriesWriter writer(archive);
    for (std::size_t i = 0; i < all.size(); ++i) {
      writer.Add(all.subspan(i, 1), "", static_cast<InputId>(i));
      if (i % 3 == 0 || i + 1 == all.size()) writer.Flush();
    }
  }

  std::vector<Real> Values() const {
    const SeriesCatalogue catalogue(archive);
    const NodeMetrics metrics = catalogue.size() > 0 ? catalogue.Load(0, kSampled, IsActivityMetric) : NodeMetrics();
    std::vector<Real> values;
    for (std::int64_t moment = kSampled.since; moment < kSampled.until; ++moment) {
      values.push_back(metrics.Over("load_one", std::vector{Window{moment, moment + 1}}).Mean());
    }
    return values;
  }

  Scratch scratch;
  Archive archive{{.file = scratch / "series.db", .zone = "UTC"}, Access::kCreate};
};

RC_GTEST_PROP(StoredSeries, GiveTheFinestSampleWhateverTheOrderAndRepeats, ()) {
  std::vector<Series> all = SomeSeries();
  SeriesArchive stored;
  for (int round = 0; round < 2; ++round) {
    std::ranges::shuffle(all, std::mt19937(Below(1000)));
    stored.Add(all);
    RC_ASSERT(stored.Values() == FinestOf(all));
  }
}

RC_GTEST_PROP(StoredSeries, AfterAMergeAndForgettingAreWhatTheOtherInputsGave, ()) {
  const std::vector<Series> ours = SomeSeries(), theirs = SomeSeries();
  SeriesArchive target, source;
  target.Add(ours);
  source.Add(theirs);
  RC_PRE(!NodesWithSeries(source.archive).empty());
  CopySeries(source.archive, "n1", target.archive, [](InputId input) { return input + 100; });
  std::vector<Series> both = ours;
  both.insert(both.end(), theirs.begin(), theirs.end());
  RC_ASSERT(target.Values() == FinestOf(both));

  TrimSeries(target.archive, "n1", [](const Holding& holding) {
    return holding.input < 100 ? std::vector<Holding>() : std::vector{holding};
  });
  RC_ASSERT(target.Values() == FinestOf(theirs));
  TrimSeries(target.archive, "n1", [](const Holding&) { return std::vector<Holding>(); });
  RC_ASSERT(NodesWithSeries(target.archive).empty());
}

TEST(StoredSeries, KeepOnceWhatOverlappingExportsRepeat) {
  SeriesArchive stored;
  stored.Add(std::vector<Series>{{"n1", "load_one", kPeriodEdge, 10, {1, 2, 3}},
                                 {"N1.example.org", "load_one", kPeriodEdge + 10, 10, {2, 3, 4}}});
  const SeriesBlocks blocks = ListSeriesBlocks(stored.archive, "n1");
  ASSERT_EQ(blocks.size(), 1U);
  const std::vector<Stretch> stretches = ReadSeriesBlock(stored.archive, "n1", blocks.begin()->second);
  ASSERT_EQ(stretches.size(), 1U);
  EXPECT_THAT(stretches.front().samples, ::testing::ElementsAre(1, 2, 3, 4));
  EXPECT_THAT(InputsOfSeries(stored.archive, "n1"), ::testing::ElementsAre(0, 1));
}

}  // namespace
}  // namespace effarchive::testing
