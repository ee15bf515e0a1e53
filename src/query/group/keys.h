// What jobs can be grouped by.
#pragma once

#include <string_view>
#include <vector>

#include "model/columns.h"
#include "query/group/periods.h"

namespace effarchive {

struct GroupKey {
  enum class Kind : std::uint8_t {
    kOfJob,
    kOfName,  // Its cell is made of `text`, and several texts may give the same.
    kArray,   // Leaves out the jobs of no array.
    kTime,    // Parts a job among the periods that it touches.
    kNode,    // Parts a job among its nodes.
  };
  JobColumn column;
  // What tells one group from another: a text, or else a number.
  Text Job::*text = nullptr;
  std::function<std::uint64_t(const Job&)> code;
  Kind kind = Kind::kOfJob;
  const PeriodKind* period = nullptr;
  std::vector<std::string_view> labels;  // Where its cells have an order that is not the alphabet's.

  const Heading& heading() const { return column.heading; }
};
using GroupKeys = std::vector<const GroupKey*>;

std::vector<std::string_view> GroupKeyNames();
// `account` or `partition,month`. An unknown name is an Error that suggests the nearest.
// `more` is asked for a site's own keys only if a name is not one of those.
GroupKeys FindGroupKeys(std::string_view comma_separated,
                        const std::function<std::span<const GroupKey>()>& more = nullptr);

// The time around a moment that lies in one period of each key of time; all time if there is none.
Window PeriodAround(std::int64_t moment, const GroupKeys& keys, Zone& zone);

// Whether rows are best read in the order of these keys, as those of time and size are.
bool HasOwnOrder(const GroupKeys& keys);
// A text that sorts as the first cells should.
std::string OrderByKeys(const GroupKeys& keys, std::span<const Cell> cells);
// For people: "astro", or "no account".
std::string NameOfKey(const GroupKey& key, const Cell& cell);

inline bool HasKey(const GroupKeys& keys, GroupKey::Kind kind) {
  return std::ranges::count(keys, kind, &GroupKey::kind) > 0;
}

}  // namespace effarchive
