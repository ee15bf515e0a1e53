#include "archive/codec/byte_masks.h"

#include <array>
#include <bit>
#include <cstring>

#include "archive/codec/bytes.h"
#include "base/strings.h"
#include "base/vector_dispatch.h"

// Highway compiles this file once for each instruction set.
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "archive/codec/byte_masks.cpp"
#include <hwy/foreach_target.h>

#include <hwy/highway.h>

#include "base/vector_masks.h"

HWY_BEFORE_NAMESPACE();
namespace effarchive::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

constexpr std::size_t kChunk = 64;
constexpr int kMostKeptUnderMask = 52;  // The mask costs eight bytes.

// The archive stores these numbers.
enum Mode : std::uint8_t {
  kAllKept,
  kAllAlike,     // One is kept.
  kZerosLeft,    // Those that the mask leaves out are zero.
  kRepeatsLeft,  // They repeat the byte before.
};

// For each mask of eight bits, where each of eight bytes is taken from.
using Picks = std::array<std::array<std::uint8_t, 8>, 256>;
constexpr std::uint8_t kPickZero = 0x80;

constexpr Picks kKeepingPicks = [] {
  Picks picks{};
  for (unsigned mask = 0; mask < picks.size(); ++mask) {
    for (unsigned rest = mask, i = 0; rest != 0; rest &= rest - 1) picks[mask][i++] = std::countr_zero(rest);
  }
  return picks;
}();

// These count from the last byte that was kept before the eight.
constexpr Picks RestoringPicks(Mode mode) {
  Picks picks{};
  for (unsigned mask = 0; mask < picks.size(); ++mask) {
    for (unsigned i = 0; i < 8; ++i) {
      const bool is_zero = mode == kZerosLeft && (mask >> i & 1) == 0;
      picks[mask][i] = is_zero ? kPickZero : std::popcount(mask & ((2U << i) - 1));
    }
  }
  return picks;
}
constexpr std::array kRestoringPicks{RestoringPicks(kZerosLeft), RestoringPicks(kRepeatsLeft)};

// Writes eight bytes, picked from the first `kSourceSize`.
template <std::size_t kSourceSize>
HWY_INLINE void Pick(const char* source, const std::array<std::uint8_t, 8>& picks, char* target) {
#if HWY_TARGET == HWY_SCALAR
  for (const std::uint8_t pick : picks) *target++ = pick == kPickZero ? '\0' : source[pick];
#else
  const hn::Full64<std::uint8_t> tag;
  const auto bytes =
      hn::LoadU(hn::FixedTag<std::uint8_t, kSourceSize>(), reinterpret_cast<const std::uint8_t*>(source));
  hn::StoreU(hn::TableLookupBytesOr0(bytes, hn::LoadU(tag, picks.data())), tag,
             reinterpret_cast<std::uint8_t*>(target));
#endif
}

// Writes the bytes of a chunk that the mask names, and up to a chunk's worth of others after them.
HWY_INLINE char* Keep(const char* chunk, std::uint64_t mask, char* kept) {
#if HWY_TARGET == HWY_AVX3_DL
  _mm512_storeu_si512(kept, _mm512_maskz_compress_epi8(mask, _mm512_loadu_si512(chunk)));
  return kept + std::popcount(mask);
#else
  for (std::size_t at = 0; at < kChunk; at += 8) {
    Pick<8>(chunk + at, kKeepingPicks[mask >> at & 0xff], kept);
    kept += std::popcount(mask >> at & 0xff);
  }
  return kept;
#endif
}

struct ChunkMasks {
  std::uint64_t not_zero, changed;
};

HWY_INLINE ChunkMasks Survey(const char* chunk) {
  const hn::CappedTag<std::uint8_t, 32> tag;
  const auto load = [&](std::size_t at)
                        HWY_ATTR { return hn::LoadU(tag, reinterpret_cast<const std::uint8_t*>(chunk + at)); };
  std::uint64_t zeros = 0, repeats = 0;
  for (std::size_t i = 0; i < kChunk; i += hn::Lanes(tag)) {
    zeros |= BitsOf(tag, hn::Eq(load(i), hn::Zero(tag))) << i;
    const std::size_t later = std::min(i + 1, kChunk - hn::Lanes(tag));
    repeats |= BitsOf(tag, hn::Eq(load(later), load(later - 1))) << later;
  }
  return {~zeros, ~repeats};
}

