// Formats 1 and 2 cut their segments at fixed numbers, whatever lay between.
#pragma once

#include "archive/codec/bytes.h"
#include "archive/store/manifest.h"

namespace effarchive {

inline constexpr std::int64_t kNumbersInOldSegment = 8192;

// From what follows the checksum.
Manifest DecodeOldManifest(ByteReader& in);

}  // namespace effarchive
