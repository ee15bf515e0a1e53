// A site's own description of its summary, from the settings: `Your job ran {elapsed} on {cpus} cores`.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "parsers/summary/labels.h"

namespace effarchive::summary {

// One labelled value of a summary. Both texts are views into the input.
struct Item {
  Label label;
  std::string_view name, value;
  bool is_site_line = false;  // The site has said what it means, so it is not doubted.
};

class SiteLine {
 public:
  // Throws an Error for a label that is not known. `{}` stands for a value that is not wanted.
  explicit SiteLine(std::string_view pattern);

  // Adds the line's values, if it starts as the pattern does. Any run of blanks matches any other.
  bool Match(std::string_view line, std::vector<Item>& items) const;

  const std::string& pattern() const { return pattern_; }

 private:
  // A value, and the text that follows it.
  struct Part {
    Label label;
    std::string after;
  };

  std::string pattern_, start_;
  std::vector<Part> parts_;
};

}  // namespace effarchive::summary
