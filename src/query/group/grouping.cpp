#include "query/group/grouping.h"

#include <tbb/enumerable_thread_specific.h>

#include <mutex>
#include <unordered_map>

#include "base/calendar.h"
#include "base/error.h"
#include "base/strings.h"

namespace effarchive {
namespace {

GroupKey TextKey(std::string_view column_name, Text Job::*text) {
  const JobColumn& column = FindJobColumn(column_name);
  return {.heading = column.heading, .needs = column.needs, .read = column.read, .text = text};
}

std::vector<GroupKey> DeclareGroupKeys() {
  const JobColumn& state = FindJobColumn("state");
  return {
      TextKey("account", &Job::account),
      TextKey("department", &Job::department),
      TextKey("user", &Job::user),
      TextKey("partition", &Job::partition),
      {{"array", "Array", Unit::kCode},
       &Job::id,
       [](const Job& job) { return ToCell(job.id.number); },
       [](const Job& job) -> std::size_t { return *job.id.number % kNumbersPerSegment; },
       GroupKey::Kind::kArray},
      TextKey("qos", &Job::qos),
      TextKey("name", &Job::name),
      TextKey("workload", &Job::name),
      TextKey("group", &Job::group),
      {state.heading, state.needs, state.read, [](const Job& job) { return static_cast<std::size_t>(job.state); }},
      TextKey("cluster", &Job::cluster),
      TextKey("gpu_type", &Job::gpu_type),
      {{"month", "Month"}, WindowFields(), nullptr, nullptr, GroupKey::Kind::kMonth},
      {{"node", "Node"}, {}, nullptr, nullptr, GroupKey::Kind::kNode},
      {{"all", "Jobs of"}, {}, [](const Job&) { return Cell("all"); }, [](const Job&) { return std::size_t{0}; }},
  };
}

// Numbers the groups that one thread meets. Each key's cells are numbered, and a group is a path through those numbers.
class GroupNumbering {
 public:
  GroupNumbering(std::span<const GroupKey* const> keys, Window window, Zone zone, GroupWorker worker)
      : window_(window), zone_(std::move(zone)), worker_(std::move(worker)) {
    for (const GroupKey* key : keys) {
      levels_.push_back({key});
      has_months_ |= key->kind == GroupKey::Kind::kMonth;
      has_arrays_ |= key->kind == GroupKey::Kind::kArray;
    }
  }

  void StartSegment() {
    for (Level& level : levels_) level.by_slot.clear();
  }

  void Add(std::span<const Job* const> jobs) {
    if (window_.IsAllTime() && !has_months_ && !has_arrays_) return AddWhole(jobs);
    jobs_.clear();
    shares_.clear();
    groups_.clear();
    for (const Job* job : jobs) {
      if (has_arrays_ && !job->id.IsArray()) continue;
      if (has_months_) {
        AddByMonth(*job);
      } else {
        AddShare(*job, ShareIn(*job, window_).value());
      }
    }
    worker_.add({jobs_, shares_, groups_});
  }

 private:
  static constexpr std::uint32_t kUnseen = UINT32_MAX;

  struct Level {
    const GroupKey* key;
    std::unordered_map<Cell, std::uint32_t> by_cell;
    std::vector<const Cell*> cells;
    std::vector<std::uint32_t> by_slot;
    std::unordered_map<std::uint64_t, std::uint32_t> paths;  // From the path so far and a cell's number.
    std::uint32_t current = 0;
  };

  void AddWhole(std::span<const Job* const> jobs) {
    groups_.resize(jobs.size());
    std::ranges::transform(jobs, groups_.begin(), [this](const Job* job) { return GroupOf(*job); });
    worker_.add({jobs, {}, groups_});
  }

  void AddShare(const Job& job, const Share& share) {
    jobs_.push_back(&job);
    shares_.push_back(share);
    groups_.push_back(GroupOf(job));
  }

  void AddByMonth(const Job& job) {
    const Window span = SpanOf(job).value_or(Window{0, 0}).Within(window_);
    for (std::int64_t moment = span.since; moment < span.until; moment = std::max(moment + 1, month_.until)) {
      if (!month_.Holds(moment)) month_ = MonthAround(month_wall_ = zone_.ToWall(moment), zone_);
      if (const std::optional<Share> share = ShareIn(job, month_.Within(window_))) AddShare(job, *share);
    }
  }

