// Beside each block stands a label with what the manifest knows of it, so that a salvage can do without the manifest.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "model/place.h"

namespace effarchive {

struct BlockLabel {
  // The archive stores these numbers. Jobs and subtotals are derived again, so their label is empty.
  enum class Kind : std::uint8_t { kDerived, kRecords, kAttachment, kSamples };

  Kind kind = Kind::kDerived;
  std::string name;  // An attachment's name, or what LabelOfRecords or series.h makes of a block.
  std::string zone;  // The archive's.
};

// By the places of the first and the last record.
BlockLabel LabelOfRecords(const PlaceSpan& places);
PlaceSpan PlacesOfRecords(const BlockLabel& label);

// With the format's version, and a checksum over both the label and its block.
std::string EncodeLabel(const BlockLabel& label, std::uint64_t block_hash);
// Nothing if either is damaged. Throws a NewerError.
std::optional<BlockLabel> DecodeLabel(std::string_view bytes, std::uint64_t block_hash);

}  // namespace effarchive
