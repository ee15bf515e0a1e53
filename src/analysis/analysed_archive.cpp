#include "analysis/analysed_archive.h"

#include <fmt/format.h>

#include "analysis/accounts/metering.h"
#include "base/strings.h"
#include "query/group/grouping.h"
#include "query/group/tally.h"
#include "query/nodes/enrichers.h"

namespace effarchive {

AnalysedArchive::AnalysedArchive(const ArchiveOptions& options, SettingsFile settings_file)
    : settings(std::move(settings_file)), archive(options, Access::kRead) {
  if (const Real mebibytes = settings.GetNumber({"work_memory_mib"})) {
    if (!(*mebibytes > 0 && *mebibytes < 1e9)) throw settings.Wrong({"work_memory_mib"}, "a number above 0");
    for (JobSource* one : {&source, &context}) one->set_work_memory(static_cast<std::size_t>(*mebibytes * kMiB));
  }
  for (JobSource* one : {&source, &context}) AddNodeEnrichers(nodes, *one);
  source.Add(DepartmentEnricher([this]() -> const AccountTree& { return accounts(); }));
  source.Add(MeterEnricher(site_settings));
  source.Add(FirstJobEnricher(context));
  source.Add(WindowEnricher(window_of_parts));
  source.Add(SiteEnricher([this]() -> const Site& { return site(); }));
  AddVerdictEnrichers([this]() -> const Judge& { return judge(); }, source);
}

std::set<std::string> AnalysedArchive::UnknownNames() const {
  std::set<std::string> named;
  const auto the = [](std::string_view kind, std::string_view name) { return fmt::format("the {} '{}'", kind, name); };
  for (const std::string& name : site_settings.ranking.exempt_partitions) named.insert(the("partition", name));
  for (const std::string& usual : RankingSettings().exempt_partitions) named.erase(the("partition", usual));
  for (const auto& [name, given] : site_settings.partitions) named.insert(the("partition", name));
  for (const auto& [name, given] : site_settings.clusters) named.insert(the("cluster", name));
  for (const Downtime& downtime : site_settings.downtimes) {
    for (const std::string& name : downtime.partitions) named.insert(the("partition", name));
    for (const std::string& name : downtime.clusters) named.insert(the("cluster", name));
  }
  for (const PartitionProfile& partition : site().partitions()) {
    named.erase(the("cluster", partition.cluster));
    for (const std::string& name : {partition.name, partition.cluster + "/" + partition.name})
      named.erase(the("partition", name));
  }

  // Those of two keys, of which the second may be `*`.
  const auto keep_unmatched = [&](const char* keys, std::string_view kind, const auto& spell) {
    Grouping groups(context, {FindGroupKeys(keys), {}, {}}, Tally());
    context.Feed({}, {&groups});
    std::mutex mutex;
    groups.ForEach([&](GroupId&& id, Tally&&) {
      const std::lock_guard lock(mutex);
      for (const std::string_view second : {TextOf(id.cells[1]), std::string_view("*")}) {
        named.erase(the(kind, spell(second)));
        named.erase(the(kind, spell(fmt::format("{}/{}", TextOf(id.cells[0]), second))));
      }
    });
  };
  for (const auto& [name, given] : site_settings.gpus) named.insert(the("GPU type", name));
  if (!site_settings.gpus.empty()) keep_unmatched("cluster,gpu_type", "GPU type", Lowercase);
  for (const auto& [user, workloads] : site_settings.accepted) {
    for (const auto& [workload, acceptance] : workloads)
      named.insert(the("user and workload", fmt::format("{}/{}", user, workload)));
  }
  if (!site_settings.accepted.empty()) keep_unmatched("user,workload", "user and workload", std::identity());
  return named;
}

}  // namespace effarchive
