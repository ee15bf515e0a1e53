#include "query/nodes/unmatched.h"

#include <mutex>
#include <set>
#include <tuple>

#include "archive/series/series.h"
#include "query/nodes/catalogue.h"
#include "query/nodes/stays.h"

namespace effarchive {
namespace {

std::set<std::size_t> NodesOfJobs(std::span<const Job* const> jobs, const SeriesCatalogue& catalogue) {
  std::set<std::size_t> nodes;
  std::set<std::tuple<std::uint64_t, std::uint64_t, std::uint64_t>> places_seen;
  for (const Job* job : jobs) {
    if (!places_seen.emplace(job->cluster.hash(), job->node_list.hash(), job->runs.hash()).second) continue;
    for (const RunShare& run : RunsOf(*job)) {
      for (const std::string& host : HostsOf(run)) {
        if (const auto node = catalogue.Find(host, job->cluster.view())) nodes.insert(*node);
      }
    }
  }
  return nodes;
}

}  // namespace

std::vector<std::string> NodesWithoutJobs(const Archive& archive) {
  const SeriesCatalogue catalogue(archive);
  if (catalogue.size() == 0) return {};

  const std::vector<std::string> names = NodesWithSeries(archive);
  std::set<std::string> unmatched(names.begin(), names.end());
  std::mutex mutex;
  JobSource(archive).Scan({}, kRunFields | FieldSet(&Job::node_list, &Job::cluster), [&] {
    return [&](std::span<const Job* const> jobs) {
      const std::set<std::size_t> nodes = NodesOfJobs(jobs, catalogue);
      const std::lock_guard lock(mutex);
      for (const std::size_t node : nodes) {
        for (const std::string& name : catalogue.StoredNamesOf(node)) unmatched.erase(name);
      }
    };
  });
  return {unmatched.begin(), unmatched.end()};
}

}  // namespace effarchive
