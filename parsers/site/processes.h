#pragma once

#include <string_view>
#include <vector>

#include "model/process_snapshot.h"

namespace effarchive {

// Each table of `ps` or run of `top -b` in a text, which may also hold prompts. Throws an Error if there is none.
std::vector<ProcessSnapshot> ParseProcessSnapshots(std::string_view text);

}  // namespace effarchive
