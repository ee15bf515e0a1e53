#pragma once

#include <string_view>

#include "model/record.h"

namespace effarchive {

// As much of a record as is told of a figure that it gave. It outlasts the record, though not its texts.
struct Origin {
  Source source = Source::kSacct;
  Text step, inputs;
  Number nodes;

  static Origin Of(const Record& record) { return {record.source, record.step, record.inputs, record.nodes}; }
};

// A value with where it came from, or why there is none.
struct Figure {
  Number value;
  std::string_view rule;
  Origin origin;  // Of a known value: the record that gave it, or one of those that did.
};

}  // namespace effarchive
