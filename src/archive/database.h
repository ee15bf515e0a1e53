// The SQLite file under an archive: numbered blobs, one manifest, and one transaction.
#pragma once

#include <chrono>
#include <cstdint>
#include <filesystem>
#include <memory>
#include <string>
#include <string_view>

struct sqlite3;
struct sqlite3_stmt;

namespace effarchive {

inline constexpr int kFormatVersion = 1;

enum class Access {
  kRead,
  kWrite,
  kCreate,  // Write, and make the file if there is none.
};

// Holds its lock from construction until Commit, or until destruction, which undoes every change. For one thread.
class Database {
 public:
  Database(std::filesystem::path file, Access access, std::chrono::seconds patience);
  ~Database();
  Database(const Database&) = delete;
  Database& operator=(const Database&) = delete;

  const std::filesystem::path& file() const { return file_; }
  bool is_new() const { return is_new_; }

  std::string ReadManifest();
  // Empty if there is no such blob.
  std::string ReadBlob(std::int64_t row);
  std::int64_t AddBlob(std::string_view bytes);
  void RemoveBlob(std::int64_t row);
  void Commit(std::string_view manifest);

 private:
  using Statement = std::unique_ptr<sqlite3_stmt, int (*)(sqlite3_stmt*)>;

  void OpenAndLock(Access access, std::chrono::seconds patience);
  void CheckFormat(Access access);
  Statement Prepare(const char* sql);
  void Execute(const std::string& sql);
  std::int64_t QueryNumber(const char* sql);
  std::string QueryBlob(const Statement& statement);
  void Store(const char* sql, std::string_view bytes);
  void CheckStillInTransaction();
  int Check(int status);

  std::filesystem::path file_;
  std::unique_ptr<sqlite3, int (*)(sqlite3*)> connection_;
  int first_failure_;
  bool is_new_ = false;
};

}  // namespace effarchive
