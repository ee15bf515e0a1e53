#include "query/nodes/catalogue.h"

#include <algorithm>
#include <map>

#include "base/strings.h"
#include "model/host_list.h"

namespace effarchive {

SeriesCatalogue::SeriesCatalogue(const Archive& archive) : archive_(archive) {
  const std::vector<std::string> names = NodesWithSeries(archive);
  nodes_ = std::vector<Node>(names.size());
  for (std::size_t i = 0; i < names.size(); ++i) {
    std::string_view rest = names[i];
    const std::string host(TakeUntil(rest, '@'));
    nodes_[i].cluster = rest;
    nodes_[i].stored_names = {names[i]};
    if (!rest.empty() && std::ranges::binary_search(names, host)) nodes_[i].stored_names.push_back(host);
    by_host_[host].push_back(i);
  }
}

std::optional<std::size_t> SeriesCatalogue::Find(std::string_view host, std::string_view cluster) const {
  const auto found = by_host_.find(BareHost(host));
  if (found == by_host_.end()) return std::nullopt;
  const std::vector<std::size_t>& candidates = found->second;
  const bool has_bare = nodes_[candidates.front()].cluster.empty();
  if (cluster.empty() && candidates.size() - has_bare == 1) return candidates.back();
  for (const std::size_t node : candidates) {
    if (EqualsIgnoringCase(nodes_[node].cluster, cluster)) return node;
  }
  return has_bare ? std::optional(candidates.front()) : std::nullopt;
}

NodeMetrics SeriesCatalogue::Load(std::size_t node, Window span, bool (*is_wanted)(std::string_view metric)) const {
  const Contents& contents = ContentsOf(node);
  std::map<std::string, std::vector<Stretch>> by_metric;
  for (std::size_t i = 0; i < contents.blocks.size(); ++i) {
    for (const auto& [key, block] : contents.blocks[i]) {
      if (span.Within({block.from, block.until}).Seconds() == 0 || !is_wanted(key.metric)) continue;
      std::ranges::move(ReadSeriesBlock(archive_, nodes_[node].stored_names[i], block),
                        std::back_inserter(by_metric[key.metric]));
    }
  }
  NodeMetrics metrics;
  for (const auto& [metric, stretches] : by_metric) metrics.timelines.emplace(metric, Timeline(stretches, span));
  return metrics;
}

const SeriesCatalogue::Contents& SeriesCatalogue::ContentsOf(std::size_t node) const {
  return nodes_[node].contents.Get([&] {
    Contents contents;
    for (const std::string& name : nodes_[node].stored_names) {
      for (const auto& [key, block] : contents.blocks.emplace_back(ListSeriesBlocks(archive_, name))) {
        contents.span = {std::min(contents.span.since, block.from), std::max(contents.span.until, block.until)};
        contents.has_gpus |= IsGpuActivityMetric(key.metric);
      }
    }
    return contents;
  });
}

}  // namespace effarchive
