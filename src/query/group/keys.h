// What jobs can be grouped by.
#pragma once

#include <string_view>
#include <vector>

#include "model/columns.h"

namespace effarchive {

struct GroupKey {
  enum class Kind : std::uint8_t {
    kOfJob,
    kOfName,  // Its cell is made of `text`, and several texts may give the same.
    kArray,   // Leaves out the jobs of no array.
    kMonth,   // Parts a job among the months that it touches.
    kNode,    // Parts a job among its nodes.
  };
  JobColumn column;
  // What tells one group from another: a text, or else a number.
  Text Job::*text = nullptr;
  std::function<std::uint64_t(const Job&)> code;
  Kind kind = Kind::kOfJob;

  const Heading& heading() const { return column.heading; }
};
using GroupKeys = std::vector<const GroupKey*>;

std::vector<std::string_view> GroupKeyNames();
// `account` or `partition,month`. An unknown name is an Error that suggests the nearest.
GroupKeys FindGroupKeys(std::string_view comma_separated);

inline bool HasKey(const GroupKeys& keys, GroupKey::Kind kind) {
  return std::ranges::count(keys, kind, &GroupKey::kind) > 0;
}

}  // namespace effarchive
