#include "query/scan/sorting.h"

#include <algorithm>
#include <array>

#include "base/error.h"
#include "base/strings.h"
#include "model/columns.h"
#include "query/scan/sorted_rows.h"

namespace effarchive {

SortOrder::SortOrder(std::string_view text) {
  if (Consume(text, "+")) descends = false;
  if (Consume(text, "-")) descends = true;
  column = TakeUntil(text, ':');
  if (text.empty()) return;
  constexpr std::array<std::string_view, 2> kDirections{"asc", "desc"};
  if (std::ranges::count(kDirections, text) == 0) throw UnknownName("direction", text, kDirections);
  descends = text == "desc";
}

bool SortOrder::Descends(Unit unit) const {
  constexpr std::array kAscending{Unit::kText, Unit::kState, Unit::kCode, Unit::kStamp, Unit::kDate, Unit::kMonth};
  return descends.value_or(std::ranges::count(kAscending, unit) == 0);
}

std::size_t FindHeading(std::span<const Heading> headings, std::string_view name) {
  std::vector<std::string_view> names;
  for (const Heading& heading : headings) {
    if (IsSameColumnName(heading.name, name)) return names.size();
    names.emplace_back(heading.name);
  }
  throw UnknownName("column", name, names);
}

void SortTable(Table& table, const SortOrder& order) {
  const std::size_t column = FindHeading(table.headings, order.column);
  const bool descends = order.Descends(table.headings[column].unit);
  std::ranges::stable_sort(table.rows, {}, [&](const Row& row) { return SortKey().Add(row[column], descends); });
}

void SelectColumns(Table& table, std::span<const std::string_view> names) {
  std::vector<std::size_t> positions;
  for (const std::string_view name : names) positions.push_back(FindHeading(table.headings, name));
  const auto select = [&]<class Item>(std::vector<Item>& items) {
    std::vector<Item> selected;
    selected.reserve(positions.size());
    for (const std::size_t position : positions) selected.push_back(items[position]);
    items = std::move(selected);
  };
  select(table.headings);
  for (Row& row : table.rows) select(row);
  if (!table.total.empty()) select(table.total);
}

}  // namespace effarchive
