#pragma once

#include <string>
#include <string_view>

#include "model/rules/order.h"

namespace effarchive {

// Any order works; that of SortRecords, with each step after its job, is the smallest.
std::string EncodeRecordBlock(const RecordList& records);

// Appends the records, in no particular order. Throws a DamageError.
void DecodeRecordBlock(std::string_view block, RecordBatch& batch);

}  // namespace effarchive
