#include "query/nodes/node_use.h"

#include "model/host_list.h"
#include "query/nodes/job_parts.h"
#include "query/nodes/stays.h"
#include "query/scan/sorted_rows.h"

namespace effarchive {

NodeUses::NodeUses(const JobSource& source, const NodeJoin& join, const Filter& filter, GroupKeys keys)
    : join_(join), keys_(std::move(keys)), has_nodes_(HasKey(keys_, GroupKey::Kind::kNode)) {
  const bool has_arrays = HasKey(keys_, GroupKey::Kind::kArray);
  FieldSet fields = JobPartFields() | &Job::cluster;
  for (const GroupKey* key : keys_) fields |= key->column.needs;

  SortedRows stays(SIZE_MAX, source.work_memory());
  source.Scan(filter, fields, [&] {
    return [&, cells = source.cells()](std::span<const Job* const> jobs) mutable {
      for (const Job* job : jobs) {
        if (has_arrays && !job->id.IsArray()) continue;
        const std::uint64_t others =
            HashOfOtherKeys([&](std::size_t key) { return cells.Read(keys_[key]->column, *job); });
        for (const RunShare& run : RunsOf(*job)) {
          const Window whole = StayOf(run).Within(filter.window);
          for (Window stay{0, whole.since}; stay.until < whole.until;) {
            const Window period = PeriodAround(stay.until, keys_, cells.zone).Within(filter.window);
            stay = {stay.until, std::clamp(period.until, stay.until + 1, whole.until)};
            stays.Add(SortKey().Add(stay.since), [&] {
              return Row{static_cast<std::int64_t>(MixHashes(others, period.since)), stay.since, stay.until,
                         HostListOfParts(*job, run), job->cluster.str()};
            });
          }
        }
      }
    };
  });
  stays.Drain([&](const Row& row) {
    const auto number = [&](std::size_t i) { return std::get<std::int64_t>(row[i]); };
    AddStay(number(0), {number(1), number(2)}, TextOf(row[3]), TextOf(row[4]));
  });
  held_until_ = {};
}

std::uint64_t NodeUses::HashOfOtherKeys(const std::function<Cell(std::size_t key)>& cell_of) const {
  SortKey others;
  for (std::size_t i = 0; i < keys_.size(); ++i) {
    if (keys_[i]->kind != GroupKey::Kind::kNode && keys_[i]->kind != GroupKey::Kind::kTime) others.Add(cell_of(i));
  }
  return Hash(others.bytes());
}

void NodeUses::AddStay(std::uint64_t others, Window stay, std::string_view hosts, std::string_view cluster) {
  const bool has_series = join_.catalogue().size() > 0;
  ForEachBareHost(hosts, [&](std::string_view host) {
    const std::uint64_t on_host = MixHashes(others, Hash(host)), group = has_nodes_ ? on_host : others;
    // Clusters that share a host's name may each have series of it.
    const std::optional<std::size_t> series = has_series ? join_.catalogue().Find(host, cluster) : std::nullopt;
    if (series) stays_by_series_[group][*series].push_back(stay);
    std::int64_t& until = held_until_.try_emplace(on_host + series.value_or(0), stay.since).first.value();
    if (until < stay.until) held_s_[group] += stay.until - std::max(std::exchange(until, stay.until), stay.since);
  });
  if (held_until_.size() < size_to_prune_at_) return;
  decltype(held_until_) still_held;
  for (const auto& [node, until] : held_until_) {
    if (until > stay.since) still_held[node] = until;
  }
  held_until_ = std::move(still_held);
  size_to_prune_at_ = 2 * held_until_.size() + 20'000;
}

NodeUse NodeUses::Of(const GroupId& group, Sum core_ms) const {
  std::uint64_t hash =
      MixHashes(HashOfOtherKeys([&](std::size_t key) { return group.cells[key]; }), group.window.since);
  if (has_nodes_) {
    const auto node = std::ranges::find(keys_, GroupKey::Kind::kNode, &GroupKey::kind);
    hash = MixHashes(hash, Hash(TextOf(group.cells[node - keys_.begin()])));
  }
  if (!held_s_.contains(hash)) return {};
  const std::int64_t held_s = held_s_.at(hash);
  Activity activity;
  if (const auto found = stays_by_series_.find(hash); found != stays_by_series_.end()) {
    for (const auto& [node, stays] : found->second) activity += join_.ActivityOfOnly(node, stays);
  }
  const auto mean = [&](const SampleSum& samples) { return samples.SpeaksFor(held_s) ? samples.Mean() : std::nullopt; };
  const Real busy = mean(activity.busy), cpus = activity.cpus.Mean();
  SampleSum gpu_use;
  for (const GpuActivity& gpu : activity.gpus) gpu_use += gpu.use;
  return {core_ms.In(1000 * static_cast<double>(held_s)), busy && cpus ? *busy / 100 * *cpus : Real(),
          mean(activity.load), gpu_use.SpeaksFor(held_s * std::ssize(activity.gpus)) ? gpu_use.Mean() : Real(),
          Percent(Number(activity.CoveredSeconds()).IfPositive(), held_s)};
}

}  // namespace effarchive
