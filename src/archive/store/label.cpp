#include "archive/store/label.h"

#include "archive/codec/bytes.h"
#include "archive/store/format.h"
#include "archive/store/segment.h"
#include "base/strings.h"
#include "base/text.h"

namespace effarchive {

BlockLabel LabelOfRecords(const PlaceSpan& places) {
  ByteWriter name;
  CodeSpan(name, places);
  return {BlockLabel::Kind::kRecords, name.Take()};
}

PlaceSpan PlacesOfRecords(const BlockLabel& label) {
  ByteReader name(label.name);
  PlaceSpan places;
  CodeSpan(name, places);
  return places;
}

std::string EncodeLabel(const BlockLabel& label, std::uint64_t block_hash) {
  if (label.kind == BlockLabel::Kind::kDerived) return {};
  ByteWriter body;
  body.Fields(kFormatVersion, static_cast<int>(label.kind), label.name, label.zone);
  const std::uint64_t checksum = Hash(body.bytes()) ^ block_hash;
  return std::string(reinterpret_cast<const char*>(&checksum), sizeof checksum) + body.bytes();
}

std::optional<BlockLabel> DecodeLabel(std::string_view bytes, std::uint64_t block_hash) {
  if (bytes.empty()) return BlockLabel();
  if (bytes.size() < sizeof block_hash) return std::nullopt;
  const std::string_view body = bytes.substr(sizeof block_hash);
  if (LoadWord<std::uint64_t>(bytes.data()) != (Hash(body) ^ block_hash)) return std::nullopt;
  ByteReader in(body);
  CheckFormatVersion(static_cast<std::int64_t>(in.Varint()));
  const std::uint64_t kind = in.Varint();
  Require(kind <= static_cast<std::uint64_t>(BlockLabel::Kind::kSamples), "a label has an unknown kind");
  BlockLabel label{static_cast<BlockLabel::Kind>(kind)};
  in.Fields(label.name, label.zone);
  return label;
}

}  // namespace effarchive
