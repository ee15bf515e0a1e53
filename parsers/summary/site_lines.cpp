#include "parsers/summary/site_lines.h"

#include <fmt/format.h>

#include "base/error.h"
#include "base/strings.h"

namespace effarchive::summary {
namespace {

// Removes `literal` from the front of `text`, whatever blanks either has.
bool ConsumeLiteral(std::string_view& text, std::string_view literal) {
  std::string_view rest = text;
  for (const char c : literal) {
    if (IsBlank(c)) continue;
    rest = Trim(rest);
    if (!Consume(rest, {&c, 1})) return false;
  }
  text = Trim(rest);
  return true;
}

// Removes a value and the literal after it. Two values are parted by a blank, and the last runs to the line's end.
std::optional<std::string_view> TakeValueBefore(std::string_view& text, std::string_view literal, bool is_last) {
  const std::string_view start = text;
  if (Trim(literal).empty()) {
    const std::string_view value = text.substr(0, is_last ? text.size() : text.find_first_of(" \t"));
    text = Trim(text.substr(value.size()));
    return value;
  }
  for (; !text.empty(); text.remove_prefix(1)) {
    const std::string_view value = start.substr(0, start.size() - text.size());
    const bool is_apart = !IsBlank(literal.front()) || IsBlank(text.front());
    if (is_apart && ConsumeLiteral(text, literal)) return Trim(value);
  }
  return std::nullopt;
}

}  // namespace

SiteLine::SiteLine(std::string_view pattern) : pattern_(pattern) {
  if (!Contains(pattern, "{") || std::ranges::count(pattern, '{') != std::ranges::count(pattern, '}')) {
    throw Error(fmt::format("'{}' should have a label in braces, as in 'Time spent: {{elapsed}}'", pattern));
  }
  start_ = TakeUntil(pattern, '{');
  while (!pattern.empty()) {
    const std::string_view name = Trim(TakeUntil(pattern, '}'));
    parts_.push_back({FindLabel(name), std::string(TakeUntil(pattern, '{'))});
    if (!name.empty() && parts_.back().label.field == Field::kNone) throw UnknownName("label", name, UsualLabels());
  }
  const auto has_words = [](const Part& part) { return !Trim(part.after).empty(); };
  if (Trim(start_).empty() && std::ranges::none_of(parts_, has_words)) {
    throw Error(fmt::format("'{}' should have some of the line's own words, or it would fit every line", pattern_));
  }
}

bool SiteLine::Match(std::string_view line, std::vector<Item>& items) const {
  constexpr std::size_t kLongestLine = 1024;
  if (line.size() > kLongestLine || !ConsumeLiteral(line, start_)) return false;
  const std::size_t before = items.size();
  for (const Part& part : parts_) {
    const std::optional<std::string_view> value = TakeValueBefore(line, part.after, &part == &parts_.back());
    if (!value) {
      items.resize(before);
      return false;
    }
    if (part.label.field != Field::kNone) items.push_back({part.label, value->substr(0, 0), *value, true});
  }
  return true;
}

}  // namespace effarchive::summary
