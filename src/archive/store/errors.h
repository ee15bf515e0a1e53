// Why an archive cannot be read.
#pragma once

#include <string>

#include "base/error.h"

namespace effarchive {

// The archive does not hold what was written to it: a checksum fails, or SQLite cannot find its way.
class DamageError : public Error {
 public:
  explicit DamageError(const std::string& what)
      : Error("the archive is damaged: " + what, "`effarchive verify --salvage NEW` copies out all that is sound"),
        damage_(what) {}
  const std::string& damage() const { return damage_; }

 private:
  std::string damage_;
};

// The file does not start as an archive does, which may be damage too.
class NotAnArchiveError : public Error {
 public:
  explicit NotAnArchiveError(const std::string& file)
      : Error(file + " is not an effarchive archive", "name another file with --archive") {}
};

// The archive holds what was written to it, but this release does not know what that means.
class NewerError : public Error {
 public:
  explicit NewerError(const std::string& what)
      : Error("the archive was written by a newer effarchive: " + what, "use a newer effarchive") {}
};

}  // namespace effarchive
