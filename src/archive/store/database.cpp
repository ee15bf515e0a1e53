#include "archive/store/database.h"

#include <fmt/format.h>
#include <sqlite3.h>

#include <fstream>
#include <system_error>

#include "archive/store/errors.h"
#include "archive/store/manifest.h"
#include "system/protection.h"

namespace effarchive {
namespace {

constexpr std::int64_t kApplicationId = 0x45464641;  // "EFFA"

Error NoArchive(const std::filesystem::path& file) {
  return Error(fmt::format("there is no archive at {}", file.string()),
               "make one with `effarchive ingest dump.csv`, or name another with --archive");
}

// SQLite would take whatever has the name of a new archive's journal for a stale one, and delete it.
void RefuseIfJournalNameIsTaken(const std::filesystem::path& file) {
  const std::string journal = ReplaceableTarget(file).native() + "-journal";
  if (std::error_code ignored; !std::filesystem::is_regular_file(journal, ignored)) return;
  constexpr int kFirstByteOfJournal = 0xd9;  // Or 0, until the journal is complete.
  const int first_byte = std::ifstream(journal, std::ios::binary).get();
  if (first_byte <= 0 || first_byte == kFirstByteOfJournal) return;
  throw Error(fmt::format("{} has the name that the journal of {} needs", journal, file.string()),
              "rename one of them");
}

}  // namespace

bool IsArchiveFile(const std::filesystem::path& file) {
  constexpr std::size_t kApplicationIdOffset = 68;
  if (std::error_code ignored; !std::filesystem::is_regular_file(file, ignored)) return false;
  std::string header(kApplicationIdOffset + 4, '\0');
  std::ifstream(file, std::ios::binary).read(header.data(), std::ssize(header));
  return header.starts_with("SQLite format 3") && header.ends_with("EFFA");
}

Database::Database(std::filesystem::path file, Access access, LockWait wait)
    : file_(std::move(file)),
      wait_(std::move(wait)),
      write_back_(file_),
      connection_(nullptr, sqlite3_close_v2),
      last_failure_(SQLITE_ABORT) {
  if (!std::filesystem::exists(file_)) {
    if (access != Access::kCreate) throw NoArchive(file_);
    RefuseIfProtected(file_);
    RefuseIfJournalNameIsTaken(file_);
  }
  if (access != Access::kRead) abandonment_.emplace([this, access](bool is_ending) { Abandon(access, is_ending); });
  // A first ingest that fails removes its file, and whoever was waiting for the lock on that must start again.
  int has_moved = 0;
  do {
    Open(access);
    Lock(access);
    sqlite3_file_control(connection_.get(), "main", SQLITE_FCNTL_HAS_MOVED, &has_moved);
  } while (has_moved != 0 && access == Access::kCreate);
  CheckFormat(access);
  if (access == Access::kRead) return;
  wait_.BecomeWriter();
  if (!HasLabels()) Execute("ALTER TABLE blocks ADD COLUMN label BLOB");
  const Uninterrupted step;
  note_.emplace(file_);
}

void Database::Abandon(Access access, bool is_ending) {
  sqlite3* const connection = connection_.get();
  if (!connection) return;
  if (is_ending) sqlite3_mutex_enter(sqlite3_db_mutex(connection));  // For good: other threads stop at their next call.
  sqlite3_progress_handler(connection, 0, nullptr, nullptr);
  sqlite3_busy_timeout(connection, 0);
  note_.reset();  // While the archive, by which it is found, still exists.
  const auto execute = [&](const char* sql) {
    return sqlite3_exec(connection, sql, nullptr, nullptr, nullptr) == SQLITE_OK;
  };
  execute("ROLLBACK");
  std::error_code ignored;
  const auto is_empty = [&] { return std::filesystem::file_size(file_, ignored) == 0; };
  if (access == Access::kCreate && is_empty() && execute("PRAGMA journal_mode = MEMORY; BEGIN IMMEDIATE") && is_empty())
    std::filesystem::remove(sqlite3_db_filename(connection, "main"), ignored);
}

void Database::Open(Access access) {
  // Readers too open it for writing where they may, so that they can roll back what a killed writer left. A writer's
  // connection has a mutex, so that a signal can roll it back from any thread.
  const int flags = SQLITE_OPEN_READWRITE | (access == Access::kRead ? SQLITE_OPEN_NOMUTEX : SQLITE_OPEN_FULLMUTEX) |
                    (access == Access::kCreate ? SQLITE_OPEN_CREATE : 0);
  std::optional<Uninterrupted> step;
  if (access != Access::kRead) step.emplace();
  sqlite3* opened = nullptr;
  // An absolute path is never taken for `:memory:` or a URI.
  const int status = sqlite3_open_v2(std::filesystem::absolute(file_).c_str(), &opened, flags, nullptr);
  connection_.reset(opened);
  Check(status);
}

void Database::Lock(Access access) {
  sqlite3* const connection = connection_.get();
  if (access != Access::kRead && sqlite3_db_readonly(connection, "main") == 1) Check(SQLITE_READONLY);
  const auto pause = [](void* wait, int attempts) -> int {
    return !IsInterrupted() && static_cast<LockWait*>(wait)->Pause(attempts);
  };
  sqlite3_busy_handler(connection, pause, &wait_);
  constexpr int kStepsBetweenLooks = 100;
  const auto must_stop = [](void*) -> int { return IsInterrupted(); };
  sqlite3_progress_handler(connection, kStepsBetweenLooks, must_stop, nullptr);
  // Else SQLite reads nothing of a file that has lost its end. The checksums tell what is missing.
  if (access == Access::kRead) sqlite3_db_config(connection, SQLITE_DBCONFIG_WRITABLE_SCHEMA, 1, nullptr);
  // Shared file systems support neither WAL nor mmap, and both are off by default. A replaced block is overwritten, so
  // that a salvage cannot take it for today's.
  Execute(access == Access::kRead
              ? "PRAGMA cache_size = 16; BEGIN"
              : fmt::format("PRAGMA page_size = {}; PRAGMA secure_delete = ON; BEGIN IMMEDIATE", kPageSize));
}

bool Database::MoveToPrivateCopy() {
  sqlite3* opened = nullptr;
  // Without a name it is a temporary file, which SQLite unlinks at once.
  const int status = sqlite3_open_v2("", &opened, SQLITE_OPEN_READWRITE | SQLITE_OPEN_NOMUTEX, nullptr);
  Connection copy(opened, sqlite3_close_v2);
  sqlite3_backup* backup =
      status == SQLITE_OK ? sqlite3_backup_init(opened, "main", connection_.get(), "main") : nullptr;
  if (!backup) return false;
  const bool is_copied = sqlite3_backup_step(backup, -1) == SQLITE_DONE;
  if (sqlite3_backup_finish(backup) != SQLITE_OK || !is_copied) return false;
  connection_.swap(copy);
  return true;
}

void Database::CheckFormat(Access access) {
  const std::int64_t application = QueryNumber("PRAGMA application_id");
  if (application == 0 && QueryNumber("SELECT count(*) FROM sqlite_schema") == 0) {
    if (access != Access::kCreate) throw NoArchive(file_);
    is_new_ = true;
    return Execute(fmt::format(R"(PRAGMA application_id = {};
                       CREATE TABLE manifest (id INTEGER PRIMARY KEY, bytes BLOB);
                       CREATE TABLE blocks (id INTEGER PRIMARY KEY, bytes BLOB, label BLOB))",
                               kApplicationId));
  }
  if (application != kApplicationId) throw NotAnArchiveError(file_);
  format_version_ = QueryNumber("PRAGMA user_version");
  constexpr std::int64_t kHighestThinkableVersion = 0xffff;
  if (format_version_ < 0 || format_version_ > kHighestThinkableVersion)
    throw DamageError("its header gives no format version");
  if (format_version_ <= kFormatVersion) return;
  // The header has no checksum. The manifest has, and a newer release would have put its version there too.
  try {
    DecodeManifest(ReadManifest(Copy::kFirst));
  } catch (const Error&) {
    CheckFormatVersion(format_version_);
  }
  throw DamageError(
      fmt::format("its header gives format version {}, but its manifest an earlier one", format_version_));
}

