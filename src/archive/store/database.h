// The SQLite file under an archive: numbered blobs, a manifest in two copies, and one transaction.
#pragma once

#include <cstdint>
#include <filesystem>
#include <memory>
#include <optional>
#include <string>
#include <string_view>

#include "archive/store/format.h"
#include "archive/store/lock_wait.h"
#include "archive/store/write_back.h"
#include "archive/store/writer_note.h"
#include "system/interruption.h"

struct sqlite3;
struct sqlite3_stmt;

namespace effarchive {

enum class Access {
  kRead,
  kWrite,
  kCreate,  // Write, and make the file if there is none.
};

// By its first bytes. Not for a file that this process has open, since closing it would drop the process's locks.
bool IsArchiveFile(const std::filesystem::path& file);

// Holds its lock from construction until Commit, or until destruction or a signal, which undo every change.
// For one thread.
class Database {
 public:
  Database(std::filesystem::path file, Access access, LockWait wait);
  Database(const Database&) = delete;
  Database& operator=(const Database&) = delete;

  const std::filesystem::path& file() const { return file_; }
  bool is_new() const { return is_new_; }
  // As it was found.
  std::int64_t format_version() const { return format_version_; }

  enum class Copy { kFirst = 1, kSpare };
  std::string ReadManifest(Copy copy);
  // Throws a DamageError if there is no such blob.
  std::string ReadBlob(std::int64_t row);
  std::int64_t AddBlob(std::string_view bytes, std::string_view label = {});
  void RemoveBlob(std::int64_t row);
  // Just before Commit: makes this transaction also overwrite all that was ever removed from the file.
  void Wipe();
  void Commit(std::string_view manifest);

  // For a reader: gives up the lock, and reads on from a copy. False, and nothing changes, if there is no room.
  bool MoveToPrivateCopy();

  // Throws a DamageError unless SQLite's own pages and links are in order.
  void CheckStructure();
  void ForEachLabel(const std::function<void(std::int64_t row, std::string_view label)>& visit);
  // After Commit: gives the free pages back to the file system, in a transaction of its own.
  void Compact();

 private:
  using Connection = std::unique_ptr<sqlite3, int (*)(sqlite3*)>;
  using Statement = std::unique_ptr<sqlite3_stmt, int (*)(sqlite3_stmt*)>;

  void Open(Access access);
  void Lock(Access access);
  void Abandon(Access access, bool is_ending);
  void CheckFormat(Access access);
  bool HasLabels();
  Statement Prepare(const char* sql);
  void Execute(const std::string& sql);
  std::int64_t QueryNumber(const char* sql);
  std::string QueryBlob(const Statement& statement);
  void Store(const char* sql, std::initializer_list<std::string_view> blobs);
  void CheckStillInTransaction();
  int Check(int status);

  std::filesystem::path file_;
  LockWait wait_;
  WriteBack write_back_;
  Connection connection_;
  std::optional<WriterNote> note_;
  std::int64_t format_version_ = kFormatVersion;
  int last_failure_;
  bool is_new_ = false;
  std::optional<Cleanup> abandonment_;  // Last, so that it runs while the others live.
};

}  // namespace effarchive
