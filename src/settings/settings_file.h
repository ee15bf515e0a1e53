#pragma once

#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "base/error.h"
#include "base/number.h"

namespace effarchive {

// The site's TOML settings.
// A value of the wrong type is an Error that gives its file and line.
class SettingsFile {
 public:
  using Path = std::vector<std::string_view>;  // {"partitions", "gpu", "cores"}

  // Once for a command, since the file may be a pipe. Copies are cheap. Without a file, nothing is set.
  explicit SettingsFile(std::string file = {});

  std::optional<std::string> GetText(const Path& path) const;
  std::optional<std::string> GetFile(const Path& path) const;  // A relative name starts at this file's folder.
  Real GetNumber(const Path& path) const;
  Number GetDay(const Path& path) const;  // On a wall clock: its midnight, unless it has a time of day.
  bool HasTimeOfDay(const Path& path) const;
  std::vector<std::string> GetTexts(const Path& path) const;
  bool IsText(const Path& path) const;
  // Of a table; none if it is absent.
  std::vector<std::string> Keys(const Path& path) const;

  // A misspelt setting would silently do nothing, so any other key of the table is an Error.
  void AllowOnly(const Path& path, std::span<const std::string_view> keys) const;
  // "FILE:LINE".
  std::string Place(const Path& path) const;
  // "FILE:LINE: a.b must be `expectation`".
  Error Wrong(const Path& path, std::string_view expectation) const;

 private:
  struct Parsed;
  std::shared_ptr<const Parsed> parsed_;
};

}  // namespace effarchive