std::string Database::ReadManifest(Copy copy) {
  const Statement select = Prepare("SELECT bytes FROM manifest WHERE id = ?");
  sqlite3_bind_int(select.get(), 1, static_cast<int>(copy));
  return QueryBlob(select);
}

std::string Database::ReadBlob(std::int64_t row) {
  // A query would copy it once more, while other threads wait their turn.
  sqlite3_blob* opened = nullptr;
  Check(sqlite3_blob_open(connection_.get(), "main", "blocks", "bytes", row, 0, &opened));
  const std::unique_ptr<sqlite3_blob, int (*)(sqlite3_blob*)> blob(opened, sqlite3_blob_close);
  const int size = sqlite3_blob_bytes(opened);
  std::string bytes(size, '\0');
  Check(sqlite3_blob_read(opened, bytes.data(), size, 0));
  return bytes;
}

std::int64_t Database::AddBlob(std::string_view bytes, std::string_view label) {
  Store("INSERT INTO blocks (bytes, label) VALUES (?, coalesce(?, x''))", {bytes, label});
  write_back_.NoteWritten(bytes.size());
  return sqlite3_last_insert_rowid(connection_.get());
}

void Database::RemoveBlob(std::int64_t row) {
  CheckStillInTransaction();
  Execute(fmt::format("DELETE FROM blocks WHERE id = {}", row));
}

