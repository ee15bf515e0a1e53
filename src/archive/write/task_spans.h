// Divides a rewriting into tasks, each of which can be held in memory and needs nothing of the others.
#pragma once

#include <cstdint>
#include <vector>

#include "model/place.h"

namespace effarchive {

// Records that lie somewhere in a span: a stored segment, or a pile that waits.
struct Load {
  PlaceSpan span;
  std::int64_t weight;
  bool is_stored;
};

// Spans that cover every place once, in order. Neighbouring loads share one for as long as it then weighs at most
// `most_weight`. A stored load is cut only if more than that is to go into it, and an id only if it is as heavy.
std::vector<PlaceSpan> DivideAmongTasks(std::vector<Load> loads, std::int64_t most_weight);

}  // namespace effarchive
