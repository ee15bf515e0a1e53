// Sets a report beside the same report of the period before.
#pragma once

#include "query/filter/window.h"
#include "result/table.h"

namespace effarchive {

// As many whole months before a window of whole months, and as long a time before any other. Throws an Error unless the
// window has both ends.
Window PreviousWindow(Window window, Zone& zone);

// Adds a row of no jobs for each group that only `previous` has. The first `key_count` columns are the keys.
void AddVanishedGroups(Table& table, const Table& previous, std::size_t key_count);

// Adds `previous_X` and `X_change` for hours, in percent, and for efficiencies, in points. Both are unknown if the
// previous period has no jobs at all, which more likely means that it was not ingested.
void AddChanges(Table& table, const Table& previous, std::size_t key_count);

}  // namespace effarchive
