// What one line of a summary may be, within any frame, comment sign or quotation mark.
#pragma once

#include <span>
#include <string_view>
#include <vector>

#include "parsers/summary/site_lines.h"

namespace effarchive::summary {

struct Line {
  enum class Kind {
    kGap,         // Empty, a rule, or a framed heading that says nothing.
    kValues,      // `Cores: 4`, `Memory Requested: 4GB   Memory Used: 1GB`, `Limits: nodes=1:ppn=8,walltime=01:00:00`
    kOtherLabel,  // `Service Units: 0.04`
    kHeading,     // `Resources requested:`
    kTitle,       // `Job Resource Usage Summary for 123.head`, whose id is a value.
    kText,
  };
  Kind kind = Kind::kText;
  Side side = Side::kUnsaid;  // Of a heading.
  std::string_view text;      // Without its frame.
};

// What stands above a line.
struct Above {
  Side side = Side::kUnsaid;
  bool has_title = false;
};

// Adds the line's values to `items`.
Line ReadLine(std::string_view line, Above above, std::span<const SiteLine> site_lines, std::vector<Item>& items);

// Whether the text holds one of the blank-separated `words`, which are in lower case, in any case.
// Needs kPiecePadding.
bool Mentions(std::string_view text, std::string_view words);

// Whether it is `123.head`, and not an id of Slurm's.
bool NamesPbsServer(std::string_view id);

}  // namespace effarchive::summary
