#include "analysis/review/pseudonyms.h"

#include <fmt/format.h>

#include <array>

#include "system/keyed_hash.h"

namespace effarchive {
namespace {

constexpr auto kPrefixOfColumn = std::to_array<std::pair<std::string_view, std::string_view>>({
    {"user", "user"},
    {"contact", "contact"},
    {"name", "job"},
    {"workload", "job"},
});

void ApplyPseudonymsTo(std::string_view key, Table& table) {
  for (std::size_t column = 0; column < table.headings.size(); ++column) {
    for (const auto& [name, prefix] : kPrefixOfColumn) {
      if (table.headings[column].name != name) continue;
      for (Row& row : table.rows) {
        if (!IsKnown(row[column])) continue;
        const std::uint64_t hash = KeyedHash(key, fmt::format("{}\n{}", prefix, TextOf(row[column])));
        row[column] = fmt::format("{}-{:010x}", prefix, hash >> 24U);
      }
    }
  }
}

}  // namespace

void ApplyPseudonyms(std::string_view secret, Document& document) {
  const std::string key = HashKeyOf(secret);
  for (Section& section : document.sections) {
    for (Block& block : section.blocks) {
      if (auto* table = std::get_if<Table>(&block)) ApplyPseudonymsTo(key, *table);
      if (auto* chart = std::get_if<Chart>(&block)) ApplyPseudonymsTo(key, chart->data);
    }
  }
}

}  // namespace effarchive
