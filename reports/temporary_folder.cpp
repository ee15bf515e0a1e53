#include "reports/temporary_folder.h"

#include <fmt/format.h>

#include <cerrno>
#include <cstdlib>
#include <string>
#include <system_error>

#include "base/error.h"

namespace effarchive {

TemporaryFolder::TemporaryFolder() {
  const Uninterrupted step;
  std::error_code failure;
  std::string pattern = std::filesystem::temp_directory_path(failure) / "effarchive-XXXXXX";
  if (!failure && !mkdtemp(pattern.data())) failure.assign(errno, std::generic_category());
  if (failure) {
    throw Error(fmt::format("cannot make a temporary folder: {}", failure.message()),
                "set TMPDIR to a folder that you may write to");
  }
  path_ = pattern;
  removal_.emplace([this](bool) {
    // Under a signal, another thread may still be making and removing files in it.
    constexpr int kMostAttempts = 100;
    std::error_code problem;
    for (int attempt = 0; attempt < kMostAttempts && std::filesystem::exists(path_, problem); ++attempt)
      std::filesystem::remove_all(path_, problem);
  });
}

}  // namespace effarchive
