#include "archive/write/task_spans.h"

#include <algorithm>
#include <tuple>

namespace effarchive {

std::vector<PlaceSpan> DivideAmongTasks(std::vector<Load> loads, std::int64_t most_weight) {
  std::ranges::sort(loads, {}, [](const Load& load) { return std::tuple(load.span.first, !load.is_stored); });
  std::vector<PlaceSpan> spans(1);
  const Load* last_stored = nullptr;
  // Of the last span: where its first load begins, and the weight of all that begin in it and of those that wait.
  Place first = loads.empty() ? Place() : loads.front().span.first;
  std::int64_t weight = 0, waiting = 0;
  for (const Load& load : loads) {
    const Place id_start = load.span.first.IdStart();
    const Place cut = !load.is_stored && id_start > first ? id_start : load.span.first;
    // Each task that has a part of a stored segment decodes it all.
    const bool spares_stored =
        last_stored && cut <= last_stored->span.last && waiting < std::max(most_weight, last_stored->weight);
    if (weight + load.weight > most_weight && cut > first && !spares_stored) {
      spans.back().last = cut.Previous();
      spans.push_back({.first = cut});
      first = cut;
      weight = waiting = 0;
    }
    weight += load.weight;
    waiting += load.is_stored ? 0 : load.weight;
    if (load.is_stored) last_stored = &load;
  }
  return spans;
}

}  // namespace effarchive
