#include "reports/temporary_folder.h"

#include <fmt/format.h>

#include <cerrno>
#include <cstdlib>
#include <string>
#include <system_error>

#include "model/error.h"

namespace effarchive {

TemporaryFolder::TemporaryFolder() {
  std::error_code failure;
  std::string pattern = std::filesystem::temp_directory_path(failure) / "effarchive-XXXXXX";
  if (!failure && !mkdtemp(pattern.data())) failure.assign(errno, std::generic_category());
  if (failure) {
    throw Error(fmt::format("cannot make a temporary folder: {}", failure.message()),
                "set TMPDIR to a folder that you may write to");
  }
  path_ = pattern;
}

TemporaryFolder::~TemporaryFolder() {
  std::error_code ignored;
  std::filesystem::remove_all(path_, ignored);
}

}  // namespace effarchive
