#pragma once

#include <filesystem>
#include <span>
#include <string>
#include <vector>

namespace effarchive {

struct Input {
  std::string path;      // As the user would write it; `-` for standard input.
  bool is_named = true;  // False if it was found in a folder, where files of no known format are no error.
};

inline std::string DisplayName(const Input& input) { return input.path == "-" ? "standard input" : input.path; }

// The named files, and those in the named folders at any depth and through links, but for hidden ones and the
// archive itself. Throws an Error for a name that does not exist.
std::vector<Input> ListInputs(std::span<const std::string> names, const std::filesystem::path& archive);

}  // namespace effarchive
