// Sorts the selected jobs into groups, on all threads, for any kind of total.
#pragma once

#include <tbb/enumerable_thread_specific.h>

#include <map>
#include <mutex>

#include "base/error.h"
#include "base/parallel.h"
#include "query/group/group_finder.h"

namespace effarchive {

// An Accumulator has `Add(const Job&, const Share&)` and `+=`. Neither may depend on order.
template <class Accumulator>
class Grouping : public JobConsumer {
 public:
  Grouping(const JobSource& source, GroupingPlan plan, Accumulator empty = {})
      : plan_(std::move(plan)),
        empty_(std::move(empty)),
        parts_([this, &source] { return std::make_unique<Part>(plan_, source.cells()); }) {
    if (HasKey(plan_.keys, GroupKey::Kind::kNode) && !plan_.can_part_by_node) {
      throw Error("these figures are of whole jobs, and cannot be parted by node",
                  "`effarchive report --by node` ranks nodes");
    }
  }

  const Accumulator& empty() const { return empty_; }
  FieldSet fields() const override {
    FieldSet all = plan_.fields | kShareFields | (plan_.window.IsAllTime() ? FieldSet() : WindowFields());
    for (const GroupKey* key : plan_.keys) all |= key->column.needs;
    return all;
  }

  JobVisitor StartSegment() override {
    Part& part = *parts_.local();
    part.finder.StartSegment();
    return [&part, add = GroupFinder::Take(std::bind_front(&Grouping::Add, this, std::ref(part)))](
               std::span<const Job* const> jobs) { part.finder.Find(jobs, add); };
  }

  // After the scan, hands each group over once, in no order and on several threads.
  void ForEach(const std::function<void(GroupId&&, Accumulator&&)>& take) {
    if (parts_.empty()) return;
    Part& all = **parts_.begin();
    for (std::unique_ptr<Part>& part : parts_) {
      if (part.get() != &all) Absorb(*std::exchange(part, nullptr), all);
    }
    ForEachIndexInParallel(all.groups.size(),
                           [&](std::size_t i) { take(std::move(all.finder.ids[i]), std::move(all.groups[i])); });
    parts_.clear();
  }

  // The same, for groups that fit in memory.
  std::map<Row, Accumulator> TakeAll() {
    std::map<Row, Accumulator> groups;
    std::mutex mutex;
    ForEach([&](GroupId&& id, Accumulator&& group) {
      const std::lock_guard lock(mutex);
      groups.emplace(std::move(id.cells), std::move(group));
    });
    return groups;
  }

 private:
  // What one thread has met.
  struct Part {
    Part(const GroupingPlan& plan, CellReader cells) : finder(plan, std::move(cells)) {}
    GroupFinder finder;
    std::vector<Accumulator> groups;
  };

  void Add(Part& part, GroupMembers members) const {
    part.groups.resize(part.finder.ids.size(), empty_);
    for (std::size_t i = 0; i < members.jobs.size(); ++i) {
      const Job& job = *members.jobs[i];
      part.groups[members.groups[i]].Add(job, members.shares.empty() ? WholeOf(job) : members.shares[i]);
    }
  }

  static void Absorb(Part& part, Part& all) {
    for (const auto& [hash, number] : part.finder.numbers) {
      const auto [entry, is_new] = all.finder.numbers.try_emplace(hash, all.groups.size());
      if (!is_new) {
        all.groups[entry->second] += part.groups[number];
        continue;
      }
      all.finder.ids.push_back(std::move(part.finder.ids[number]));
      all.groups.push_back(std::move(part.groups[number]));
    }
  }

  GroupingPlan plan_;
  Accumulator empty_;
  tbb::enumerable_thread_specific<std::unique_ptr<Part>> parts_;
};

// One grouping, with a scan of its own. The groups read `fields`.
template <class Accumulator>
std::map<Row, Accumulator> GroupJobs(const JobSource& source, const Filter& filter, GroupKeys keys, FieldSet fields,
                                     Accumulator empty = {}) {
  Grouping grouping(source, {std::move(keys), filter.window, fields}, std::move(empty));
  source.Feed(filter, {&grouping});
  return grouping.TakeAll();
}

}  // namespace effarchive
