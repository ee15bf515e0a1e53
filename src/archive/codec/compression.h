#pragma once

#include <string>
#include <string_view>

#include "archive/codec/bytes.h"

namespace effarchive {

// Reports read some streams again and again, so those are compressed only where it saves much.
enum class Favour { kSize, kReading };

// Writes `raw` through zstd, or as it is where that gains too little.
void WriteCompressed(ByteWriter& out, std::string_view raw, Favour favour = Favour::kSize);
// The same for the bytes of a column, which are mostly zeros, repeats or noise. Several times as quick.
void WriteMasked(ByteWriter& out, std::string_view raw, Favour favour = Favour::kSize);
// Reads either. The result points into the reader's bytes or into `storage`.
std::string_view ReadCompressed(ByteReader& in, std::string& storage);

}  // namespace effarchive
