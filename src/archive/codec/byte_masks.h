// Leaves out the bytes that are zero, or that repeat the one before. That is most of what can be saved on a column's
// bytes, at a twentieth of zstd's work.
#pragma once

#include <cstddef>
#include <string>
#include <string_view>

namespace effarchive {

// Each whole 64 bytes get a Mode of two bits, and some a mask of the bytes that are kept. The rest are all kept.
template <class Bytes>
struct Masked {
  Bytes modes, masks, kept;
};

// The result points into `storage`.
Masked<std::string_view> Mask(std::string_view raw, Masked<std::string>& storage);
// Throws a NewerError unless it gives just `size` bytes.
void Unmask(const Masked<std::string_view>& masked, std::size_t size, std::string& raw);

}  // namespace effarchive
