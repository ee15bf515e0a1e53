#include "analysis/ranking/report_chart.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "analysis/ranking/tables.h"
#include "result/readable.h"

namespace effarchive {

Chart ChartOfReport(const Table& report, const GroupKeys& keys) {
  constexpr std::size_t kMostBars = 20, kMostColumns = 400;
  const auto place = [&](std::string_view name) -> std::size_t {
    return std::ranges::find(report.headings, name, &Heading::name) - report.headings.begin();
  };
  const auto has = [&](std::string_view name) { return place(name) < report.headings.size(); };
  const bool is_fair = has("held_hours") && has("wasted_hours"), is_plain = has("core_hours") && has("idle_core_hours");
  const auto first_figure = std::ranges::find_if(
      report.headings, [](const Heading& one) { return one.unit >= Unit::kNumber || one.unit == Unit::kCount; });
  if (first_figure == report.headings.end()) return {.is_illustration = true};
  const Heading& whole = is_fair    ? report.headings[place("held_hours")]
                         : is_plain ? report.headings[place("core_hours")]
                                    : *first_figure;
  if (keys == FindGroupKeys("weekday,hour") && place("weekday") == 0 && place("hour") == 1)
    return HeatMapOf(report, whole.name, whole.title);

  const bool is_along_time = keys.size() == 1 && keys.front()->period;
  const std::size_t count = std::min(report.rows.size(), is_along_time ? kMostColumns : kMostBars);
  const std::size_t part = is_fair    ? place("wasted_hours")
                           : is_plain ? place("idle_core_hours")
                                      : report.headings.size();
  Chart chart{
      .kind = is_along_time ? Chart::Kind::kColumns : Chart::Kind::kBars,
      .data = {count < report.rows.size() ? fmt::format("{}, of the first {} rows", whole.title, count) : whole.title,
               {{"group", "Group"}, whole}},
      .is_illustration = true};
  if (is_fair || is_plain) {
    chart.data.headings = {{"group", "Group"}, report.headings[part], {"rest", "The rest", whole.unit}};
    chart.hues = {Hue::kWasted, Hue::kUsed};
  }
  for (const Row& row : std::span(report.rows).first(count)) {
    std::vector<std::string> names;
    for (const GroupKey* key : keys) {
      if (has(key->heading().name)) names.push_back(NameOfKey(*key, row[place(key->heading().name)]));
    }
    const Real all = AsReal(row[place(whole.name)]);
    Row& drawn = chart.data.rows.emplace_back(Row{fmt::to_string(fmt::join(names, ", ")), ToCell(all)});
    if (is_fair || is_plain)
      drawn = {drawn[0], row[part], all ? std::max(0.0, *all - AsReal(row[part]).value_or(0)) : Cell()};
  }
  return chart;
}

}  // namespace effarchive
