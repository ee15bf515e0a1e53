#include "base/error.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <numeric>
#include <utility>
#include <vector>

#include "base/strings.h"

namespace effarchive {
namespace {

std::size_t EditDistance(std::string_view a, std::string_view b) {
  std::vector<std::size_t> row(b.size() + 1);
  std::iota(row.begin(), row.end(), 0);
  for (const char letter : a) {
    std::size_t diagonal = row[0]++;
    for (std::size_t j = 1; j <= b.size(); ++j) {
      const std::size_t replaced = diagonal + (ToLower(letter) == ToLower(b[j - 1]) ? 0 : 1);
      diagonal = std::exchange(row[j], std::min({replaced, row[j] + 1, row[j - 1] + 1}));
    }
  }
  return row.back();
}

}  // namespace

Error UnknownName(std::string_view kind, std::string_view name, std::span<const std::string_view> known) {
  const std::string message = fmt::format("unknown {} '{}'", kind, name);
  const auto distance = [&](std::string_view candidate) {
    return name.size() >= 3 && candidate.starts_with(name) ? 1 : EditDistance(name, candidate);
  };
  const auto nearest = std::ranges::min_element(known, {}, distance);
  if (nearest != known.end() && distance(*nearest) <= std::max<std::size_t>(2, name.size() / 3)) {
    return Error(message, fmt::format("did you mean '{}'?", *nearest));
  }
  return Error(message, fmt::format("choose from: {}", fmt::join(known, ", ")));
}

}  // namespace effarchive