Masked<std::string_view> Mask(std::string_view raw, Masked<std::string>& storage) {
  const std::size_t chunks = raw.size() / kChunk;
  storage.modes.assign((chunks + 3) / 4, '\0');
  storage.masks.resize(std::max(storage.masks.size(), 8 * chunks));
  storage.kept.resize(std::max(storage.kept.size(), raw.size()));
  char *modes = storage.modes.data(), *masks = storage.masks.data(), *kept = storage.kept.data();
  for (std::size_t i = 0; i < chunks; ++i) {
    const char* chunk = raw.data() + i * kChunk;
    __builtin_prefetch(chunk + 16 * kChunk);  // A column has left the cache by the time it is written.
    const auto [not_zero, changed] = Survey(chunk);
    const std::uint64_t mask = std::popcount(not_zero) <= std::popcount(changed) ? not_zero : changed;
    Mode mode = mask == not_zero ? kZerosLeft : kRepeatsLeft;
    if (changed == 1) {
      mode = kAllAlike;
      *kept++ = *chunk;
    } else if (std::popcount(mask) > kMostKeptUnderMask) {
      mode = kAllKept;
      kept = static_cast<char*>(std::memcpy(kept, chunk, kChunk)) + kChunk;
    } else {
      masks = static_cast<char*>(std::memcpy(masks, &mask, sizeof mask)) + sizeof mask;
      kept = Keep(chunk, mask, kept);
    }
    modes[i / 4] = static_cast<char>(modes[i / 4] | mode << 2 * (i % 4));
  }
  kept += raw.copy(kept, kChunk, chunks * kChunk);
  return {storage.modes, {storage.masks.data(), masks}, {storage.kept.data(), kept}};
}

void Unmask(const Masked<std::string_view>& masked, std::size_t size, std::string& raw) {
  const std::size_t chunks = size / kChunk;
  Require(masked.modes.size() == (chunks + 3) / 4, "a stream's size is wrong");
  raw.resize(size);
  ByteReader masks(masked.masks), kept(masked.kept);
  std::array<char, 1 + kChunk + 16> padded{};
  for (std::size_t i = 0; i < chunks; ++i) {
    char* chunk = raw.data() + i * kChunk;
    const auto mode = static_cast<Mode>(masked.modes[i / 4] >> 2 * (i % 4) & 3);
    if (mode == kAllKept) {
      std::memcpy(chunk, kept.Raw(kChunk).data(), kChunk);
    } else if (mode == kAllAlike) {
      std::memset(chunk, kept.Raw(1).front(), kChunk);
    } else {
      const auto mask = LoadWord<std::uint64_t>(masks.Raw(8).data());
      const bool is_near_edge = kept.size() < padded.size() || kept.size() == masked.kept.size();
      const std::string_view bytes = kept.Raw(std::popcount(mask));
      if (is_near_edge) bytes.copy(&padded[1], kChunk);
      const char* source = is_near_edge ? padded.data() : bytes.data() - 1;
      for (std::size_t at = 0; at < kChunk; at += 8) {
        Pick<16>(source, kRestoringPicks[mode - kZerosLeft][mask >> at & 0xff], chunk + at);
        source += std::popcount(mask >> at & 0xff);
      }
    }
  }
  kept.Raw(size % kChunk).copy(raw.data() + chunks * kChunk, kChunk);
  Require(masks.empty() && kept.empty(), "a stream's size is wrong");
}

}  // namespace effarchive::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace effarchive {

Masked<std::string_view> Mask(std::string_view raw, Masked<std::string>& storage) {
  return EFFARCHIVE_VECTORISED(Mask)(raw, storage);
}

void Unmask(const Masked<std::string_view>& masked, std::size_t size, std::string& raw) {
  EFFARCHIVE_VECTORISED(Unmask)(masked, size, raw);
}

}  // namespace effarchive
#endif
