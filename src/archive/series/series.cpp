#include "archive/series/series.h"

#include <algorithm>
#include <cmath>
#include <limits>
#include <set>

#include "archive/codec/bytes.h"
#include "model/host_list.h"

namespace effarchive {
namespace {

using StretchesByKey = std::map<SeriesKey, std::vector<Stretch>>;

std::string SeriesAttachment(const std::string& node) { return std::string(kSeriesPrefix) + node; }

void CodeSeriesBlock(auto& coder, auto& key, auto& block) {
  coder.Fields(key.metric, key.step_s, key.period, block.stored.row, block.stored.hash, block.from, block.until);
}

void CodeSamplesLabel(auto& coder, auto& key, auto& block) {
  coder.Fields(key.metric, key.step_s, key.period, block.from, block.until);
}

// Changes one node's blocks.
class NodeSeriesEditor {
 public:
  NodeSeriesEditor(Archive& archive, std::string node)
      : archive_(archive), node_(std::move(node)), blocks_(ListSeriesBlocks(archive, node_)) {}

  void Add(const SeriesKey& key, std::vector<Stretch> stretches) {
    if (const auto found = blocks_.find(key); found != blocks_.end()) {
      std::ranges::move(ReadSeriesBlock(archive_, node_, found->second), std::back_inserter(stretches));
    }
    Replace(key, std::move(stretches));
  }

  void Replace(const SeriesKey& key, std::vector<Stretch> stretches) {
    FoldStretches(stretches);
    SeriesBlock& block = blocks_[key];
    if (stretches.empty()) {
      archive_.Replace(block.stored, "");
      blocks_.erase(key);
      return;
    }
    block.from = std::ranges::min_element(stretches, {}, &Stretch::start)->start;
    block.until = std::ranges::max_element(stretches, {}, &Stretch::end)->end();
    ByteWriter name;
    name.Field(node_);
    CodeSamplesLabel(name, key, block);
    archive_.Replace(block.stored, EncodeStretches(stretches), {BlockLabel::Kind::kSamples, name.Take()});
  }

  void Finish() { archive_.WriteAttachment(SeriesAttachment(node_), EncodeSeriesBlocks(blocks_)); }

