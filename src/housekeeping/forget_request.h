#pragma once

#include <array>
#include <set>
#include <string>
#include <vector>

#include "archive/forgotten.h"
#include "model/input_set.h"
#include "query/filter/window.h"

namespace effarchive {

// What `forget` is to remove: either what some inputs alone brought, or the jobs that pass every test given.
struct ForgetRequest {
  std::set<InputId> inputs;

  std::array<std::vector<std::string>, Exclusion::kNameKinds> names;
  Window period;  // A job must lie wholly inside it, so that no figure of another time changes.

  bool NamesPeople() const { return !names[Exclusion::kUser].empty() || !names[Exclusion::kAccount].empty(); }
  // People and age are forgotten for good. An input, a cluster or a month is forgotten in order to be ingested afresh.
  bool IsToStayOut() const { return NamesPeople() || (period.since == -Window::kOpen && !period.IsAllTime()); }
};

}  // namespace effarchive
