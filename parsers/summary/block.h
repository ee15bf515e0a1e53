// Which lines of a text belong together as one summary.
#pragma once

#include <functional>
#include <optional>
#include <span>
#include <string_view>
#include <vector>

#include "model/source.h"
#include "parsers/summary/line.h"

namespace effarchive::summary {

struct Block {
  std::string_view text;   // From its first line to its last.
  std::string_view title;  // Empty if it has none.
  std::vector<Item> items;
  std::vector<std::string_view> other_lines;  // Those among its own whose labels are not known.
  std::optional<Source> tool;                 // Set by its reader, if seff, jobinfo or jobstats printed it.

  // The first of the job's own id and a title's; null if it names no job.
  const Item* id() const;
  bool Has(Field field) const;
  bool HasName(std::string_view name) const;
  // How many of run time, CPU time and memory it tells the use of.
  int CountUsage() const;
};

// Is given a block and the text after it, and returns how much of that it has read too.
using UseBlock = std::function<std::size_t(Block& block, std::string_view after)>;
void ForEachBlock(std::string_view text, std::span<const SiteLine> site_lines, const UseBlock& use);

}  // namespace effarchive::summary
