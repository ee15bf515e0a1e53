#include "analysis/review/tables.h"

#include <algorithm>

#include "base/strings.h"
#include "query/scan/sorting.h"
#include "result/readable.h"

namespace effarchive {
namespace {

std::size_t PositionIn(const Table& table, std::string_view column) {
  const auto found = std::ranges::find(table.headings, column, &Heading::name);
  return found != table.headings.end() ? found - table.headings.begin() : FindHeading(table.headings, column);
}

}  // namespace

const Cell& CellIn(const Table& table, const Row& row, std::string_view column) {
  return row[PositionIn(table, column)];
}

Heading& HeadingIn(Table& table, std::string_view column) { return table.headings[PositionIn(table, column)]; }

Table Columns(const Table& table, std::string_view names) {
  std::vector<std::string_view> shown;
  for (std::string_view name : SplitList(names)) {
    const bool is_optional = name.ends_with('?');
    if (is_optional) name.remove_suffix(1);
    const std::size_t column = PositionIn(table, name);
    const bool is_zero_news = table.headings[column].unit == Unit::kPercent || table.headings[column].is_change;
    const auto is_blank = [&](const Row& row) {
      return !IsKnown(row[column]) || row[column] == Cell("") || (AsReal(row[column]) == 0 && !is_zero_news);
    };
    if (!is_optional || !std::ranges::all_of(table.rows, is_blank)) shown.push_back(name);
  }
  Table chosen = table;
  SelectColumns(chosen, shown);
  if (!chosen.total.empty()) chosen.total.front() = "Total";
  return chosen;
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

void AddUse(Chart& chart, Cell label, Real core_hours, Real coverage, Real idle_core_hours) {
  Row& row = chart.data.rows.emplace_back(Row{std::move(label), {}, ToCell(idle_core_hours), {}});
  if (!core_hours) return;
  const double measured = *core_hours * coverage.value_or(0) / 100;
  if (idle_core_hours) row[1] = std::max(0.0, measured - *idle_core_hours);
  row[3] = std::max(0.0, *core_hours - measured);
}

void AddUse(Chart& chart, Cell label, const Table& report, const Row& row) {
  AddUse(chart, std::move(label), FigureIn(report, row, "core_hours"), FigureIn(report, row, "coverage"),
         FigureIn(report, row, "idle_core_hours"));
}

}  // namespace effarchive
