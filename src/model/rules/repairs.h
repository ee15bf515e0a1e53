// Undoes what a dump's making did to a run, where its other records show that.
#pragma once

#include <deque>

#include "model/rules/runs.h"

namespace effarchive {

// `sacct -T` clips a run to each dump's window. Pieces that adjoin or overlap are put together again.
void JoinClippedPieces(Run& run, std::deque<Record>& storage);

// A spreadsheet saves steps `7.10` and `7.100` as `7.1`. `steps` are grouped by name, and stay so.
void RestoreStepZeros(RecordList& steps, std::deque<Record>& storage, TextPool& texts);

}  // namespace effarchive