  std::size_t SlotOf(const GroupKey& key, const Job& job) const {
    if (key.text) return (job.*key.text).ordinal();
    return key.slot ? key.slot(job) : std::max<std::int64_t>(month_.until, 0) / (27 * kDay);
  }

  [[gnu::always_inline]] std::uint32_t NumberCell(Level& level, const Job& job) {
    const std::size_t slot = SlotOf(*level.key, job);
    if (slot >= level.by_slot.size() || level.by_slot[slot] == kUnseen) FillSlot(level, slot, job);
    return level.current = level.by_slot[slot];
  }

  [[gnu::noinline]] void FillSlot(Level& level, std::size_t slot, const Job& job) {
    const Cell cell = level.key->read ? level.key->read(job) : Cell(FormatMonth(month_wall_));
    const auto [entry, is_new] = level.by_cell.try_emplace(cell, level.cells.size());
    if (is_new) level.cells.push_back(&entry->first);
    if (slot >= level.by_slot.size()) level.by_slot.resize(2 * slot + 1, kUnseen);
    level.by_slot[slot] = entry->second;
  }

  [[gnu::always_inline]] std::uint32_t GroupOf(const Job& job) {
    std::uint32_t path = NumberCell(levels_.front(), job);
    if (&levels_.front() != &levels_.back()) path = FollowPath(path, job);
    if (path == group_count_) AddGroup();
    return path;
  }

  [[gnu::noinline]] std::uint32_t FollowPath(std::uint64_t path, const Job& job) {
    for (Level& level : std::span(levels_).subspan(1)) {
      path = level.paths.try_emplace(path << 32 | NumberCell(level, job), level.paths.size()).first->second;
    }
    return path;
  }

  [[gnu::noinline]] void AddGroup() {
    Row& cells = worker_.keys->emplace_back();
    for (const Level& level : levels_) cells.push_back(*level.cells[level.current]);
    ++group_count_;
  }

  std::uint32_t group_count_ = 0;
  std::vector<Level> levels_;
  bool has_months_ = false, has_arrays_ = false;
  Window window_, month_{0, 0};
  std::int64_t month_wall_ = 0;
  Zone zone_;
  GroupWorker worker_;
  std::vector<const Job*> jobs_;
  std::vector<Share> shares_;
  std::vector<std::uint32_t> groups_;
};

}  // namespace

std::span<const GroupKey> GroupKeys() {
  static const std::vector<GroupKey> keys = DeclareGroupKeys();
  return keys;
}

std::vector<std::string_view> GroupKeyNames() {
  return NamesIn(GroupKeys(), [](const GroupKey& key) -> std::string_view { return key.heading.name; });
}

std::vector<const GroupKey*> FindGroupKeys(std::string_view comma_separated) {
  const std::vector<std::string_view> names = GroupKeyNames();
  std::vector<const GroupKey*> keys;
  for (const std::string_view name : SplitList(comma_separated)) {
    const auto found = std::ranges::find(names, Lowercase(name));
    if (found == names.end()) throw UnknownName("key", name, names);
    const GroupKey* key = &GroupKeys()[found - names.begin()];
    if (std::ranges::count(keys, key) == 0) keys.push_back(key);
  }
  if (keys.empty()) throw UnknownName("key", comma_separated, names);
  return keys;
}

void ScanGroups(const JobSource& source, const Filter& filter, std::span<const GroupKey* const> keys, FieldSet fields,
                const std::function<GroupWorker()>& new_worker) {
  if (std::ranges::count(keys, GroupKey::Kind::kNode, &GroupKey::kind) > 0) {
    throw Error("these figures are of whole jobs, and cannot be parted by node",
                "`effarchive report --by node` ranks nodes");
  }
  for (const GroupKey* key : keys) fields |= key->needs;
  std::mutex mutex;
  tbb::enumerable_thread_specific<GroupNumbering> numberings([&] {
    const std::lock_guard lock(mutex);
    return GroupNumbering(keys, filter.window, source.zone(), new_worker());
  });
  source.Scan(filter,
              fields | FieldSet(&Job::elapsed_s, &Job::core_s, &Job::gpu_s, &Job::cpu_ms, &Job::measured_core_s), [&] {
                GroupNumbering& numbering = numberings.local();
                numbering.StartSegment();
                return [&numbering](std::span<const Job* const> jobs) { numbering.Add(jobs); };
              });
}

}  // namespace effarchive
