#include "housekeeping/remains.h"

#include <fmt/format.h>

#include <algorithm>

#include "archive/codec/compression.h"
#include "archive/codec/record_block.h"
#include "archive/forgotten.h"
#include "archive/ledger.h"
#include "archive/node_listings.h"
#include "archive/store/old_manifest.h"
#include "base/quantity.h"
#include "housekeeping/damage_log.h"

namespace effarchive {
namespace {

using Standing = RawRow::Standing;

// Since format 3 a replaced block is overwritten, so a labelled one is today's if any page lists it.
bool IsTodays(const RawRow& row) { return row.standing <= (row.label_size ? Standing::kMaybeFree : Standing::kOrphan); }

// Bytes of any kind are tried, so their counts may ask for more memory than there is.
bool Decodes(const std::function<bool()>& decode) {
  try {
    return decode();
  } catch (const std::exception&) {
    return false;
  }
}

std::optional<PlaceSpan> PlacesIfOldRecords(std::string_view bytes) {
  RecordBatch batch;
  const bool are_records = Decodes([&] {
    constexpr std::size_t kMostRecords = std::size_t{1} << 24;
    const std::size_t count = ByteReader(bytes).Varint();
    if (count == 0 || count > kMostRecords) return false;
    DecodeRecordBlock(bytes, count, batch);
    const Number segment = batch.records.front().id.number / kNumbersInOldSegment;
    return segment >= 0 && std::ranges::all_of(batch.records, [&](const Record& record) {
             return record.id.number / kNumbersInOldSegment == segment;
           });
  });
  if (!are_records) return std::nullopt;
  const auto [first, last] = std::ranges::minmax(batch.records, {}, [](const Record& one) { return PlaceOf(one); });
  return PlaceSpan{PlaceOf(first), PlaceOf(last)};
}

bool DecodesAsAttachment(std::string_view bytes, const std::function<bool(std::string_view)>& decode) {
  return Decodes([&] {
    ByteReader in(bytes);
    std::string storage;
    const std::string_view attachment = ReadCompressed(in, storage);
    return in.empty() && !attachment.empty() && decode(attachment);
  });
}

// Empty if it is no part of the ledger.
std::vector<LedgerEntry> EntriesIfLedger(std::string_view bytes) {
  std::vector<LedgerEntry> entries;
  const bool is_ledger = DecodesAsAttachment(bytes, [&](std::string_view attachment) {
    entries = DecodeLedgerPart(attachment);
    return std::ranges::all_of(entries, [](const LedgerEntry& entry) {
      return entry.path.starts_with('/') || entry.path == "-" || entry.path.starts_with(kForgottenPathPrefix);
    });
  });
  return is_ledger ? entries : std::vector<LedgerEntry>();
}

}  // namespace

Remains::Remains(const ArchiveOptions& options, const Archive* opened)
    : opened_(opened),
      pages_(options.file),
      rows_(pages_.FindRows()),
      archive_(options.file, {}, [this](BlockRef block) { return Find(block); }) {
  for (const RawRow& row : rows_) rows_by_id_.emplace(row.id, &row);
  Manifest& manifest = archive_.manifest();
  if (std::optional<Manifest> found = opened ? opened->manifest() : FindManifest()) {
    manifest = std::move(*found);
    has_manifest_ = true;
  }
  ReadLabels();
  if (!has_manifest_) {
    losses_.emplace_back("the manifest, without which it is not known what else is missing");
    GuessUnlabelled();
  }
  MendSeries();
  if (!manifest.zone.empty()) return;
  manifest.zone = options.zone.empty() ? Zone::OfSystem().name() : options.zone;
  doubts_.push_back(
      fmt::format("the archive's time zone is lost; jobs keep their instants, and are shown in {}", manifest.zone));
}

// Any row that has the hash will do, wherever it lies.
std::string Remains::Find(BlockRef block) {
  if (block.row < 0) return made_.at(block.row);
  std::string bytes;
  if (opened_ && DamageLog().Try([&] { bytes = opened_->Read(block, ""); })) return bytes;
  const auto [first, last] = rows_by_id_.equal_range(block.row);
  if (first == last) throw DamageError("no such row");
  for (auto entry = first; entry != last && Hash(bytes) != block.hash; ++entry) bytes = BytesOf(*entry->second);
  return bytes;
}

std::optional<Manifest> Remains::FindManifest() {
  for (const RawRow& row : rows_) {
    if (row.id > static_cast<std::int64_t>(Database::Copy::kSpare) || row.label_size) continue;
    const std::string bytes = BytesOf(row);
    if (!IsSoundManifest(bytes)) continue;
    Manifest manifest = DecodeManifest(bytes);
    if (row.standing == Standing::kInTree || IsLatest(manifest)) return manifest;
  }
  return std::nullopt;
}

// An earlier manifest names a block that has been replaced, or lacks the one that was written last.
bool Remains::IsLatest(const Manifest& manifest) {
  std::map<std::int64_t, std::uint64_t> named;
  const auto add = [&](BlockRef block) { named.emplace(block.row, block.hash); };
  for (const auto& [name, block] : manifest.attachments) add(block);
  for (const auto& [key, segment] : manifest.segments) ForEachBlockOf(segment, add);
  named.erase(0);
  if (named.empty()) return false;
  const std::int64_t last = named.rbegin()->first;
  for (const RawRow& row : rows_) {
    if (IsTodays(row) && row.id > last) return false;
    if (row.standing == Standing::kLoose || row.standing == Standing::kMaybeFree) continue;
    if (named.contains(row.id) && named[row.id] == Hash(BytesOf(row))) named.erase(row.id);
  }
  return named.empty();
}

void Remains::ReadLabels() {
  Manifest& manifest = archive_.manifest();
  std::int64_t latest_id = 0;
  for (const RawRow& row : rows_) {
    if (!IsTodays(row) || row.label_size.value_or(0) == 0) continue;
    const std::string content = pages_.Read(row);
    const std::string_view bytes = std::string_view(content).substr(0, row.bytes_size);
    const BlockRef block{row.id, Hash(bytes)};
    const bool is_whole = content.size() > bytes.size();
    const auto label = is_whole ? DecodeLabel(content.substr(bytes.size()), block.hash) : std::nullopt;
    if (label && label->kind == BlockLabel::Kind::kSamples) ListByLabel(*label, block, labelled_series_);
    if (has_manifest_) continue;
    if (!label) {
      losses_.push_back(fmt::format("block {}, which fails its checksum", row.id));
      continue;
    }
    has_blocks_ = true;
    if (label->kind == BlockLabel::Kind::kRecords) AddRecords(PlacesOfRecords(*label), block, bytes);
    if (label->kind == BlockLabel::Kind::kAttachment) manifest.attachments.emplace(label->name, block);
    if (row.id > latest_id) manifest.zone = label->zone;
    latest_id = std::max(latest_id, row.id);
  }
}

// The surest rows come first, so of those that overlap the first stays.
void Remains::AddRecords(const PlaceSpan& places, BlockRef block, std::string_view bytes) {
  if (!archive_.manifest().SegmentsIn(places).empty()) return;
  const auto count = static_cast<std::int64_t>(ByteReader(bytes).Varint());
  archive_.SetSegment({.span = places, .records = block, .record_count = count});
}

// A block of format 1 or 2 is what it decodes as. Samples do not say whose they are.
void Remains::GuessUnlabelled() {
  Manifest& manifest = archive_.manifest();
  const std::size_t labelled = manifest.segments.size() + manifest.attachments.size();
  std::set<std::int64_t> old_segments;
  std::map<InputId, std::int64_t> records_of_input;
  std::map<InputId, std::pair<BlockRef, std::int64_t>> listings;
  for (const RawRow& row : rows_) {
    if (!IsTodays(row) || row.label_size) continue;
    const std::string bytes = BytesOf(row);
    const BlockRef block{row.id, Hash(bytes)};
    if (const std::optional<PlaceSpan> places = PlacesIfOldRecords(bytes)) {
      if (old_segments.insert(places->first.number / kNumbersInOldSegment).second) AddRecords(*places, block, bytes);
    } else if (const std::vector<LedgerEntry> entries = EntriesIfLedger(bytes); !entries.empty()) {
      manifest.attachments.emplace(fmt::format("{}{:012}", kLedgerPrefix, entries.front().id), block);
      for (const LedgerEntry& entry : entries) records_of_input[entry.id] = entry.records;
    } else {
      DecodesAsAttachment(bytes, [&](std::string_view attachment) {
        const NodeListing listing = DecodeNodeListing(attachment);
        return !listing.nodes.empty() && listings.try_emplace(listing.input, block, std::ssize(listing.nodes)).second;
      });
    }
  }
  for (const auto& [input, listing] : listings) {
    if (records_of_input[input] != listing.second) continue;
    manifest.attachments.emplace(fmt::format("{}{:012}", kNodeListingPrefix, input), listing.first);
  }
  const auto guessed = static_cast<std::int64_t>(manifest.segments.size() + manifest.attachments.size() - labelled);
  if (guessed == 0) return;
  has_blocks_ = true;
  doubts_.push_back(
      fmt::format("{} of format 1 or 2 could be decoded but not checked, since the checksums were in the manifest; "
                  "any samples of nodes in those formats are lost",
                  Plural(guessed, "block")));
}

// Gives each node a list of just its sound blocks, so that neither a damaged block nor a damaged list costs the rest.
void Remains::MendSeries() {
  DamageLog log;
  std::map<std::string, SeriesBlocks> series;
  for (const std::string& node : NodesWithSeries(archive_)) {
    const bool is_listed = DamageLog().Try([&] { series[node] = ListSeriesBlocks(archive_, node); });
    if (!is_listed) losses_.push_back(fmt::format("the list of the samples of node {}", node));
    std::erase_if(series[node],
                  [&](const auto& entry) { return !log.Try([&] { ReadSeriesBlock(archive_, node, entry.second); }); });
    if (!is_listed) series[node] = labelled_series_[node];
  }
  if (!has_manifest_) series.merge(labelled_series_);
  std::ranges::copy(log.Sorted(), std::back_inserter(losses_));

  for (const auto& [node, blocks] : series) {
    ByteWriter stored;
    WriteCompressed(stored, EncodeSeriesBlocks(blocks));
    const BlockRef block{-1 - std::ssize(made_), Hash(stored.bytes())};
    made_[block.row] = stored.Take();
    archive_.manifest().attachments[std::string(kSeriesPrefix) + node] = block;
  }
}

}  // namespace effarchive
