// Sorts the selected jobs into groups, on all threads and in bounded memory, for any kind of total.
//
// Each thread adds jobs to groups of its own. Once all those take the source's work memory, the jobs that would need
// more wait in a file. After the scan, the threads' groups and the waiting jobs are united one bucket at a time.
#pragma once

#include <tbb/enumerable_thread_specific.h>
#include <tsl/robin_map.h>

#include <map>

#include "base/parallel.h"
#include "query/group/member_spill.h"
#include "query/group/tally.h"

namespace effarchive {

// An Accumulator has `+=`, and either `Add(const Job&, const Share&)` or an Add for a span of GroupMembers. None may
// depend on order.
template <class Accumulator>
class Grouping : public JobConsumer {
 public:
  // Is given each group once, in no order and on several threads.
  using Take = std::function<void(GroupId&&, Accumulator&&)>;

  Grouping(const JobSource& source, GroupingPlan plan, Accumulator empty = {})
      : source_(source), plan_(std::move(plan)), empty_(std::move(empty)), spill_(plan_.AllFields()), parts_([this] {
          auto part = std::make_unique<Part>(plan_, source_.cells());
          part->groups.reserve(1000);  // In a table that is nearly empty, the first place tried is the right one.
          return part;
        }) {}

  const Accumulator& empty() const { return empty_; }
  FieldSet fields() const override { return plan_.AllFields(); }

  // Before the scan. An array is complete once the scan has passed it, so those need not be held to the end.
  void HandOverEarly(Take take) {
    if (HasKey(plan_.keys, GroupKey::Kind::kArray)) take_early_ = std::move(take);
  }

  JobVisitor StartSegment() override {
    Part& part = *parts_.local();
    part.finder.StartSegment();
    part.arrays_in_segment = 0;
    part.open_array.clear();
    return [&part, add = GroupFinder::Take(std::bind_front(&Grouping::Add, this, std::ref(part)))](
               std::span<const Job* const> jobs) { part.finder.Find(jobs, add); };
  }

  // After the scan: the groups that were not handed over early.
  void ForEach(const Take& take) {
    std::vector<std::vector<std::pair<std::uint64_t, std::unique_ptr<Entry>>>> held(MemberSpill::kBuckets);
    for (const std::unique_ptr<Part>& part : parts_) {
      spill_.Flush(part->waiting);
      for (auto entry = part->groups.begin(); entry != part->groups.end(); ++entry)
        held[MemberSpill::BucketOf(entry.key())].emplace_back(entry.key(), std::move(entry.value()));
    }
    parts_.clear();
    ForEachIndexInParallel(held.size(), [&](std::size_t bucket) {
      Part all(plan_, source_.cells());
      for (auto& [group, entry] : std::exchange(held[bucket], {})) {
        std::unique_ptr<Entry>& united = all.groups[group];
        if (united) {
          united->sums += std::move(entry->sums);
        } else {
          united = std::move(entry);
        }
      }
      spill_.Read(bucket, [&](const GroupMember& member) { AddTo(EntryOf(member, all), {&member, 1}); });
      for (const auto& [group, entry] : all.groups) take(std::move(entry->id), std::move(entry->sums));
    });
  }

  // The same, for groups that are known to be few.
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
  struct Entry {
    GroupId id;
    Accumulator sums;
  };

  // What one thread has met.
  struct Part {
    Part(const GroupingPlan& plan, CellReader cells) : finder(plan, std::move(cells)) {}
    GroupFinder finder;
    tsl::robin_map<std::uint64_t, std::unique_ptr<Entry>> groups;
    std::vector<Entry*> found;  // For each member of the batch in hand.
    MemberSpill::Buffer waiting;
    // The array that the scan is in: its number and its groups.
    Number array;
    std::vector<std::uint64_t> open_array;
    std::size_t arrays_in_segment = 0;
  };

  Entry& EntryOf(const GroupMember& member, Part& part) const {
    std::unique_ptr<Entry>& entry = part.groups[member.group];
    if (!entry) entry = std::make_unique<Entry>(Entry{part.finder.IdOf(member), empty_});
    return *entry;
  }

