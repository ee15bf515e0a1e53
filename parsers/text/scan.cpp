#include "parsers/text/scan.h"

#include <bit>

#include "base/strings.h"
#include "base/vector_dispatch.h"

// Highway compiles this file once for each instruction set.
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "parsers/text/scan.cpp"
#include <hwy/foreach_target.h>

#include <hwy/highway.h>

#include "base/vector_masks.h"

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
    bits |= BitsOf(tag, hn::Eq(bytes, hn::Set(tag, wanted))) << i;
  }
  return bits;
}

// The bit that stands for the end of the text, if that is within this block.
HWY_INLINE std::uint64_t EndBit(std::size_t remaining) { return remaining < 64 ? std::uint64_t{1} << remaining : 0; }

// A bit for each of 64 bytes that is one of the two.
HWY_INLINE std::uint64_t MatchesEither(const char* block, char one, char other) {
  const hn::CappedTag<std::uint8_t, 64> tag;
  std::uint64_t bits = 0;
  for (std::size_t i = 0; i < 64; i += hn::Lanes(tag)) {
    const auto bytes = hn::LoadU(tag, reinterpret_cast<const std::uint8_t*>(block + i));
    bits |= BitsOf(tag, hn::Or(hn::Eq(bytes, hn::Set(tag, one)), hn::Eq(bytes, hn::Set(tag, other)))) << i;
  }
  return bits;
}

// Writes the places of the lowest `kCount` bits, set or not: a loop that stops at the last is mostly mispredicted.
template <int kCount>
HWY_INLINE void TakePlaces(std::uint64_t& bits, std::size_t base, std::uint32_t*& out) {
#pragma GCC unroll 8
  for (int i = 0; i < kCount; ++i, bits &= bits - 1) {
    asm("" : "+r"(bits));  // Or the compiler branches on whether any are left after all.
    *out++ = static_cast<std::uint32_t>(base + std::countr_zero(bits));
  }
}

// Notes that a cell starts after each of a block's delimiters.
HWY_INLINE void NoteCells(std::uint64_t delimiters, std::size_t at, std::uint32_t* starts, std::size_t& count) {
  std::uint32_t* out = starts + count;
  count += std::popcount(delimiters);
#if HWY_TARGET == HWY_AVX3_DL
  const hn::Full512<std::uint32_t> tag;
  auto places = _mm512_maskz_compress_epi8(delimiters, hn::Iota(hn::Full512<std::uint8_t>(), 1).raw);
  do {
    const hn::Vec128<std::uint8_t> lowest{_mm512_castsi512_si128(places)};
    hn::StoreU(hn::Add(hn::PromoteTo(tag, lowest), hn::Set(tag, at)), tag, out);
    places = _mm512_alignr_epi32(places, places, 4);
  } while ((out += hn::Lanes(tag)) < starts + count);
#else
  TakePlaces<6>(delimiters, at + 1, out);
  while (out < starts + count) TakePlaces<4>(delimiters, at + 1, out);
#endif
}

std::size_t SplitPlainLine(std::string_view text, char delimiter, std::size_t cells, std::uint32_t* starts) {
  constexpr std::size_t kNotPlain = std::string_view::npos;
  std::size_t count = 1, at = 0;
  std::uint64_t stops = 0;
  for (; (stops = MatchesEither(text.data() + at, '\n', '"')) == 0 && at + 64 <= text.size(); at += 64) {
    NoteCells(Matches<64>(text.data() + at, delimiter), at, starts, count);
    if (count > cells) return kNotPlain;
  }
  stops |= EndBit(text.size() - at);
  NoteCells(Matches<64>(text.data() + at, delimiter) & (stops - 1) & ~stops, at, starts, count);
  const std::size_t size = at + std::countr_zero(stops);
  return count == cells && (size == text.size() || text[size] != '"') ? size : kNotPlain;
}

// Sets each bit that has an odd number of set bits at or below it.
HWY_INLINE std::uint64_t RunningParity(std::uint64_t bits) {
  for (int shift = 1; shift < 64; shift *= 2) bits ^= bits << shift;
  return bits;
}

CellCount SplitOutsideQuotes(std::string_view line, char delimiter, std::size_t most_cells, std::uint32_t* starts) {
  CellCount count;
  for (std::size_t at = 0; at < line.size() && count.cells <= most_cells; at += 64) {
    const std::uint64_t within = EndBit(line.size() - at) - 1;
    const std::uint64_t quotes = Matches<64>(line.data() + at, '"') & within;
    const std::uint64_t quoted = RunningParity(quotes) ^ (0 - count.quotes % 2);
    count.quotes += std::popcount(quotes);
    NoteCells(Matches<64>(line.data() + at, delimiter) & within & ~quoted, at, starts, count.cells);
  }
  return count;
}

std::uint64_t FindItemEnds(std::string_view list, std::size_t from, char separator) {
  const std::uint64_t end = EndBit(list.size() - from);
  return (Matches<64>(list.data() + from, separator) & (end - 1)) | end;
}

