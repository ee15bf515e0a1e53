// The last step of a section: its typed rows become tables and charts.
#pragma once

#include <string>
#include <string_view>

#include "analysis/ranking/group.h"
#include "result/document.h"

namespace effarchive {

struct RankedGroups {
  GroupKeys keys;
  std::vector<Group> groups;  // In order of rank.
  std::shared_ptr<const Group> total;
};

// The columns named in a list such as "user,cpu_eff,cost?". One with a question mark is left out if it is blank.
Table Columns(Table table, std::string_view names);
Table TableOf(const RankedGroups& ranked, std::string_view names);
Heading& HeadingIn(Table& table, std::string_view column);

// The largest first. Ties keep their order.
RankedGroups SortedBy(Real (Group::*figure)() const, RankedGroups ranked);

// Its title, with the currency if it is one of money.
std::string WithCurrency(const Heading& heading, std::string_view currency);

// As a table would show it, for a sentence.
std::string Quoted(Unit unit, Real value);

// One of its columns, with a row for each weekday and a column for each hour, which are its first two.
Chart HeatMapOf(const Table& table, std::string_view column, std::string title);

}  // namespace effarchive
