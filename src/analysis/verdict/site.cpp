#include "analysis/verdict/site.h"

#include <fmt/format.h>

#include <algorithm>
#include <ctime>
#include <map>

#include "analysis/capacity/hardware.h"
#include "analysis/verdict/partition_survey.h"
#include "archive/node_listings.h"
#include "base/strings.h"
#include "model/workload.h"
#include "query/group/grouping.h"

namespace effarchive {
namespace {

// Each host once, with the larger value where listings disagree. For threads it is the smaller, since a listing that
// lacks the cores cannot show that they are what counts as CPUs.
std::map<std::string, ListedNode> ListedNodesOf(std::span<const NodeListing> listings, std::string_view cluster,
                                                std::string_view partition) {
  std::map<std::string, ListedNode> nodes;
  for (const NodeListing& listing : listings) {
    if (!listing.cluster.empty() && !cluster.empty() && listing.cluster != cluster) continue;
    for (const ListedNode& node : listing.nodes) {
      if (node.partition != partition) continue;
      ListedNode& kept = nodes[node.host];
      for (const auto field :
           {&ListedNode::cpus, &ListedNode::mem_bytes, &ListedNode::gpus, &ListedNode::time_limit_s}) {
        kept.*field = std::max(kept.*field, node.*field);
      }
      kept.threads_per_core = MinKnown(kept.threads_per_core, node.threads_per_core);
    }
  }
  return nodes;
}

void ApplyListings(std::span<const NodeListing> listings, PartitionProfile& profile) {
  auto nodes = ListedNodesOf(listings, profile.cluster, profile.name);
  // A PBS queue without nodes of its own runs on those that are tied to none.
  if (nodes.empty()) nodes = ListedNodesOf(listings, profile.cluster, "");
  Number bytes, cpus_with_memory, cpus_with_gpus;
  for (const auto& [host, node] : nodes) {
    profile.cpus = SumKnown(profile.cpus, node.cpus);
    profile.gpus = SumKnown(profile.gpus, node.gpus);
    profile.threads_per_core = std::max(profile.threads_per_core, node.threads_per_core);
    const NodeLimits has{node.cpus, node.mem_bytes, node.gpus, node.time_limit_s};
    for (const auto limit : kNodeLimits) profile.limits.*limit = std::max(profile.limits.*limit, has.*limit);
    if (node.gpus > 0) cpus_with_gpus = SumKnown(cpus_with_gpus, node.cpus);
    if (!node.mem_bytes) continue;
    bytes = SumKnown(bytes, node.mem_bytes);
    cpus_with_memory = SumKnown(cpus_with_memory, node.cpus);
  }
  if (profile.gpus > 0) profile.cpus_per_gpu = Divide(cpus_with_gpus, OrNan(profile.gpus));
  if (bytes / cpus_with_memory > 0) {
    profile.mem_per_cpu_bytes = bytes / cpus_with_memory;
    profile.basis = PartitionProfile::Basis::kListing;
  }
}

void ApplyPartitionSettings(const PartitionSettings& given, PartitionProfile& profile) {
  profile.cpus = given.cpus.Or(profile.cpus);
  profile.gpus = given.gpus.Or(profile.gpus);
  profile.threads_per_core = given.threads_per_core.Or(profile.threads_per_core);
  for (const auto limit : kNodeLimits) profile.limits.*limit = (given.limits.*limit).Or(profile.limits.*limit);
  if (const Number bytes = given.mem_per_cpu_bytes.Or(given.limits.mem_bytes / given.limits.cpus)) {
    profile.mem_per_cpu_bytes = bytes;
    profile.basis = PartitionProfile::Basis::kSettings;
  }
  if (given.limits.cpus && given.limits.gpus > 0) {
    profile.cpus_per_gpu = Divide(given.limits.cpus, OrNan(given.limits.gpus));
  } else if (!profile.cpus_per_gpu && given.gpus > 0) {
    profile.cpus_per_gpu = Divide(given.cpus, OrNan(given.gpus));
  }
  profile.rates = given.rates.Or(profile.rates);
}

void ApplySettings(const SiteSettings& settings, PartitionProfile& profile) {
  profile.rates = settings.rates;
  if (const auto cluster = settings.clusters.find(profile.cluster); cluster != settings.clusters.end()) {
    profile.rates = cluster->second.rates.Or(profile.rates);
    profile.weight = cluster->second.weight.value_or(1);
  }
  for (const std::string& name : {profile.name, fmt::format("{}/{}", profile.cluster, profile.name)}) {
    profile.is_exempt |= std::ranges::count(settings.ranking.exempt_partitions, name) > 0;
    const auto found = settings.partitions.find(name);
    if (found != settings.partitions.end()) ApplyPartitionSettings(found->second, profile);
  }
  if (!profile.cpus_per_gpu) profile.cpus_per_gpu = settings.cores_per_gpu;
  if (!profile.mem_per_cpu_bytes && settings.gib_per_core) {
    profile.mem_per_cpu_bytes = std::llround(*settings.gib_per_core * kGiB);
    profile.basis = PartitionProfile::Basis::kSettings;
  }
}

// As Text::hash gives it.
std::uint64_t HashOfName(std::string_view name) { return name.empty() ? 0 : Hash(name); }
std::uint64_t KeyOfPartition(std::uint64_t cluster_hash, std::uint64_t name_hash) {
  return 3 * cluster_hash + name_hash;
}

}  // namespace

Site::Site(const JobSource& source, SiteSettings settings) : settings_(std::move(settings)), months_(source.archive()) {
  const std::vector<NodeListing> listings = ReadNodeListings(source.archive());
  const auto surveys = GroupJobs(source, Filter(), FindGroupKeys("cluster,partition"), PartitionSurvey::kFields,
                                 PartitionSurvey{&months_, std::time(nullptr), DataDays(source.zone())});
  std::map<Cell, Number> last_moments;
  for (const auto& [key, survey] : surveys) last_moments[key[0]] = std::max(last_moments[key[0]], survey.last_moment);
  for (const auto& [key, survey] : surveys) {
    PartitionProfile profile{.cluster = std::string(TextOf(key[0])),
                             .name = std::string(TextOf(key[1])),
                             .most_seen = survey.most,
                             .fewest_cpus_seen = survey.fewest_cpus,
                             .jobs_seen = survey.jobs};
    ApplyListings(listings, profile);
    ApplySettings(settings_, profile);
    index_[KeyOfPartition(HashOfName(profile.cluster), HashOfName(profile.name))] = partitions_.size();
    partitions_.push_back(std::move(profile));
    Estimates& estimates = estimates_.emplace_back(Estimates{.last_moment_of_cluster = last_moments[key[0]]});
    for (const auto& [month, medians] : survey.months) {
      estimates.months[month] = {Divide(medians.mebibytes_per_cpu.Get() * kMiB, 1),
                                 Divide(medians.milli_cpus_per_gpu.Get(), kMilli)};
    }
  }

  Zone zone = source.zone();
  for (auto first = partitions_.begin(), last = first; first != partitions_.end(); first = last) {
    last = std::find_if(first, partitions_.end(),
                        [&](const PartitionProfile& one) { return one.cluster != first->cluster; });
    DataDays days(zone);
    for (auto one = first; one != last; ++one) days += surveys.at({ToCell(one->cluster), ToCell(one->name)}).days;
    SetCapacities(settings_, listings, days.Spans(), zone, {first, last});
  }
  for (const auto& [user, workloads] : settings_.accepted) {
    for (const auto& [workload, one] : workloads) accepted_until_[&one] = zone.ToEpoch(one.last_day + kDay);
  }
  const Manifest& manifest = source.archive().manifest();
  if (const Number first = manifest.FirstMoment()) span_ = {*first, *manifest.LastMoment() + 1};
}

Window Site::CountedPart(Window window) const {
  if (window.since == -Window::kOpen) window.since = span_.since;
  if (window.until == Window::kOpen) window.until = span_.until;
  return window.Within(
      {span_.since - kDay, std::min(span_.until + kDay, std::max<std::int64_t>(std::time(nullptr), span_.until))});
}

const PartitionProfile& Site::PartitionOf(const Job& job) const {
  const auto found = index_.find(KeyOfPartition(job.cluster.hash(), job.partition.hash()));
  return found == index_.end() ? unknown_partition_ : partitions_[found->second];
}

Worth Site::WorthIn(const PartitionProfile& partition, std::size_t month) const {
  Estimates::Month estimate;
  if (&partition != &unknown_partition_) {
    const auto& months = estimates_[&partition - partitions_.data()].months;
    if (const auto after = months.upper_bound(month); after != months.begin()) estimate = std::prev(after)->second;
  }
  // Jobs often take fewer cores than come with a GPU, and few nodes have fewer than this.
  constexpr double kFewestCpusPerGpu = 8;
  const double cpus_per_gpu =
      partition.cpus_per_gpu.value_or(std::fmax(OrNan(estimate.cpus_per_gpu), kFewestCpusPerGpu));
  return {
      .bytes_per_cpu = partition.mem_per_cpu_bytes ? OrNan(partition.mem_per_cpu_bytes) : OrNan(estimate.bytes_per_cpu),
      .cpus_per_gpu = cpus_per_gpu,
      .cores_for_gpu = cpus_per_gpu,
      .node_cpus = OrNan(partition.limits.cpus),
      .threads_per_core = OrNan(partition.threads_per_core.Or(1)),
      .core_weight = partition.weight,
      .is_estimate = !partition.mem_per_cpu_bytes};
}

Worth Site::WorthAt(const PartitionProfile& partition, std::int64_t moment) const {
  return WorthIn(partition, months_.Of({.start = moment}));
}

Worth Site::WorthOf(const Job& job) const {
  const PartitionProfile& partition = PartitionOf(job);
  Worth worth = WorthIn(partition, months_.Of(job));
  if (!job.gpu_type && job.gpus <= 0) return worth;
  if (const Real weight = GpuSettingsOf(job).weight) {
    worth.cores_for_gpu = *weight / worth.core_weight;
  } else {
    worth.is_estimate |= !partition.cpus_per_gpu;
  }
  return worth;
}

// The narrower name wins.
WorthSettings Site::GpuSettingsOf(const Job& job) const {
  WorthSettings united;
  if (settings_.gpus.empty()) return united;
  const std::string type = Lowercase(job.gpu_type.view()), cluster = Lowercase(job.cluster.view()) + "/";
  for (const std::string& name : {std::string("*"), cluster + "*", type, cluster + type}) {
    const auto found = settings_.gpus.find(name);
    if (found == settings_.gpus.end()) continue;
    if (found->second.weight) united.weight = found->second.weight;
    united.rates = found->second.rates.Or(united.rates);
  }
  return united;
}

Number Site::GpuRateOf(const Job& job) const {
  return (job.gpus > 0 ? GpuSettingsOf(job).rates.gpu_hour : Number()).Or(PartitionOf(job).rates.gpu_hour);
}

const Acceptance* Site::AcceptanceOf(const Job& job) const {
  const auto user = settings_.accepted.find(job.user.view());
  if (user == settings_.accepted.end()) return nullptr;
  for (const std::string& workload : {WorkloadOf(job.name.view()), std::string("*")}) {
    const auto found = user->second.find(workload);
    if (found != user->second.end() && job.start.Or(job.submit).Or(job.end) < accepted_until_.at(&found->second))
      return &found->second;
  }
  return nullptr;
}

bool Site::IsStuck(const Job& job) const {
  constexpr std::int64_t kGrace = kDay, kLongestWithoutLimit = 30 * kDay;
  if (job.state != State::kRunning) return false;
  const PartitionProfile& partition = PartitionOf(job);
  const Number start = job.runs ? RunsOf(job).back().start : job.start;
  const Number overdue = start + job.time_limit_s.Or(kLongestWithoutLimit) + kGrace;
  return overdue && &partition != &unknown_partition_ &&
         overdue <= estimates_[&partition - partitions_.data()].last_moment_of_cluster;
}

Enricher SiteEnricher(std::function<const Site&()> site) {
  return {{&Job::profile, &Job::is_stuck, &Job::gpu_hour_rate}, Site::kFields, [site = std::move(site)] {
            return [&known = site()](Job& job, TextPool& /*texts*/) {
              job.profile = &known.PartitionOf(job);
              job.is_stuck = known.IsStuck(job);
              job.gpu_hour_rate = known.GpuRateOf(job);
            };
          }};
}

}  // namespace effarchive
