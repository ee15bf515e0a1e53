#include "analysis/review/tables.h"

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

Chart UseChart(Chart::Kind kind, std::string title, Heading label) {
  return {.kind = kind,
          .data = {std::move(title),
                   {std::move(label),
                    {"used", "Used", Unit::kHours},
                    {"idle", "Idle", Unit::kHours},
                    {"unmeasured", "Unmeasured", Unit::kHours}}},
          .value_title = "Core-hours",
          .hues = {Hue::kUsed, Hue::kWasted, Hue::kUnmeasured},
          .is_illustration = true};
}

void AddUse(Chart& chart, Cell label, const CoreUse& use) {
  const Real held = use.held_ms.Hours(), idle = use.idle_ms.Hours();
  const double measured = use.measured_ms.Hours().value_or(0);
  chart.data.rows.push_back({std::move(label), held && idle ? std::max(0.0, measured - *idle) : Cell(), ToCell(idle),
                             held ? std::max(0.0, *held - measured) : Cell()});
}

}  // namespace effarchive
