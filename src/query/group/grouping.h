// Sorts the selected jobs into groups, on all threads, for any kind of total.
#pragma once

#include <functional>
#include <list>
#include <map>
#include <span>
#include <string_view>
#include <vector>

#include "model/columns.h"
#include "query/scan/scan.h"

namespace effarchive {

struct GroupKey {
  enum class Kind {
    kOfJob,
    kArray,  // Leaves out the jobs of no array.
    kMonth,  // Parts a job among the months that it touches.
    kNode,   // Parts a job among its nodes, which only Report can do.
  };
  Heading heading;
  FieldSet needs;
  std::function<Cell(const Job&)> read;
  // A small number that, within one segment, is the same only for jobs whose cells are. It spares most reads.
  std::size_t (*slot)(const Job& job);
  Kind kind = Kind::kOfJob;
  Text Job::*text = nullptr;  // In place of `slot`, where that would be this text's ordinal.
};

std::span<const GroupKey> GroupKeys();
std::vector<std::string_view> GroupKeyNames();
// `account` or `partition,month`. An unknown name is an Error that suggests the nearest.
std::vector<const GroupKey*> FindGroupKeys(std::string_view comma_separated);

// Some jobs, with the group of each.
struct GroupMembers {
  std::span<const Job* const> jobs;
  std::span<const Share> shares;  // Empty where every job counts whole.
  std::span<const std::uint32_t> groups;
};

// What one thread of a scan adds its jobs to. Groups are numbered from 0 as that thread meets them.
struct GroupWorker {
  std::function<void(GroupMembers)> add;
  std::vector<Row>* keys;  // Receives each group's key cells.
};
// `new_worker` is called by one thread at a time.
void ScanGroups(const JobSource& source, const Filter& filter, std::span<const GroupKey* const> keys, FieldSet fields,
                const std::function<GroupWorker()>& new_worker);

template <class Accumulator>
void AddMembers(GroupMembers members, Accumulator* groups) {
  for (std::size_t i = 0; i < members.jobs.size(); ++i) {
    const Job& job = *members.jobs[i];
    Accumulator& group = groups[members.groups[i]];
    if (!members.shares.empty()) {
      group.Add(job, members.shares[i]);
    } else if constexpr (requires { group.Add(job); }) {
      group.Add(job);
    } else {
      group.Add(job, WholeOf(job));
    }
  }
}

// An Accumulator has `Add(const Job&, const Share&)`, which reads `fields`, and `+=`. Neither may depend on order.
// It may have a quicker `Add(const Job&)` for the whole of a job.
template <class Accumulator>
std::map<Row, Accumulator> GroupJobs(const JobSource& source, const Filter& filter,
                                     std::span<const GroupKey* const> keys, FieldSet fields,
                                     const Accumulator& empty = {}) {
  struct Part {
    std::vector<Row> keys;
    std::vector<Accumulator> groups;
  };
  std::list<Part> parts;
  ScanGroups(source, filter, keys, fields, [&] {
    Part& part = parts.emplace_back();
    const auto add = [&part, &empty](GroupMembers members) {
      part.groups.resize(part.keys.size(), empty);
      AddMembers(members, part.groups.data());
    };
    return GroupWorker{add, &part.keys};
  });
  std::map<Row, Accumulator> groups;
  for (; !parts.empty(); parts.pop_front()) {
    Part& part = parts.front();
    for (std::size_t i = 0; i < part.groups.size(); ++i) {
      groups.try_emplace(std::move(part.keys[i]), empty).first->second += part.groups[i];
    }
  }
  return groups;
}

}  // namespace effarchive
