// The nodes' time series. A node has one attachment, which lists its blocks; a block holds one metric at one step for
// one period, so that a nightly export rewrites, and a question about one job reads, only a little.
#pragma once

#include <array>
#include <functional>
#include <map>
#include <mutex>
#include <span>
#include <string>
#include <vector>

#include "archive/series/stretches.h"
#include "archive/store/archive.h"
#include "model/series.h"

namespace effarchive {

// These attachments refer to blocks, so they are copied and checked by the functions below, never as bytes.
inline constexpr std::string_view kSeriesPrefix = "series/";

// A sample is in the period in which it begins.
inline constexpr std::int64_t kSeriesPeriod = 32 * kDay;

// A node is named `HOST`, or `HOST@CLUSTER` if its series were ingested with a cluster's name. In order.
std::vector<std::string> NodesWithSeries(const Archive& archive);

struct SeriesKey {
  std::string metric;
  std::int64_t step_s = 0, period = 0;
  friend auto operator<=>(const SeriesKey&, const SeriesKey&) = default;
};
struct SeriesBlock {
  BlockRef stored;
  std::int64_t from = 0, until = 0;
};
using SeriesBlocks = std::map<SeriesKey, SeriesBlock>;

SeriesBlocks ListSeriesBlocks(const Archive& archive, const std::string& node);
std::vector<Stretch> ReadSeriesBlock(const Archive& archive, const std::string& node, const SeriesBlock& block);

// For salvaging: the bytes of a node's attachment, and a block's place in it as its label gives it.
std::string EncodeSeriesBlocks(const SeriesBlocks& blocks);
void ListByLabel(const BlockLabel& label, BlockRef stored, std::map<std::string, SeriesBlocks>& by_node);

// Stores series in batches of a bounded size, so that many short exports do not rewrite a block each. For any number of
// threads.
class SeriesWriter {
 public:
  explicit SeriesWriter(Archive& archive) : archive_(archive) {}
  void Add(std::span<const Series> series, std::string_view cluster, InputId input);
  // Stores what is still held.
  void Flush();

 private:
  using ByNode = std::map<std::string, std::map<SeriesKey, std::vector<Stretch>>>;

  Archive& archive_;
  std::mutex mutex_;
  ByNode held_;
  std::size_t held_bytes_ = 0;
  std::array<std::mutex, 64> turns_;  // By a hash of the node.
};

// For merging: adds a node's series to another archive, in which its inputs have other ids.
void CopySeries(const Archive& from, const std::string& node, Archive& to,
                const std::function<InputId(InputId)>& renumber);

// For verifying: reads all of a node's series, and returns the inputs that held them. Throws a DamageError.
std::vector<InputId> InputsOfSeries(const Archive& archive, const std::string& node);

// For forgetting: a trim gives the parts of a holding that stay.
using HoldingTrim = std::function<std::vector<Holding>(const Holding&)>;
bool WouldTrimSeries(const Archive& archive, const std::string& node, const HoldingTrim& trim);
void TrimSeries(Archive& archive, const std::string& node, const HoldingTrim& trim);

}  // namespace effarchive
