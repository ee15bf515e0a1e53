#include "parsers/text/marks.h"

#include "base/strings.h"

namespace effarchive {
namespace {

std::uint32_t FoldedBytes(const char* text) { return LoadWord<std::uint32_t>(text) | 0x2020'2020; }
std::size_t HashOfBytes(std::uint32_t bytes) { return (bytes * 0x9E37'79B1) >> 17; }

// Where the five bytes start that ordinary text is least likely to hold.
std::size_t RarestPart(std::string_view mark) {
  constexpr std::string_view kCommonestFirst = " etaisonrlmcdpuhgf";
  const auto rarity = [&](std::size_t start) {
    std::size_t sum = 0;
    for (const char c : mark.substr(start, 5)) sum += std::min(kCommonestFirst.find(c), kCommonestFirst.size());
    return sum;
  };
  std::size_t best = 0;
  for (std::size_t start = 1; start + 5 <= mark.size(); ++start) best = rarity(start) > rarity(best) ? start : best;
  return best;
}

}  // namespace

void MarkFinder::Add(std::size_t group, std::span<const std::string_view> marks) {
  for (const std::string_view mark : marks) {
    const auto index = static_cast<std::uint8_t>(group);
    if (mark.size() <= sizeof(std::uint32_t)) {
      if (!mark.empty()) short_marks_.push_back({0, mark, 0, index});
      continue;
    }
    for (const std::size_t offset : {RarestPart(mark), RarestPart(mark) + 1}) {
      const std::uint32_t bytes = FoldedBytes(mark.data() + offset);
      std::uint8_t& list = list_of_hash_[HashOfBytes(bytes)];
      if (list == 0) list = static_cast<std::uint8_t>((lists_.emplace_back(), lists_.size()));
      lists_[list - 1].push_back({bytes, mark, static_cast<std::uint8_t>(offset), index});
    }
  }
}

MarkFinder::Places MarkFinder::Find(std::string_view text) const {
  Places places;
  places.fill(std::string_view::npos);
  for (const Clue& clue : short_marks_) places[clue.group] = std::min(places[clue.group], text.find(clue.mark));

  const auto list_at = [&](std::size_t at) { return list_of_hash_[HashOfBytes(FoldedBytes(text.data() + at))]; };
  const auto follow_clues = [&](std::size_t at) {
    for (const Clue& clue : lists_[list_at(at) - 1]) {
      const std::size_t start = at - clue.offset;
      if (clue.bytes != FoldedBytes(text.data() + at) || start >= std::min(places[clue.group], text.size())) continue;
      if (EqualsIgnoringCase(text.substr(start, clue.mark.size()), clue.mark)) places[clue.group] = start;
    }
  };
  for (std::size_t block = 0; block < text.size(); block += 8) {
    if ((list_at(block) | list_at(block + 2) | list_at(block + 4) | list_at(block + 6)) == 0) continue;
    for (std::size_t at = block; at < block + 8; at += 2) {
      if (list_at(at) != 0) follow_clues(at);
    }
  }
  return places;
}

}  // namespace effarchive
