#include "analysis/ranking/tables.h"

#include <algorithm>

#include "analysis/ranking/group_columns.h"
#include "base/strings.h"
#include "query/scan/sorting.h"
#include "result/readable.h"

namespace effarchive {
Heading& HeadingIn(Table& table, std::string_view column) {
  return table.headings[FindHeading(table.headings, column)];
}

Table Columns(Table table, std::string_view names) {
  std::vector<std::string_view> shown;
  for (std::string_view name : SplitList(names)) {
    const bool is_optional = name.ends_with('?');
    if (is_optional) name.remove_suffix(1);
    const std::size_t column = FindHeading(table.headings, name);
    const bool is_zero_news = table.headings[column].unit == Unit::kPercent || table.headings[column].is_change;
    const auto is_blank = [&](const Row& row) {
      return !IsKnown(row[column]) || row[column] == Cell("") || (AsReal(row[column]) == 0 && !is_zero_news);
    };
    if (!is_optional || !std::ranges::all_of(table.rows, is_blank)) shown.push_back(name);
  }
  SelectColumns(table, shown);
  return table;
}

Table TableOf(const RankedGroups& ranked, std::string_view names) {
  std::string all(names);
  std::erase(all, '?');
  const GroupColumns columns = FindGroupColumns(all, ranked.keys);
  Table table;
  for (const GroupColumn& column : columns) table.headings.push_back(column.heading);
  for (const Group& group : ranked.groups) table.rows.push_back(RowOf(columns, group));
  if (ranked.total && table.rows.size() > 1) table.total = TotalRowOf(columns, *ranked.total, ranked.keys);
  return Columns(std::move(table), names);
}

RankedGroups SortedBy(Real (Group::*figure)() const, RankedGroups ranked) {
  std::ranges::stable_sort(ranked.groups, std::greater(), figure);
  return ranked;
}

std::string WithCurrency(const Heading& heading, std::string_view currency) {
  const bool is_money = heading.name == "cost" || heading.name == "wasted_cost";
  return is_money && !currency.empty() ? heading.title + " (" + std::string(currency) + ")" : heading.title;
}

std::string Quoted(Unit unit, Real value) { return value ? ReadableNumber(unit, *value) : "unknown"; }

Chart HeatMapOf(const Table& table, std::string_view column, std::string title) {
  constexpr int kHoursInDay = 24;
  const std::size_t place = FindHeading(table.headings, column);
  Chart chart{.kind = Chart::Kind::kHeatMap,
              .data = {std::move(title), {{"weekday", "Weekday"}}},
              .across_title = "Hour",
              .is_illustration = true};
  for (int hour = 0; hour < kHoursInDay; ++hour)
    chart.data.headings.push_back({std::to_string(hour), "", table.headings[place].unit});
  for (const std::string_view day : kWeekdays)
    chart.data.rows.emplace_back(1 + kHoursInDay).front() = ToCell(day.substr(0, 3));
  for (const Row& row : table.rows)
    chart.data.rows.at(std::ranges::find(kWeekdays, TextOf(row[0])) - kWeekdays.begin())
        .at(1 + std::get<std::int64_t>(row[1])) = row[place];
  return chart;
}

}  // namespace effarchive
