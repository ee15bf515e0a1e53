// The one table of a ranking's columns. Any of them goes with any keys.
#pragma once

#include "analysis/ranking/group.h"

namespace effarchive {

struct GroupColumn {
  enum class Kind : std::uint8_t {
    kFigure,
    kOfWholeJobs,  // A job counts in each month that it touches, so months have no total of it.
    kNoTotal,
    kRank,
    kCapacity,
    kKey,
    kChange,  // Against the period before.
  };

  Heading heading;
  std::string_view help;
  Needs needs;
  std::function<Cell(const Group&)> read;
  Kind kind = Kind::kFigure;

  // As `read`, but a group that has vanished since the period before has zero of what it had then.
  Cell Read(const Group& group) const;
};
using GroupColumns = std::vector<GroupColumn>;

std::span<const GroupColumn> AllGroupColumns();
// One of those, or one of the keys. It is spelt as FindJobColumn allows, and an unknown name is an Error.
GroupColumn FindGroupColumn(std::string_view name, const GroupKeys& keys = {});
GroupColumns FindGroupColumns(std::string_view comma_separated, const GroupKeys& keys = {});

// To sort by some of the keys.
GroupColumn ColumnOfKeyOrder(const GroupKeys& keys, const GroupKeys& chosen);

Needs NeedsOf(const GroupColumns& columns);
Row RowOf(const GroupColumns& columns, const Group& group);
Row TotalRowOf(const GroupColumns& columns, const Group& total, const GroupKeys& keys);

}  // namespace effarchive
