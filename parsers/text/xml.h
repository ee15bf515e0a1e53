#pragma once

#include <algorithm>
#include <string_view>

namespace effarchive {

// A parsed tag takes many times the room of its text, so the limit on a piece's size does not bound memory.
// The dump of a database with gmetad's default archives has 400,000.
inline constexpr std::ptrdiff_t kMaxXmlTags = 2'500'000;

inline bool HasTooManyTags(std::string_view xml) {
  return std::ssize(xml) > kMaxXmlTags && std::ranges::count(xml, '<') > kMaxXmlTags;
}

}  // namespace effarchive