 private:
  Archive& archive_;
  std::string node_;
  SeriesBlocks blocks_;
};

// Seven digits are more than any sensor gives. All gaps get the same bits, so that they compare equal.
float ToStoredSample(double sample) {
  const bool fits = std::abs(sample) <= std::numeric_limits<float>::max();
  return fits ? static_cast<float>(sample) : std::numeric_limits<float>::quiet_NaN();
}

void CutIntoPeriods(const Series& series, InputId input, StretchesByKey& parts) {
  Stretch whole{series.start, series.step_s, std::vector<float>(series.samples.size())};
  std::ranges::transform(series.samples, whole.samples.begin(), ToStoredSample);
  for (std::int64_t from = whole.start; from < whole.end();) {
    const std::int64_t period = std::max<std::int64_t>(from, 0) / kSeriesPeriod;
    Stretch part = whole.Excerpt({input, from, (period + 1) * kSeriesPeriod});
    from = part.end();
    if (std::ranges::all_of(part.samples, [](float sample) { return std::isnan(sample); })) continue;
    parts[{series.metric, series.step_s, period}].push_back(std::move(part));
  }
}

bool IsLeftWhole(const std::vector<Stretch>& stretches, const HoldingTrim& trim) {
  const auto is_whole = [&](const Holding& holding) { return trim(holding) == std::vector{holding}; };
  return std::ranges::all_of(stretches,
                             [&](const Stretch& one) { return std::ranges::all_of(one.holdings, is_whole); });
}

}  // namespace

std::vector<std::string> NodesWithSeries(const Archive& archive) {
  std::vector<std::string> nodes = archive.AttachmentNames(kSeriesPrefix);
  for (std::string& node : nodes) node.erase(0, kSeriesPrefix.size());
  return nodes;
}

SeriesBlocks ListSeriesBlocks(const Archive& archive, const std::string& node) {
  SeriesBlocks blocks;
  const std::string bytes = archive.ReadAttachment(SeriesAttachment(node));
  for (ByteReader in(bytes); !in.empty();) {
    SeriesKey key;
    SeriesBlock block;
    CodeSeriesBlock(in, key, block);
    blocks.emplace_hint(blocks.end(), std::move(key), block);
  }
  return blocks;
}

std::string EncodeSeriesBlocks(const SeriesBlocks& blocks) {
  ByteWriter out;
  for (const auto& [key, block] : blocks) CodeSeriesBlock(out, key, block);
  return out.Take();
}

void ListByLabel(const BlockLabel& label, BlockRef stored, std::map<std::string, SeriesBlocks>& by_node) {
  ByteReader in(label.name);
  SeriesBlocks& blocks = by_node[std::string(in.String())];
  SeriesKey key;
  SeriesBlock block{stored};
  CodeSamplesLabel(in, key, block);
  blocks.emplace(key, block);
}

std::vector<Stretch> ReadSeriesBlock(const Archive& archive, const std::string& node, const SeriesBlock& block) {
  return DecodeStretches(archive.Read(block.stored, "samples of node " + node));
}

void SeriesWriter::Add(std::span<const Series> series, std::string_view cluster, InputId input) {
  constexpr std::size_t kMostHeldBytes = 24 * kMiB, kBytesOfStretch = 256;
  for (const Series& one : series) {
    std::string node = BareHost(one.host);
    if (!cluster.empty()) node.append("@").append(cluster);
    std::unique_lock lock(mutex_);
    CutIntoPeriods(one, input, held_[node]);
    held_bytes_ += kBytesOfStretch + one.samples.size() * sizeof(float);
    if (held_bytes_ < kMostHeldBytes) continue;
    lock.unlock();
    Flush();
  }
}

void SeriesWriter::Flush() {
  ByNode by_node;
  {
    const std::lock_guard lock(mutex_);
    by_node.swap(held_);
    held_bytes_ = 0;
  }
  for (auto& [node, parts] : by_node) {
    const std::lock_guard turn(turns_.at(Hash(node) % turns_.size()));
    NodeSeriesEditor editor(archive_, node);
    for (auto& [key, stretches] : parts) editor.Add(key, std::move(stretches));
    editor.Finish();
  }
}

void CopySeries(const Archive& from, const std::string& node, Archive& to,
                const std::function<InputId(InputId)>& renumber) {
  InputsOfSeries(from, node);  // Damage shows before anything is written, so that a salvage can pass over the node.
  NodeSeriesEditor editor(to, node);
  for (const auto& [key, block] : ListSeriesBlocks(from, node)) {
    std::vector<Stretch> stretches = ReadSeriesBlock(from, node, block);
    for (Stretch& stretch : stretches) {
      for (Holding& holding : stretch.holdings) holding.input = renumber(holding.input);
    }
    editor.Add(key, std::move(stretches));
  }
  editor.Finish();
}

std::vector<InputId> InputsOfSeries(const Archive& archive, const std::string& node) {
  std::set<InputId> inputs;
  for (const auto& [key, block] : ListSeriesBlocks(archive, node)) {
    for (const Stretch& stretch : ReadSeriesBlock(archive, node, block)) {
      for (const Holding& holding : stretch.holdings) inputs.insert(holding.input);
    }
  }
  return {inputs.begin(), inputs.end()};
}

bool WouldTrimSeries(const Archive& archive, const std::string& node, const HoldingTrim& trim) {
  return std::ranges::any_of(ListSeriesBlocks(archive, node), [&](const auto& entry) {
    return !IsLeftWhole(ReadSeriesBlock(archive, node, entry.second), trim);
  });
}

void TrimSeries(Archive& archive, const std::string& node, const HoldingTrim& trim) {
  NodeSeriesEditor editor(archive, node);
  for (const auto& [key, block] : ListSeriesBlocks(archive, node)) {
    const std::vector<Stretch> stored = ReadSeriesBlock(archive, node, block);
    if (IsLeftWhole(stored, trim)) continue;
    std::vector<Stretch> kept;
    for (const Stretch& stretch : stored) {
      for (const Holding& holding : stretch.holdings) {
        for (const Holding& part : trim(holding)) kept.push_back(stretch.Excerpt(part));
      }
    }
    editor.Replace(key, std::move(kept));
  }
  editor.Finish();
}

}  // namespace effarchive