std::size_t FindLineWithoutId(std::string_view text, char delimiter) {
  for (std::size_t at = 0; at < text.size(); at += 64) {
    for (std::uint64_t ends = Matches<64>(text.data() + at, '\n'); ends != 0; ends &= ends - 1) {
      const std::size_t start = at + std::countr_zero(ends) + 1;
      if (start + 32 > text.size()) return std::min(start, text.size());
      const char* line = text.data() + start;
      const std::uint64_t stops = Matches<32>(line, delimiter) | Matches<32>(line, '\n') | Matches<32>(line, ' ');
      std::size_t digits = LeadingDigitsOfWord(line).count;
      if (digits == 8) digits += LeadingDigitsOfWord(line + 8).count;
      const bool is_id = digits > 0 && (line[digits] == delimiter || IsOneOf(line[digits], "._+"));
      if (!is_id || stops == 0 || line[std::countr_zero(stops)] != delimiter) return start;
    }
  }
  return text.size();
}

std::size_t FindLineOutsideJson(std::string_view text) {
  constexpr char kBraceBit = 0x20;
  if (text.starts_with('\n')) return 1;
  for (std::size_t at = 1; at + 1 < text.size(); at += 64) {
    const char* block = text.data() + at;
    const std::uint64_t may_close = Matches<64>(block - 1, '}', kBraceBit) | MatchesEither(block - 1, '\r', ' ');
    const std::uint64_t found = Matches<64>(block, '\n') & (may_close | ~Matches<64>(block + 1, ' '));
    if (found != 0) return std::min(at + std::countr_zero(found) + 1, text.size());
  }
  return text.size();
}

std::size_t CountLineFeeds(std::string_view text) {
  std::size_t count = 0, at = 0;
#pragma GCC unroll 4
  for (; at + 64 <= text.size(); at += 64) count += std::popcount(Matches<64>(text.data() + at, '\n'));
  return count + std::count(text.begin() + at, text.end(), '\n');
}

std::size_t FindIgnoringCase(std::string_view text, std::string_view word) {
  const hn::CappedTag<std::uint8_t, 32> tag;
  const auto is_letter = [&](const char* bytes, char letter) HWY_ATTR {
    constexpr char kCaseBit = 0x20;
    const auto lowered = hn::Or(hn::LoadU(tag, reinterpret_cast<const std::uint8_t*>(bytes)), hn::Set(tag, kCaseBit));
    return hn::Eq(lowered, hn::Set(tag, letter));
  };
  const char first = word.front(), last = word.back();
  const auto may_start = [&](std::size_t at) HWY_ATTR {
    return hn::And(is_letter(text.data() + at, first), is_letter(text.data() + at + word.size() - 1, last));
  };
  const std::size_t lanes = hn::Lanes(tag);
  for (std::size_t at = 0; at < text.size(); at += lanes) {
    for (; at + 4 * lanes < text.size(); at += 4 * lanes) {
      const auto in_first_half = hn::Or(may_start(at), may_start(at + lanes));
      if (!hn::AllFalse(tag, hn::Or(in_first_half, hn::Or(may_start(at + 2 * lanes), may_start(at + 3 * lanes)))))
        break;
    }
    std::uint64_t candidates = BitsOf(tag, may_start(at));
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

void FindJsonBrackets(std::string_view text, std::vector<std::uint32_t>& offsets) {
  constexpr char kBraceBit = 0x20;  // All that tells `{` from `[`.
  offsets.clear();
  bool is_in_string = false, is_escaped = false;
  for (std::size_t at = 0; at < text.size(); at += 64) {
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

std::size_t SplitPlainLine(std::string_view text, char delimiter, std::size_t cells, std::uint32_t* starts) {
  return EFFARCHIVE_VECTORISED(SplitPlainLine)(text, delimiter, cells, starts);
}

CellCount SplitOutsideQuotes(std::string_view line, char delimiter, std::size_t most_cells, std::uint32_t* starts) {
  return EFFARCHIVE_VECTORISED(SplitOutsideQuotes)(line, delimiter, most_cells, starts);
}

std::uint64_t FindItemEnds(std::string_view list, std::size_t from, char separator) {
  return EFFARCHIVE_VECTORISED(FindItemEnds)(list, from, separator);
}

std::size_t FindLineWithoutId(std::string_view text, char delimiter) {
  return EFFARCHIVE_VECTORISED(FindLineWithoutId)(text, delimiter);
}

std::size_t FindLineOutsideJson(std::string_view text) { return EFFARCHIVE_VECTORISED(FindLineOutsideJson)(text); }

std::size_t CountLineFeeds(std::string_view text) { return EFFARCHIVE_VECTORISED(CountLineFeeds)(text); }

std::size_t FindIgnoringCase(std::string_view text, std::string_view word) {
  return EFFARCHIVE_VECTORISED(FindIgnoringCase)(text, word);
}

bool HoldsLiteral(std::string_view text, std::string_view part) {
  return EFFARCHIVE_VECTORISED(HoldsLiteral)(text, part);
}

void FindJsonBrackets(std::string_view text, std::vector<std::uint32_t>& offsets) {
  EFFARCHIVE_VECTORISED(FindJsonBrackets)(text, offsets);
}

}  // namespace effarchive
#endif
