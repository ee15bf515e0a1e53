// A column of texts is stored as codes, and each distinct text once.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "archive/codec/bytes.h"
#include "archive/codec/tile_kernels.h"
#include "base/text.h"

namespace effarchive {

// A text's code is 0 where it equals its prediction, 1 where it is empty though its prediction is not, and else its
// place in the dictionary plus 2. In a tile, a Text stands as the word that it is made of.
inline constexpr std::uint64_t kEmptyTextCode = 1, kFirstDictionaryCode = 2;

class DictionaryWriter {
 public:
  void Encode(const TileValues& texts, const TileValues& predictions, TileValues& codes);
  const std::string& strings() const { return strings_.bytes(); }
  void Clear();

 private:
  struct Slot {
    std::uint32_t hash = 0, code = 0;
    std::uint32_t start = 0, size = 0;  // In strings_, which is more often in the cache than the text itself is.
  };
  std::uint64_t CodeOf(Text text);
  std::uint64_t Add(Text text, Slot& empty);

  std::vector<Slot> slots_ = std::vector<Slot>(64);
  std::uint32_t next_code_ = kFirstDictionaryCode;
  ByteWriter strings_;
};

class DictionaryReader {
 public:
  DictionaryReader() = default;
  DictionaryReader(std::string_view strings, TextPool& texts);

  void Decode(const TileValues& codes, const TileValues& predictions, TileValues& texts) const;

 private:
  std::vector<Text> texts_;
};

}  // namespace effarchive
