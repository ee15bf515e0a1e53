// The nodes that have series, by number.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "archive/series/series.h"
#include "query/nodes/lazy.h"
#include "query/nodes/metrics.h"

namespace effarchive {

// It reads nothing until it is asked. For any number of threads.
class SeriesCatalogue {
 public:
  explicit SeriesCatalogue(const Archive& archive);

  std::size_t size() const { return nodes_.size(); }
  // Series ingested under one cluster's name are not those of another cluster's host of the same name.
  std::optional<std::size_t> Find(std::string_view host, std::string_view cluster) const;

  const std::vector<std::string>& StoredNamesOf(std::size_t node) const { return nodes_[node].stored_names; }
  // From the node's first sample to its last.
  Window SpanOf(std::size_t node) const { return ContentsOf(node).span; }
  bool HasGpuMetrics(std::size_t node) const { return ContentsOf(node).has_gpus; }
  NodeMetrics Load(std::size_t node, Window span, bool (*is_wanted)(std::string_view metric)) const;

 private:
  struct Contents {
    std::vector<SeriesBlocks> blocks;  // For each of the node's names.
    Window span{Window::kOpen, -Window::kOpen};
    bool has_gpus = false;
  };
  struct Node {
    std::string cluster;
    std::vector<std::string> stored_names;  // With a cluster, also the host's bare name if that has series.
    Lazy<Contents> contents;
  };

  const Contents& ContentsOf(std::size_t node) const;

  const Archive& archive_;
  std::vector<Node> nodes_;
  std::unordered_map<std::string, std::vector<std::size_t>> by_host_;
};

}  // namespace effarchive
