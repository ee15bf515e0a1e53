#include "archive/store/format.h"

#include <fmt/format.h>

#include "archive/store/errors.h"

namespace effarchive {

void CheckFormatVersion(std::int64_t version) {
  if (version <= kFormatVersion) return;
  throw NewerError(
      fmt::format("it has format version {}, and this one reads up to version {}", version, kFormatVersion));
}

}  // namespace effarchive
