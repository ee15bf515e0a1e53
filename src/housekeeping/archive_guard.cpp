#include "housekeeping/archive_guard.h"

#include <fcntl.h>
#include <sys/stat.h>

#include <algorithm>
#include <optional>

#include "archive/forgotten.h"
#include "base/error.h"
#include "system/protection.h"

namespace effarchive {
namespace {

namespace fs = std::filesystem;

std::int64_t Nanoseconds(const statx_timestamp& stamp) { return stamp.tv_sec * 1'000'000'000 + stamp.tv_nsec; }

// As much of the ledger's entry as tells its file.
struct KnownInput {
  std::string path;
  std::int64_t size, changed_ns;
};

// A file that has grown since, as a log does, is still the input. One that has only taken its name is not.
bool WasIngestedAs(const KnownInput& entry, const fs::path& file, const struct statx& status) {
  const bool has_size = entry.size == static_cast<std::int64_t>(status.stx_size);
  if (entry.path.starts_with(kForgottenPathPrefix))
    return has_size && entry.changed_ns == Nanoseconds(status.stx_ctime);
  const bool is_as_old = (status.stx_mask & STATX_BTIME) != 0 && Nanoseconds(status.stx_btime) <= entry.changed_ns;
  // The name is compared first, since there may be very many inputs to look at.
  const bool may_have_grown = is_as_old && entry.path.ends_with(file.filename().native());
  std::error_code ignored;
  return (has_size || may_have_grown) && entry.path != "-" && fs::equivalent(entry.path, file, ignored);
}

// Empty if the archive is absent, damaged or being written, since the command may have no need of it.
std::vector<KnownInput> LedgerIfAtHand(const fs::path& archive) {
  try {
    std::vector<KnownInput> inputs;
    ForEachInLedger(Archive({.file = archive, .patience = {}}, Access::kRead), [&](const LedgerEntry& entry) {
      inputs.push_back({entry.path, entry.size, entry.changed_ns});
    });
    return inputs;
  } catch (const Error&) {
    return {};
  }
}

}  // namespace

void ProtectArchivesAndInputs(const fs::path& named) {
  Protect(Protected::kArchives, [named](const fs::path& file) {
    const auto is_archive = [&](const fs::path& one) {
      std::error_code ignored;
      return fs::is_regular_file(one, ignored) && (fs::equivalent(one, named, ignored) || IsArchiveFile(one));
    };
    for (const std::string_view ending : {"-journal", "-wal", "-shm"}) {
      const std::string& path = file.native();
      if (path.ends_with(ending) && is_archive(path.substr(0, path.size() - ending.size())))
        return "where an archive keeps its journal";
    }
    return is_archive(file) ? "an archive" : "";
  });
  Protect(Protected::kInputs, [named, ledger = std::optional<std::vector<KnownInput>>()](const fs::path& file) mutable {
    struct statx status {};
    statx(AT_FDCWD, file.c_str(), 0, STATX_BASIC_STATS | STATX_BTIME, &status);
    if (status.stx_size == 0) return "";
    if (!ledger) ledger = LedgerIfAtHand(named);
    const auto is_it = [&](const KnownInput& entry) { return WasIngestedAs(entry, file, status); };
    return std::ranges::any_of(*ledger, is_it) ? "an input of the archive" : "";
  });
}

}  // namespace effarchive
