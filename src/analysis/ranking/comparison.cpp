#include "analysis/ranking/comparison.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <map>

#include "base/calendar.h"
#include "base/error.h"
#include "query/scan/sorting.h"

namespace effarchive {
namespace {

struct ComparedColumn {
  std::string_view name;
  std::string_view short_title;
  int drop_order;
  std::string_view measured_share;  // The column that says how much of the use these hours were summed over.
};
constexpr auto kComparedColumns = std::to_array<ComparedColumn>({
    {"core_hours", "Core-h", 0},
    {"gpu_hours", "GPU-h", 8},
    {"cpu_eff", "CPU eff", 0},
    {"mem_eff", "Mem eff", 3},
    {"idle_core_hours", "Idle", 4, "coverage"},
    {"reclaimable_core_hours", "Reclaimable", 2, "judged"},
});

std::map<Row, const Row*> RowsByKey(const Table& table, std::size_t key_count) {
  std::map<Row, const Row*> rows;
  for (const Row& row : table.rows) rows[Row(row.begin(), row.begin() + key_count)] = &row;
  return rows;
}

// A site that has begun to measure its GPUs has not begun to waste them.
bool AreMeasuredAlike(const Cell& share, const Cell& earlier_share) {
  constexpr double kMostPointsApart = 10;
  const Real now = AsReal(share);
  const Real before = AsReal(earlier_share);
  return !now || !before || std::abs(*now - *before) <= kMostPointsApart;
}

Cell ChangeOf(Unit unit, Real now, Real before) {
  if (!now || !before) return {};
  if (unit == Unit::kPercent) return *now - *before;
  return *before > 0 ? Cell(100 * (*now - *before) / *before) : Cell();
}

}  // namespace

Window PreviousWindow(Window window, Zone& zone) {
  if (window.since == -Window::kOpen || window.until == Window::kOpen) {
    throw Error("there is no previous period to one without both ends",
                "give --month, --quarter, or --since and --until");
  }
  const std::int64_t since = zone.ToWall(window.since);
  const std::int64_t until = zone.ToWall(window.until);
  if (since != StartOfMonth(since) || until != StartOfMonth(until))
    return {zone.ToEpoch(2 * since - until), window.since};
  int months = 1;
  while (StartOfMonth(since, months) < until) ++months;
  return {zone.ToEpoch(StartOfMonth(since, -months)), window.since};
}

void AddVanishedGroups(Table& table, const Table& previous, std::size_t key_count) {
  if (table.rows.empty()) return;
  const auto present = RowsByKey(table, key_count);
  if (table.total.empty()) {
    table.total = table.rows.front();
    std::fill_n(table.total.begin(), key_count, Cell());
    table.total.front() = "Total";
  }
  for (const auto& [key, before] : RowsByKey(previous, key_count)) {
    if (present.contains(key)) continue;
    Row& row = table.rows.emplace_back(key);
    for (std::size_t column = key_count; column < table.headings.size(); ++column) {
      const Heading& heading = table.headings[column];
      const bool is_a_sum =
          heading.unit == Unit::kCount || (heading.unit == Unit::kHours && heading.name != "capacity_core_hours");
      row.push_back(is_a_sum && IsKnown((*before)[column]) ? Cell(0) : Cell());
    }
  }
  if (table.rows.size() < 2) table.total.clear();
}

void AddChanges(Table& table, const Table& previous, std::size_t key_count) {
  const auto earlier = RowsByKey(previous, key_count);
  const Row* earlier_total = previous.rows.size() == 1 ? &previous.rows.front() : &previous.total;
  if (previous.rows.empty()) earlier_total = nullptr;
  for (const auto& [name, short_title, drop_order, measured_share] : kComparedColumns) {
    const std::size_t column = std::ranges::find(table.headings, name, &Heading::name) - table.headings.begin();
    if (column == table.headings.size()) continue;
    const Unit unit = table.headings[column].unit;
    const bool is_in_points = unit == Unit::kPercent;
    const std::string title(short_title);
    table.headings.push_back({"previous_" + std::string(name), title + " before", unit, Ideal::kNone, 9});
    table.headings.push_back({.name = std::string(name) + "_change",
                              .title = title + (is_in_points ? " ± points" : " change"),
                              .unit = is_in_points ? Unit::kNumber : Unit::kPercent,
                              .drop_order = drop_order,
                              .is_change = true});

    const std::size_t measured = measured_share.empty() ? column : FindHeading(table.headings, measured_share);
    const bool was_known = !is_in_points && earlier_total && IsKnown((*earlier_total)[column]);
    const Cell of_newcomer = was_known ? Cell(0) : Cell();
    const auto append = [&](Row& row, const Row* before) {
      row.push_back(before ? (*before)[column] : of_newcomer);
      const bool is_comparable = before && (measured == column || AreMeasuredAlike(row[measured], (*before)[measured]));
      row.push_back(is_comparable ? ChangeOf(unit, AsReal(row[column]), AsReal((*before)[column])) : Cell());
    };
    for (Row& row : table.rows) {
      const auto found = earlier.find(Row(row.begin(), row.begin() + key_count));
      append(row, found == earlier.end() ? nullptr : found->second);
    }
    if (!table.total.empty()) append(table.total, earlier_total);
  }
}

}  // namespace effarchive
