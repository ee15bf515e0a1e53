#pragma once

#include <filesystem>
#include <memory>

#include "result/table.h"

namespace effarchive {

// Writes each row's first cell, a text, on a line of its own, for `xargs` and loops. An unknown one is left out.
std::unique_ptr<TableSink> OpenLines(const std::filesystem::path& file);

}  // namespace effarchive
