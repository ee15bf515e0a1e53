#pragma once

#include <algorithm>
#include <optional>
#include <string_view>

#include "parsers/text/opening.h"

namespace effarchive {

// A parsed tag takes many times the room of its text, so the limit on a piece's size does not bound memory.
// The dump of a database with gmetad's default archives has 400,000.
inline constexpr std::ptrdiff_t kMaxXmlTags = 2'500'000;

inline bool HasTooManyTags(std::string_view xml) {
  return std::ssize(xml) > kMaxXmlTags && std::ranges::count(xml, '<') > kMaxXmlTags;
}

// Entities of a document's own can expand without bound, and neither rrdtool nor qstat declares any.
inline bool DeclaresXmlEntities(std::string_view text) {
  const auto opens = [](std::string_view line) { return Trim(line).starts_with('<') && Contains(line, "<!DOCTYPE"); };
  return Contains(FromOpeningLine(text, opens).value_or(""), "<!ENTITY");
}

// The text after `root`, such as `<rrd>`, if the first line has that tag.
inline std::optional<std::string_view> WithinXmlRoot(std::string_view text, std::string_view root) {
  const std::string_view line = FirstLine(text);
  if (!Trim(line).starts_with('<') || !Contains(line, root)) return std::nullopt;
  return text.substr(line.find(root) + root.size());
}

}  // namespace effarchive
