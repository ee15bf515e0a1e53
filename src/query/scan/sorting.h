#pragma once

#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "result/table.h"

namespace effarchive {

// `cpu_eff`, `cpu_eff:asc` or `cpu_eff:desc`; `+cpu_eff` and `-cpu_eff` say the same.
struct SortOrder {
  explicit SortOrder(std::string_view text);

  // Without a direction, quantities descend, and names, ids and times ascend.
  bool Descends(Unit unit) const;

  std::string column;
  std::optional<bool> descends;
};

// The position of a column. An unknown name is an Error that suggests the nearest.
std::size_t FindHeading(std::span<const Heading> headings, std::string_view name);

// Ties keep their order.
void SortTable(Table& table, const SortOrder& order);
// Keeps the named columns, in that order.
void SelectColumns(Table& table, std::span<const std::string_view> names);

}  // namespace effarchive
