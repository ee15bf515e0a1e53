#include "analysis/capacity/hardware.h"

#include <fmt/format.h>

#include <algorithm>
#include <set>

namespace effarchive {
namespace {

class CapacityCalendar {
 public:
  CapacityCalendar(const SiteSettings& settings, std::span<const DaySpan> with_data, Zone zone,
                   std::span<const PartitionProfile> partitions)
      : settings_(settings),
        with_data_(with_data),
        zone_(std::move(zone)),
        partitions_(partitions),
        cluster_(partitions.front().cluster) {
    for (const DaySpan days : with_data) edges_.insert({days.first, days.last + kDay});
    for (const Downtime& downtime : settings.downtimes) edges_.insert({downtime.from, downtime.until});
    const auto add_dates = [&](const auto& tables) {
      for (const auto& [name, given] : tables) {
        for (const auto& [day, hardware] : given.capacity) edges_.insert(day);
      }
    };
    add_dates(settings.partitions);
    add_dates(settings.clusters);
  }

  Capacity Of(const PartitionProfile& partition) {
    return SpansOf(
        [&](std::int64_t wall) { return IsDown(partition.name, wall) ? std::nullopt : HardwareOf(partition, wall); });
  }

  Capacity OfCluster(std::span<const NodeListing> listings) {
    const std::optional<Hardware> listed = ListedHardware(listings);
    const auto given = settings_.clusters.find(cluster_);
    const bool is_given = given != settings_.clusters.end() && !given->second.capacity.empty();
    return SpansOf([&](std::int64_t wall) {
      std::optional<Hardware> whole =
          is_given ? LatestOf(given->second.capacity, wall) : listed.value_or(Hardware{0, 0, 0});
      if (!whole || IsDown("", wall)) return std::optional<Hardware>();
      for (const PartitionProfile& partition : partitions_) {
        const std::optional<Hardware> own = HardwareOf(partition, wall);
        const int sign = int{!is_given && !listed} - int{IsDown(partition.name, wall)};
        for (const auto resource : kHardwareResources) {
          const Number size = own ? (*own).*resource : 0;
          if (sign != 0)
            (*whole).*resource = (*whole).*resource + (resource == &Hardware::gpus ? size.OrZero() : size) * sign;
        }
      }
      return whole->cpus && whole->cpus <= 0 ? std::nullopt : whole;
    });
  }

 private:
  static std::optional<Hardware> LatestOf(const DatedHardware& dated, std::int64_t wall) {
    const auto after = dated.upper_bound(wall);
    return after == dated.begin() ? std::nullopt : std::optional(std::prev(after)->second);
  }

  const PartitionSettings* SettingsThatSize(const PartitionProfile& partition) const {
    for (const std::string& name : {fmt::format("{}/{}", cluster_, partition.name), partition.name}) {
      const auto found = settings_.partitions.find(name);
      if (found != settings_.partitions.end() && (found->second.cpus || !found->second.capacity.empty()))
        return &found->second;
    }
    return nullptr;
  }

  // Nothing before its first date.
  std::optional<Hardware> HardwareOf(const PartitionProfile& partition, std::int64_t wall) const {
    const PartitionSettings* given = SettingsThatSize(partition);
    std::optional<Hardware> own = given && !given->capacity.empty() ? LatestOf(given->capacity, wall)
                                                                    : Hardware{partition.cpus, {}, partition.gpus};
    if (own) own->mem_bytes = own->mem_bytes.Or(own->cpus * partition.mem_per_cpu_bytes);
    return own;
  }

  // Each host once, since partitions may share them. Nothing if the settings size a partition, or one is not listed.
  std::optional<Hardware> ListedHardware(std::span<const NodeListing> listings) const {
    if (std::ranges::any_of(partitions_, [&](auto& one) { return SettingsThatSize(one) != nullptr; }))
      return std::nullopt;
    std::map<std::string_view, Hardware> hosts;
    for (const NodeListing& listing : listings) {
      if (!listing.cluster.empty() && !cluster_.empty() && listing.cluster != cluster_) continue;
      for (const ListedNode& node : listing.nodes) {
        Hardware& host = hosts[node.host];
        host = {std::max(host.cpus, node.cpus), std::max(host.mem_bytes, node.mem_bytes),
                std::max(host.gpus, node.gpus)};
      }
    }
    if (hosts.empty() || std::ranges::any_of(partitions_, [](auto& one) { return !one.cpus && one.jobs_seen > 0; }))
      return std::nullopt;
    Hardware all{0, 0, {}};
    for (const auto& [name, host] : hosts)
      all = {all.cpus + host.cpus, all.mem_bytes + host.mem_bytes, SumKnown(all.gpus, host.gpus)};
    return all;
  }

  // Without a partition, whether the whole cluster is.
  bool IsDown(std::string_view partition, std::int64_t wall) const {
    const auto names = [](const std::vector<std::string>& all, std::string_view one) {
      return all.empty() || std::ranges::count(all, one) > 0;
    };
    return std::ranges::any_of(settings_.downtimes, [&](const Downtime& one) {
      return wall >= one.from && wall < one.until && names(one.clusters, cluster_) && names(one.partitions, partition);
    });
  }

  Capacity SpansOf(const std::function<std::optional<Hardware>(std::int64_t wall)>& hardware_at) {
    Capacity spans;
    for (auto edge = edges_.begin(); edge != edges_.end() && std::next(edge) != edges_.end(); ++edge) {
      const auto days = std::ranges::lower_bound(with_data_, *edge - kDay + 1, {}, &DaySpan::last);
      if (days == with_data_.end() || days->first > *edge) continue;
      if (const auto hardware = hardware_at(*edge))
        spans.push_back({zone_.ToEpoch(*edge), zone_.ToEpoch(*std::next(edge)), *hardware});
    }
    return spans;
  }

  const SiteSettings& settings_;
  std::span<const DaySpan> with_data_;
  Zone zone_;
  std::span<const PartitionProfile> partitions_;
  const std::string& cluster_;
  std::set<std::int64_t> edges_;  // The wall times at which anything changes.
};

}  // namespace

void SetCapacities(const SiteSettings& settings, std::span<const NodeListing> listings,
                   std::span<const DaySpan> with_data, Zone zone, std::span<PartitionProfile> partitions) {
  CapacityCalendar calendar(settings, with_data, std::move(zone), partitions);
  const auto of_cluster = std::make_shared<const Capacity>(calendar.OfCluster(listings));
  for (PartitionProfile& partition : partitions) {
    partition.capacity = calendar.Of(partition);
    partition.capacity_of_cluster = of_cluster;
  }
}

Real CapacityHoursIn(Window window, std::span<const CapacitySpan> capacity, Number Hardware::*resource) {
  Real hours;
  for (const CapacitySpan& span : SpansDuring(window.since, window.until, capacity)) {
    const Number size = span.hardware.*resource;
    if (!size) return {};
    hours = hours.value_or(0) +
            OrNan(size) * static_cast<double>(window.Within({span.since, span.until}).Seconds()) / kHour;
  }
  return hours;
}

}  // namespace effarchive
