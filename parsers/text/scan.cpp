#include "parsers/text/scan.h"

#include <bit>

#include "model/strings.h"

// Highway compiles this file once for each instruction set.
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "parsers/text/scan.cpp"
#include <hwy/foreach_target.h>

#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace effarchive::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

// A bit for each of `kBytes` bytes that equals `wanted` once the bits of `ignored` are set.
template <std::size_t kBytes>
HWY_INLINE std::uint64_t Matches(const char* block, char wanted, char ignored = 0) {
  const hn::CappedTag<std::uint8_t, kBytes> tag;
  std::uint64_t bits = 0;
  for (std::size_t i = 0; i < kBytes; i += hn::Lanes(tag)) {
    const auto bytes = hn::Or(hn::LoadU(tag, reinterpret_cast<const std::uint8_t*>(block + i)), hn::Set(tag, ignored));
    std::uint64_t part = 0;
    hn::StoreMaskBits(tag, hn::Eq(bytes, hn::Set(tag, wanted)), reinterpret_cast<std::uint8_t*>(&part));
    bits |= part << i;
  }
  return bits;
}

// The bit that stands for the end of the text, if that is within this block.
HWY_INLINE std::uint64_t EndBit(std::size_t remaining) { return remaining < 64 ? std::uint64_t{1} << remaining : 0; }

LineScan ScanLine(std::string_view text, char delimiter, std::span<std::uint32_t> offsets) {
  std::size_t count = 0;
  std::uint64_t quotes = 0;
  for (std::size_t at = 0;; at += 64) {
    const char* block = text.data() + at;
    const std::uint64_t ends = Matches<64>(block, '\n') | EndBit(text.size() - at);
    const std::uint64_t in_line = (ends - 1) & ~ends;
    quotes |= Matches<64>(block, '"') & in_line;
    std::uint64_t found = Matches<64>(block, delimiter) & in_line;
    std::uint32_t* out = offsets.data() + std::min(count, offsets.size() - kOffsetSlack);
    count += std::popcount(found);
    // Eight at a time, needed or not: a loop that stops at the last one is mispredicted in most blocks.
    do {
#pragma GCC unroll 8
      for (int i = 0; i < 8; ++i, found &= found - 1) *out++ = static_cast<std::uint32_t>(at + std::countr_zero(found));
    } while (found != 0);
    if (ends != 0) return {at + std::countr_zero(ends), count, quotes != 0};
  }
}

std::size_t CountLineFeeds(std::string_view text) {
  std::size_t count = 0;
  for (std::size_t at = 0; at < text.size(); at += 64) {
    count += std::popcount(Matches<64>(text.data() + at, '\n') & (EndBit(text.size() - at) - 1));
  }
  return count;
}

std::size_t FindIgnoringCase(std::string_view text, std::string_view word) {
  constexpr char kCaseBit = 0x20;
  for (std::size_t at = 0; at < text.size(); at += 32) {
    std::uint64_t candidates = Matches<32>(text.data() + at, word.front(), kCaseBit) &
                               Matches<32>(text.data() + at + word.size() - 1, word.back(), kCaseBit);
    for (; candidates != 0; candidates &= candidates - 1) {
      const std::size_t offset = at + std::countr_zero(candidates);
      if (offset < text.size() && EqualsIgnoringCase(text.substr(offset, word.size()), word)) return offset;
    }
  }
  return std::string_view::npos;
}

}  // namespace effarchive::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace effarchive {

HWY_EXPORT(ScanLine);
HWY_EXPORT(CountLineFeeds);
HWY_EXPORT(FindIgnoringCase);

LineScan ScanLine(std::string_view text, char delimiter, std::span<std::uint32_t> offsets) {
  return HWY_DYNAMIC_DISPATCH(ScanLine)(text, delimiter, offsets);
}

std::size_t CountLineFeeds(std::string_view text) { return HWY_DYNAMIC_DISPATCH(CountLineFeeds)(text); }

std::size_t FindIgnoringCase(std::string_view text, std::string_view word) {
  return HWY_DYNAMIC_DISPATCH(FindIgnoringCase)(text, word);
}

}  // namespace effarchive
#endif
