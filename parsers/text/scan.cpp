#include "parsers/text/scan.h"

#include <bit>

#include "model/strings.h"
#include "model/vector_dispatch.h"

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

bool HoldsLiteral(std::string_view text, std::string_view part) {
  // Blanks are everywhere, so they would rule out few places.
  const std::size_t first = part.find_first_not_of(' ');
  const std::size_t last = part.find_last_not_of(' ');
  for (std::size_t at = 0; at + part.size() <= text.size(); at += 64) {
    const char* block = text.data() + at;
    for (std::uint64_t found = Matches<64>(block + first, part[first]) & Matches<64>(block + last, part[last]);
         found != 0; found &= found - 1) {
      const std::size_t offset = at + std::countr_zero(found);
      if (offset < text.size() && text.substr(offset, part.size()) == part) return true;
    }
  }
  return false;
}

// Sets each bit that has an odd number of set bits at or below it.
HWY_INLINE std::uint64_t RunningParity(std::uint64_t bits) {
  for (int shift = 1; shift < 64; shift *= 2) bits ^= bits << shift;
  return bits;
}

void FindJsonBrackets(std::string_view text, std::size_t from, std::vector<std::uint32_t>& offsets) {
  constexpr char kBraceBit = 0x20;  // All that tells `{` from `[`.
  offsets.clear();
  bool is_in_string = false, is_escaped = false;
  for (std::size_t at = from; at < text.size(); at += 64) {
    const char* block = text.data() + at;
    std::uint64_t strings = RunningParity(Matches<64>(block, '"')) ^ (is_in_string ? ~std::uint64_t{0} : 0);
    // Escapes and broken strings are rare, and are followed byte by byte.
    if (is_escaped || Matches<64>(block, '\\') != 0 || (Matches<64>(block, '\n') & strings) != 0) {
      strings = 0;
      for (int i = 0; i < 64; ++i) {
        is_in_string = block[i] != '\n' && is_in_string != (block[i] == '"' && !is_escaped);
        is_escaped = is_in_string && !is_escaped && block[i] == '\\';
        strings |= std::uint64_t{is_in_string} << i;
      }
    }
    is_in_string = (strings >> 63) != 0;
    std::uint64_t found = Matches<64>(block, '{', kBraceBit) | Matches<64>(block, '}', kBraceBit);
    for (found &= ~strings & (EndBit(text.size() - at) - 1); found != 0; found &= found - 1) {
      offsets.push_back(static_cast<std::uint32_t>(at + std::countr_zero(found)));
    }
  }
}

}  // namespace effarchive::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace effarchive {

LineScan ScanLine(std::string_view text, char delimiter, std::span<std::uint32_t> offsets) {
  return EFFARCHIVE_VECTORISED(ScanLine)(text, delimiter, offsets);
}

std::size_t CountLineFeeds(std::string_view text) { return EFFARCHIVE_VECTORISED(CountLineFeeds)(text); }

std::size_t FindIgnoringCase(std::string_view text, std::string_view word) {
  return EFFARCHIVE_VECTORISED(FindIgnoringCase)(text, word);
}

bool HoldsLiteral(std::string_view text, std::string_view part) {
  return EFFARCHIVE_VECTORISED(HoldsLiteral)(text, part);
}

void FindJsonBrackets(std::string_view text, std::size_t from, std::vector<std::uint32_t>& offsets) {
  EFFARCHIVE_VECTORISED(FindJsonBrackets)(text, from, offsets);
}

}  // namespace effarchive
#endif
