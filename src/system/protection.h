// The files that no output may replace or add to.
#pragma once

#include <filesystem>
#include <functional>
#include <string>

namespace effarchive {

// A stream, such as standard output, is kept from archives only: a batch job's own log may well be an input.
enum class Protected { kArchives, kInputs };

// From now on, protects the files of which `role_of` says what they are, such as "an archive". It is given paths that
// may not exist yet, on one thread at a time, and returns nothing for all others.
using RoleOfFile = std::function<std::string_view(const std::filesystem::path& file)>;
void Protect(Protected kind, RoleOfFile role_of);
// The same for one file, by whatever path or link it is reached. `-` is standard input.
void ProtectInput(const std::string& path);

// Throws an Error if writing to `file` would harm one of them. Call it where the file is opened.
void RefuseIfProtected(const std::filesystem::path& file);

// The file that a new one must replace, at the end of any links; empty if `file` is a stream, which can only be written
// in place.
std::filesystem::path ReplaceableTarget(std::filesystem::path file);

}  // namespace effarchive
