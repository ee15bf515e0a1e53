#include "cli/safeguards.h"

#include <fcntl.h>
#include <fmt/format.h>
#include <sys/stat.h>

#include <algorithm>
#include <optional>

#include "archive/forgotten.h"
#include "cli/console.h"
#include "housekeeping/damage_log.h"

namespace effarchive {
namespace {

namespace fs = std::filesystem;

std::int64_t Nanoseconds(const statx_timestamp& stamp) { return stamp.tv_sec * 1'000'000'000 + stamp.tv_nsec; }

// A file that has grown since, as a log does, is still the input. One that has only taken its name is not.
bool WasIngestedAs(const LedgerEntry& entry, const fs::path& file, const struct statx& status) {
  const bool has_size = entry.size == static_cast<std::int64_t>(status.stx_size);
  if (entry.path.starts_with(kForgottenPathPrefix))
    return has_size && entry.changed_ns == Nanoseconds(status.stx_ctime);
  const bool is_as_old = (status.stx_mask & STATX_BTIME) != 0 && Nanoseconds(status.stx_btime) <= entry.changed_ns;
  // The name is compared first, since there may be very many inputs to look at.
  const bool may_have_grown = is_as_old && entry.path.ends_with(file.filename().native());
  std::error_code ignored;
  return (has_size || may_have_grown) && entry.path != "-" && fs::equivalent(entry.path, file, ignored);
}

}  // namespace

Protection ProtectArchives(const fs::path& named) {
  return Protection([named](const fs::path& file) -> std::string_view {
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
}

Protection ProtectIngestedFiles(const Archive& archive) {
  // The ledger is read only if an output would replace something.
  return Protection([&archive, ledger = std::optional<std::vector<LedgerEntry>>()](const fs::path& file) mutable {
    struct statx status {};
    statx(AT_FDCWD, file.c_str(), 0, STATX_BASIC_STATS | STATX_BTIME, &status);
    if (!S_ISREG(status.stx_mode) || status.stx_size == 0) return "";
    if (!ledger) DamageLog().Try([&] { ledger = ReadLedger(archive); });
    const auto is_it = [&](const LedgerEntry& entry) { return WasIngestedAs(entry, file, status); };
    return ledger && std::ranges::any_of(*ledger, is_it) ? "an input of the archive" : "";
  });
}

void LetWritersIn(Archive& archive) {
  if (archive.MoveToPrivateCopy()) return;
  Tell("note", fmt::format("TMPDIR has no room for a copy of {}, so its writers wait until this output has been read",
                           archive.file().string()));
}

}  // namespace effarchive