// VACUUM cannot be part of a transaction, and secure_delete reaches neither the pages that are free already nor the
// stale copies that SQLite leaves when it moves a row. So the blocks step aside while every page is used and freed.
void Database::Wipe() {
  CheckStillInTransaction();
  Execute(R"(CREATE TEMP TABLE kept AS SELECT * FROM blocks;
             DELETE FROM blocks;
             DELETE FROM manifest)");
  // A blob of over half a page has a page to itself.
  Execute(fmt::format(R"(WITH RECURSIVE pages (id) AS (SELECT 0 UNION ALL SELECT id + 1 FROM pages WHERE id < {})
                         INSERT INTO blocks (id, bytes) SELECT id, zeroblob({}) FROM pages)",
                      QueryNumber("PRAGMA freelist_count"), QueryNumber("PRAGMA page_size") * 3 / 4));
  Execute("DELETE FROM blocks; INSERT INTO blocks SELECT * FROM kept; DROP TABLE kept");
}

void Database::Commit(std::string_view manifest) {
  Store("REPLACE INTO manifest VALUES (1, ?1), (2, ?1)", {manifest});
  EndIfInterrupted();  // The same signal may have cut an input short.
  Execute(fmt::format("PRAGMA user_version = {}; COMMIT", kFormatVersion));
  is_new_ = false;
}

void Database::CheckStructure() {
  const std::string verdict = QueryBlob(Prepare("PRAGMA integrity_check(1)"));
  if (verdict != "ok") throw DamageError("SQLite finds: " + verdict.substr(verdict.rfind('\n') + 1));
}

void Database::ForEachLabel(const std::function<void(std::int64_t row, std::string_view label)>& visit) {
  if (!HasLabels()) return;
  const Statement select = Prepare("SELECT label, id FROM blocks WHERE length(label) > 0");
  for (std::string label; !(label = QueryBlob(select)).empty();) visit(sqlite3_column_int64(select.get(), 1), label);
}

// Formats 1 and 2 have none.
bool Database::HasLabels() {
  return QueryNumber("SELECT count(*) FROM pragma_table_info('blocks') WHERE name = 'label'") > 0;
}

void Database::Compact() { Execute("VACUUM"); }

Database::Statement Database::Prepare(const char* sql) {
  sqlite3_stmt* statement = nullptr;
  Check(sqlite3_prepare_v2(connection_.get(), sql, -1, &statement, nullptr));
  return {statement, sqlite3_finalize};
}

void Database::Execute(const std::string& sql) {
  Check(sqlite3_exec(connection_.get(), sql.c_str(), nullptr, nullptr, nullptr));
}

std::int64_t Database::QueryNumber(const char* sql) {
  const Statement query = Prepare(sql);
  Check(sqlite3_step(query.get()));
  return sqlite3_column_int64(query.get(), 0);
}

std::string Database::QueryBlob(const Statement& statement) {
  if (Check(sqlite3_step(statement.get())) != SQLITE_ROW) return {};
  const auto* bytes = static_cast<const char*>(sqlite3_column_blob(statement.get(), 0));
  return {bytes, bytes + sqlite3_column_bytes(statement.get(), 0)};
}

void Database::Store(const char* sql, std::initializer_list<std::string_view> blobs) {
  CheckStillInTransaction();
  const Statement insert = Prepare(sql);
  int place = 0;
  for (const std::string_view blob : blobs)
    Check(sqlite3_bind_blob64(insert.get(), ++place, blob.data(), blob.size(), SQLITE_STATIC));
  Check(sqlite3_step(insert.get()));
  // When readers keep SQLite from emptying its cache, it carries on in ever more memory.
  if (wait_.has_given_up()) Check(SQLITE_BUSY);
}

// After some failures SQLite rolls back by itself, and another thread's next write would then commit alone.
void Database::CheckStillInTransaction() {
  if (sqlite3_get_autocommit(connection_.get())) Check(last_failure_);
}

int Database::Check(int status) {
  switch (status) {
    case SQLITE_OK:
    case SQLITE_ROW:
    case SQLITE_DONE:
      return status;
    case SQLITE_NOTADB:
      throw NotAnArchiveError(file_);
    case SQLITE_CORRUPT:
    case SQLITE_ERROR:
      throw DamageError(sqlite3_errmsg(connection_.get()));
    case SQLITE_BUSY:
      throw wait_.Failure();
    case SQLITE_READONLY:
      if (sqlite3_extended_errcode(connection_.get()) == SQLITE_READONLY_ROLLBACK) {
        throw Error(
            fmt::format("a command that wrote to {} was cut off, and you may not undo its half", file_.string()),
            "any effarchive command run by someone who may write to the archive does that");
      }
      throw Error(fmt::format("{} is read-only", file_.string()),
                  "a writer needs the right to change both the archive and its folder");
    default:
      last_failure_ = status;
      const int cause = sqlite3_system_errno(connection_.get());
      throw Error(fmt::format("{}: {}{}", file_.string(), sqlite3_errstr(status),
                              cause == 0 ? "" : fmt::format(" ({})", std::generic_category().message(cause))));
  }
}

}  // namespace effarchive
