#include "analysis/verdict/site.h"

#include <fmt/format.h>

#include <algorithm>
#include <map>

#include "archive/node_listings.h"
#include "query/group/grouping.h"

namespace effarchive {
namespace {

// Most core-hours go to jobs that take the default memory or whole nodes, so their median is close to the hardware's.
class MemoryPerCpuEstimate {
 public:
  void Add(const Job& job, const Share& /*share*/) {
    const Number mebibytes = job.mem_alloc_bytes / job.cpus / kMiB;
    if (mebibytes > 0 && job.core_s > 0) core_s_by_mebibytes_[*mebibytes] += *job.core_s;
  }
  MemoryPerCpuEstimate& operator+=(const MemoryPerCpuEstimate& other) {
    for (const auto& [mebibytes, core_s] : other.core_s_by_mebibytes_) core_s_by_mebibytes_[mebibytes] += core_s;
    return *this;
  }

  Number Bytes() const {
    __int128 all = 0;
    for (const auto& [mebibytes, core_s] : core_s_by_mebibytes_) all += core_s;
    __int128 below = 0;
    for (const auto& [mebibytes, core_s] : core_s_by_mebibytes_) {
      below += core_s;
      if (2 * below >= all) return mebibytes * kMiB;
    }
    return {};
  }

 private:
  std::map<std::int64_t, __int128> core_s_by_mebibytes_;
};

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
      for (const auto field : {&ListedNode::cpus, &ListedNode::mem_bytes, &ListedNode::gpus}) {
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
  Number bytes, cpus_with_memory;
  for (const auto& [host, node] : nodes) {
    profile.cpus = SumKnown(profile.cpus, node.cpus);
    profile.gpus = SumKnown(profile.gpus, node.gpus);
    profile.threads_per_core = std::max(profile.threads_per_core, node.threads_per_core);
    if (!node.mem_bytes) continue;
    bytes = SumKnown(bytes, node.mem_bytes);
    cpus_with_memory = SumKnown(cpus_with_memory, node.cpus);
  }
  if (bytes / cpus_with_memory > 0) {
    profile.mem_per_cpu_bytes = bytes / cpus_with_memory;
    profile.basis = PartitionProfile::Basis::kListing;
  }
}

void ApplySettings(const SiteSettings& settings, PartitionProfile& profile) {
  profile.rates = settings.rates;
  for (const std::string& name : {profile.name, fmt::format("{}/{}", profile.cluster, profile.name)}) {
    profile.is_exempt |= std::ranges::count(settings.ranking.exempt_partitions, name) > 0;
    const auto found = settings.partitions.find(name);
    if (found == settings.partitions.end()) continue;
    const PartitionSettings& given = found->second;
    profile.cpus = given.cpus.Or(profile.cpus);
    profile.gpus = given.gpus.Or(profile.gpus);
    profile.threads_per_core = given.threads_per_core.Or(profile.threads_per_core);
    profile.mem_per_cpu_bytes = given.mem_per_cpu_bytes.Or(profile.mem_per_cpu_bytes);
    if (given.mem_per_cpu_bytes) profile.basis = PartitionProfile::Basis::kSettings;
    for (const auto rate : {&Rates::core_hour, &Rates::gpu_hour, &Rates::billing_hour}) {
      profile.rates.*rate = (given.rates.*rate).Or(profile.rates.*rate);
    }
  }
}

// As Text::hash gives it.
std::uint64_t HashOfName(std::string_view name) { return name.empty() ? 0 : Hash(name); }

}  // namespace

Site::Site(const JobSource& source, SiteSettings settings) : settings_(std::move(settings)) {
  const std::vector<NodeListing> listings = ReadNodeListings(source.archive());
  const auto estimates = GroupJobs<MemoryPerCpuEstimate>(source, Filter(), FindGroupKeys("cluster,partition"),
                                                         {&Job::mem_alloc_bytes, &Job::cpus, &Job::core_s});
  for (const auto& [key, estimate] : estimates) {
    PartitionProfile profile{.cluster = std::string(TextOf(key[0])),
                             .name = std::string(TextOf(key[1])),
                             .mem_per_cpu_bytes = estimate.Bytes()};
    ApplyListings(listings, profile);
    ApplySettings(settings_, profile);
    index_[KeyOf(HashOfName(profile.cluster), HashOfName(profile.name))] = partitions_.size();
    partitions_.push_back(std::move(profile));
  }

  const Manifest& manifest = source.archive().manifest();
  if (const Number first = manifest.FirstMoment()) span_ = {*first, *manifest.LastMoment() + 1};
}

bool Site::IsStuck(const Job& job) const {
  constexpr std::int64_t kGrace = kDay, kLongestWithoutLimit = 30 * kDay;
  if (job.state != State::kRunning) return false;
  const Number start = job.runs ? RunsOf(job).back().start : job.start;
  const Number overdue = start + job.time_limit_s.Or(kLongestWithoutLimit) + kGrace;
  return overdue && overdue < span_.until;
}

Enricher DepartmentEnricher(const SiteSettings& settings) {
  return {&Job::department, &Job::account, [&departments = settings.department_of_account] {
            return [&departments](Job& job, TextPool& texts) {
              const auto found = departments.find(job.account.view());
              job.department = found == departments.end() ? Text() : texts.Intern(found->second);
            };
          }};
}

}  // namespace effarchive
