#include <gmock/gmock.h>
#include <rapidcheck/gtest.h>

#include "base/statistics.h"
#include "query/group/weighted_values.h"
#include "query/scan/sorted_rows.h"

namespace effarchive {
namespace {

using Entry = std::pair<rc::Maybe<std::int64_t>, std::string>;

Row RowOf(const Entry& entry) { return {entry.first ? Cell(*entry.first) : Cell(), entry.second, 0.5}; }

RC_GTEST_PROP(SortedRows, GiveTheFirstInOrderInAnyMemory, (std::vector<Entry> entries, bool descends)) {
  const auto top = *rc::gen::element<std::size_t>(0, 1, 7, SIZE_MAX);
  SortedRows rows(top, *rc::gen::element<std::size_t>(1, 1000, SIZE_MAX));
  for (const Entry& entry : entries) {
    Row row = RowOf(entry);
    rows.Add(SortKey().Add(row[0], descends).Add(row[1], !descends), [&] { return row; });
  }
  std::vector<Row> sorted, expected;
  rows.Drain([&](const Row& row) { sorted.push_back(row); });

  std::ranges::sort(entries, [&](const Entry& a, const Entry& b) {
    if (a.first == b.first) return descends ? a.second < b.second : a.second > b.second;
    return a.first && b.first ? (*a.first > *b.first) == descends : bool{a.first};
  });
  entries.resize(std::min(entries.size(), top));
  std::ranges::transform(entries, std::back_inserter(expected), RowOf);
  RC_ASSERT(sorted == expected);
}

TEST(SortKeys, OrderWholeNumbersAndFractionsTogether) {
  const Row ascending{-1e30,           std::int64_t{-3}, -0.5,      std::int64_t{0}, 1e-9,
                      std::int64_t{2}, INT64_MAX - 1,    INT64_MAX, Cell()};
  EXPECT_TRUE(std::ranges::adjacent_find(ascending, std::greater_equal(),
                                         [](const Cell& cell) { return SortKey().Add(cell); }) == ascending.end());
  EXPECT_TRUE(SortKey().Add(-0.0) == SortKey().Add(std::int64_t{0}));
}

RC_GTEST_PROP(WeightedValues, HaveTheQuantilesOfASortedList, ()) {
  using Weighted = std::pair<std::int64_t, std::int64_t>;
  auto all = *rc::gen::nonEmpty(rc::gen::container<std::vector<Weighted>>(
      rc::gen::pair(rc::gen::inRange<std::int64_t>(0, 50), rc::gen::inRange<std::int64_t>(0, 9))));
  const auto percent = *rc::gen::element<std::int64_t>(50, 95);
  WeightedValues values, others;
  std::int64_t whole = 0;
  for (const auto& [value, weight] : all) {
    ((whole += weight) % 2 == 0 ? values : others).Add(value / 10, static_cast<double>(value), weight);
  }
  values.Take(std::move(others));

  std::ranges::sort(all);
  std::vector<std::int64_t> ascending;
  Real reached;
  for (std::int64_t so_far = 0; const auto& [value, weight] : all) {
    ascending.push_back(value);
    if (100 * (so_far += weight) >= percent * whole && whole > 0 && !reached) reached = value;
  }
  const double fraction = static_cast<double>(percent) / 100;
  RC_ASSERT(values.QuantileOfJobs(fraction) == Quantile(ascending, fraction));
  RC_ASSERT(values.FirstValueAt(fraction, /*is_weighted=*/true) == reached);
}

}  // namespace
}  // namespace effarchive
