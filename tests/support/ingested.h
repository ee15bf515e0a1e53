// From files to the jobs that the real program makes of them.
#pragma once

#include <string>

#include "support/shell.h"

namespace effarchive::testing {

class Ingested : public Shell {
 public:
  // The rows of a new archive as CSV, sorted and without their header.
  std::string JobsOf(const std::string& inputs, const std::string& columns) const {
    return Out("rm -f effarchive.db; effarchive ingest " + inputs + " && effarchive jobs --format csv --columns " +
               columns + " | sed 1d | sort");
  }
  std::string JobsIn(const std::string& text, const std::string& columns) const {
    return JobsOf(Write("input", text), columns);
  }
};

}  // namespace effarchive::testing
