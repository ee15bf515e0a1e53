#include "analysis/analysed_archive.h"

#include "analysis/verdict/reclaimable.h"
#include "query/nodes/enrichers.h"

namespace effarchive {

AnalysedArchive::AnalysedArchive(const ArchiveOptions& options, SettingsFile settings_file)
    : settings(std::move(settings_file)), archive(options, Access::kRead) {
  if (const Real mebibytes = settings.GetNumber({"work_memory_mib"})) {
    if (!(*mebibytes > 0 && *mebibytes < 1e9)) throw settings.Wrong({"work_memory_mib"}, "a number above 0");
    for (JobSource* one : {&source, &context}) one->set_work_memory(static_cast<std::size_t>(*mebibytes * kMiB));
  }
  AddNodeEnrichers(nodes, source);
  source.Add(DepartmentEnricher(site_settings));
  source.Add(ReclaimableEnricher([this]() -> const Site& { return site(); }));
  source.Add(FindingsEnricher(examiner));
}

std::set<std::string> AnalysedArchive::UnknownPartitions() const {
  std::set<std::string> named(site_settings.ranking.exempt_partitions.begin(),
                              site_settings.ranking.exempt_partitions.end());
  for (const std::string& usual : RankingSettings().exempt_partitions) named.erase(usual);
  for (const auto& [name, given] : site_settings.partitions) named.insert(name);
  for (const PartitionProfile& partition : site().partitions()) {
    named.erase(partition.name);
    named.erase(partition.cluster + "/" + partition.name);
  }
  return named;
}

}  // namespace effarchive