  [[gnu::always_inline]] static void AddTo(Entry& entry, std::span<const GroupMember> members) {
    if constexpr (requires { entry.sums.Add(members); }) {
      entry.sums.Add(members);
    } else {
      for (const GroupMember& member : members) entry.sums.Add(*member.job, member.share);
    }
  }

  static Entry* Find(const GroupMember& member, const Part& part) {
    const auto found = part.groups.find(member.group);
    return found == part.groups.end() ? nullptr : found->second.get();
  }

  // All are looked up first, so that the waits for their memory overlap.
  static void LookUp(Part& part, std::span<const GroupMember> members, std::size_t at_once) {
    constexpr std::size_t kCacheLine = 64, kBytesFetchedAhead = 5 * kCacheLine, kGroupsInCache = 1000;
    part.found.resize(members.size());
    for (std::size_t i = 0; i < members.size(); i += at_once) {
      const Entry* entry = part.found[i] = Find(members[i], part);
      for (std::size_t byte = 0; entry && byte < std::min(sizeof(Accumulator), kBytesFetchedAhead); byte += kCacheLine)
        __builtin_prefetch(reinterpret_cast<const char*>(&entry->sums) + byte);
    }
    if constexpr (std::is_base_of_v<Tally, Accumulator>) {
      for (std::size_t i = 0; part.groups.size() > kGroupsInCache && i < members.size(); ++i) {
        if (part.found[i]) part.found[i]->sums.users.Prefetch(members[i].job->user);
      }
    }
  }

  void Add(Part& part, std::span<const GroupMember> members) {
    if (take_early_) {
      for (const GroupMember& member : members) AddToArray(part, member);
      return;
    }
    constexpr std::size_t kBytesOfKeys = 200, kFewGroups = 8;
    const bool is_full = bytes_ >= source_.work_memory();
    // A group is whole in memory in the end, so where there are few, their jobs would wait in vain.
    const bool sheds_growth = plan_.bytes_per_job > 0 && part.groups.size() >= kFewGroups;
    const std::size_t at_once = plan_.keys.empty() ? members.size() : 1;

    LookUp(part, members, at_once);
    std::size_t bytes = 0;
    for (std::size_t i = 0; i < members.size(); i += at_once) {
      Entry* entry = part.found[i] ? part.found[i] : Find(members[i], part);
      if (is_full && (!entry || sheds_growth)) {
        for (const GroupMember& waiting : members.subspan(i, at_once)) spill_.Add(waiting, part.waiting);
        continue;
      }
      bytes += at_once * plan_.bytes_per_job + (entry ? 0 : sizeof(Entry) + kBytesOfKeys + plan_.bytes_per_group);
      AddTo(entry ? *entry : EntryOf(members[i], part), members.subspan(i, at_once));
    }
    if (bytes > 0) bytes_ += bytes;
  }

  // A segment's first and last array may go on in its neighbours, so only those between them are complete.
  void AddToArray(Part& part, const GroupMember& member) {
    if (part.arrays_in_segment == 0 || member.job->id.number != part.array) {
      for (const std::uint64_t group : part.arrays_in_segment > 1 ? part.open_array : std::vector<std::uint64_t>()) {
        Entry& entry = *part.groups.at(group);
        take_early_(std::move(entry.id), std::move(entry.sums));
        part.groups.erase(group);
      }
      part.open_array.clear();
      part.array = member.job->id.number;
      ++part.arrays_in_segment;
    }
    const std::size_t groups_before = part.groups.size();
    AddTo(EntryOf(member, part), {&member, 1});
    if (part.groups.size() > groups_before) part.open_array.push_back(member.group);
  }

  const JobSource& source_;
  GroupingPlan plan_;
  Accumulator empty_;
  Take take_early_;
  std::atomic<std::size_t> bytes_ = 0;
  MemberSpill spill_;
  tbb::enumerable_thread_specific<std::unique_ptr<Part>> parts_;
};

// A grouping of few groups, with a scan of its own. The groups read `fields`.
template <class Accumulator>
std::map<Row, Accumulator> GroupJobs(const JobSource& source, const Filter& filter, GroupKeys keys, FieldSet fields,
                                     Accumulator empty = {}) {
  Grouping grouping(source, {std::move(keys), filter.window, fields}, std::move(empty));
  source.Feed(filter, {&grouping});
  return grouping.TakeAll();
}

}  // namespace effarchive
