#pragma once

#include <set>
#include <string>
#include <vector>

#include "model/input_set.h"
#include "query/window.h"

namespace effarchive {

// What `forget` is to remove: either what some inputs alone brought, or the jobs that pass every test given.
struct Unwanted {
  std::set<InputId> inputs;

  std::vector<std::string> users, accounts, clusters;
  Window period;  // A job must lie wholly inside it, so that no figure of another time changes.

  bool HasJob(const Job& job) const;
  // Whether a set of model/input_set.h has no input but these.
  bool HasAllOf(Text input_set) const;
};

}  // namespace effarchive
