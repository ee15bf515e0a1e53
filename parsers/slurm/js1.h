// The summary that Princeton's jobstats keeps in a job's AdminComment: `JS1:` and the base64 of gzipped JSON.
#pragma once

#include <cstddef>
#include <string_view>

#include "model/record.h"

namespace effarchive {

// Once unpacked. Ten thousand nodes with eight GPUs each take a third of it.
inline constexpr std::size_t kMaxJs1Size = 16 * 1024 * 1024;

// Keeps the comment's blob as a note, and its figures as the record's node usage. A comment without a blob, such as
// `JS1:Short`, adds nothing. Neither does a blob that is cut short, damaged or too large, and then the result is false.
bool ReadJs1(std::string_view admin_comment, TextPool& texts, Record& record);

}  // namespace effarchive
