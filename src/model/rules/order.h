// The one order in which the rules take records, whatever order they arrived in.
#pragma once

#include <vector>

#include "model/record.h"

namespace effarchive {

using RecordList = std::vector<const Record*>;

// By id, then allocations before steps with each step's records together, then by every other field.
void SortRecords(RecordList& records);

// Whether they differ in nothing but the inputs that held them. After SortRecords, such records are neighbours.
bool SayTheSame(const Record& a, const Record& b);

}  // namespace effarchive
