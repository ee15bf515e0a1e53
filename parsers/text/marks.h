#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <string_view>
#include <vector>

namespace effarchive {

// Looks for many words at once, in any letter case, in one pass over a text.
class MarkFinder {
 public:
  static constexpr std::size_t kMostGroups = 40;
  // For each group, where the first of its marks stands; npos if none does.
  using Places = std::array<std::size_t, kMostGroups>;

  // The marks are in lower case, and the empty ones are left out. One of under five bytes costs a pass of its own, and
  // should hold no letter.
  void Add(std::size_t group, std::span<const std::string_view> marks);

  // Needs kPiecePadding.
  Places Find(std::string_view text) const;

 private:
  // Four bytes of a mark. It has two that overlap, so only every other place in a text need be looked at.
  struct Clue {
    std::uint32_t bytes;
    std::string_view mark;
    std::uint8_t offset, group;
  };

  std::array<std::uint8_t, 32768> list_of_hash_{};  // Counts from 1.
  std::vector<std::vector<Clue>> lists_;
  std::vector<Clue> short_marks_;
};

}  // namespace effarchive
