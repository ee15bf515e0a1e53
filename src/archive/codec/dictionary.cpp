#include "archive/codec/dictionary.h"

#include <algorithm>
#include <bit>
#include <utility>

#include "base/strings.h"

namespace effarchive {

[[gnu::always_inline]] inline std::uint64_t DictionaryWriter::CodeOf(Text text) {
  if (!text) return kEmptyTextCode;
  const auto hash = static_cast<std::uint32_t>(text.hash());
  const std::size_t mask = slots_.size() - 1;
  for (std::size_t i = hash & mask;; i = (i + 1) & mask) {
    Slot& slot = slots_[i];
    if (slot.code == 0) return Add(text, slot);
    if (slot.hash == hash && SameBytes({strings_.bytes().data() + slot.start, slot.size}, text.view()))
      return slot.code;
  }
}

void DictionaryWriter::Encode(const TileValues& texts, const TileValues& predictions, TileValues& codes) {
  const std::uint64_t unpredicted = RowsThatDiffer(texts.data(), predictions.data());
  const std::uint64_t repeats = unpredicted & unpredicted << 1 & RowsLikeTheOneBefore(texts);
  if (repeats == kAllRows << 1) return codes.fill(CodeOf(std::bit_cast<Text>(texts.front())));
  codes = kBlankTile;
  for (std::uint64_t rows = unpredicted & ~repeats; rows != 0; rows &= rows - 1) {
    __builtin_prefetch(&slots_[std::bit_cast<Text>(texts[std::countr_zero(rows)]).hash() & (slots_.size() - 1)]);
  }
  for (std::uint64_t rows = unpredicted & ~repeats; rows != 0; rows &= rows - 1) {
    const int i = std::countr_zero(rows);
    codes[i] = CodeOf(std::bit_cast<Text>(texts[i]));
  }
  for (std::uint64_t rows = repeats; rows != 0; rows &= rows - 1) {
    const int i = std::countr_zero(rows);
    // From the first of the repeats, since the one before may still be on its way to memory.
    codes[i] = codes[std::bit_width(~repeats & ((std::uint64_t{1} << i) - 1)) - 1];
  }
}

std::uint64_t DictionaryWriter::Add(Text text, Slot& empty) {
  const std::uint32_t code = next_code_++, size = text.view().size();
  strings_.String(text.view());
  empty = {static_cast<std::uint32_t>(text.hash()), code, static_cast<std::uint32_t>(strings_.bytes().size() - size),
           size};
  if (3 * std::size_t{next_code_} < slots_.size()) return code;
  for (const Slot& slot : std::exchange(slots_, std::vector<Slot>(2 * slots_.size()))) {
    if (slot.code == 0) continue;
    std::size_t i = slot.hash % slots_.size();
    while (slots_[i].code != 0) i = (i + 1) % slots_.size();
    slots_[i] = slot;
  }
  return code;
}

void DictionaryWriter::Clear() {
  if (std::exchange(next_code_, kFirstDictionaryCode) > kFirstDictionaryCode) std::ranges::fill(slots_, Slot());
  strings_.Clear();
}

DictionaryReader::DictionaryReader(std::string_view strings, TextPool& texts) : texts_(kFirstDictionaryCode) {
  for (ByteReader in(strings); !in.empty();) texts_.push_back(texts.Store(in.String()));
}

void DictionaryReader::Decode(const TileValues& codes, const TileValues& predictions, TileValues& texts) const {
  const std::span<const Text> known = texts_;
#pragma GCC unroll 4
  for (std::size_t i = 0; i < kTileSize; ++i) {
    Require(codes[i] < known.size(), "a text is not in its dictionary");
    texts[i] = std::bit_cast<std::uint64_t>(known[codes[i]]);
  }
  if (&predictions == &kBlankTile) return;
  for (std::size_t i = 0; i < kTileSize; ++i) texts[i] |= predictions[i] & (0 - std::uint64_t{codes[i] == 0});
}

}  // namespace effarchive
