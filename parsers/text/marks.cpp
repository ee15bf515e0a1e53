#include "parsers/text/marks.h"

#include "model/strings.h"

namespace effarchive {
namespace {

std::uint32_t FoldedBytes(const char* text) { return LoadWord<std::uint32_t>(text) | 0x2020'2020; }
std::size_t HashOfBytes(std::uint32_t bytes) { return (bytes * 0x9E37'79B1) >> 19; }

}  // namespace

void MarkFinder::Add(std::size_t group, std::span<const std::string_view> marks) {
  for (const std::string_view mark : marks) {
    const auto index = static_cast<std::uint8_t>(group);
    if (mark.size() <= sizeof(std::uint32_t)) {
      if (!mark.empty()) short_marks_.push_back({0, mark, 0, index});
      continue;
    }
    for (const std::uint8_t offset : {0, 1}) {
      const std::uint32_t bytes = FoldedBytes(mark.data() + offset);
      std::uint8_t& list = list_of_hash_[HashOfBytes(bytes)];
      if (list == 0) list = static_cast<std::uint8_t>((lists_.emplace_back(), lists_.size()));
      lists_[list - 1].push_back({bytes, mark, offset, index});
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
