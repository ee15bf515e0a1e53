#include "reports/output.h"

#include <fcntl.h>
#include <sys/stat.h>

#include <array>

#include "base/error.h"
#include "reports/render.h"

namespace effarchive {
namespace {

namespace fs = std::filesystem;
using OutputFile = RenderTest;

TEST_F(OutputFile, AnAbandonedOneLeavesTheOldFileAndNothingElse) {
  WriteFile(file_, "old");
  Output(file_).Write(std::string(200'000, 'x'));
  EXPECT_EQ(Read(file_), "old");
  EXPECT_EQ(std::distance(fs::directory_iterator(folder_), {}), 1);
}

TEST_F(OutputFile, KeepsALinkAndThePermissions) {
  WriteFile(file_, "old");
  fs::permissions(file_, fs::perms::owner_read | fs::perms::owner_write);
  fs::create_symlink("result", folder_ / "link");
  WriteFile(folder_ / "link", "new");
  EXPECT_TRUE(fs::is_symlink(folder_ / "link"));
  EXPECT_EQ(Read(file_), "new");
  EXPECT_EQ(fs::status(file_).permissions(), fs::perms::owner_read | fs::perms::owner_write);
}

TEST_F(OutputFile, WritesIntoAPipe) {
  ASSERT_EQ(mkfifo(file_.c_str(), 0600), 0);
  const int reader = open(file_.c_str(), O_RDONLY | O_NONBLOCK);
  WriteFile(file_, "abc");
  std::array<char, 8> bytes{};
  EXPECT_EQ(read(reader, bytes.data(), bytes.size()), 3);
  EXPECT_TRUE(fs::is_fifo(file_));
  close(reader);
}

TEST_F(OutputFile, AppendsToADescriptorThatTheShellHolds) {
  WriteFile(file_, "one ");
  const int held = open(file_.c_str(), O_WRONLY | O_APPEND);
  WriteFile("/dev/fd/" + std::to_string(held), "two");
  close(held);
  EXPECT_EQ(Read(file_), "one two");
}

TEST_F(OutputFile, ReportsFailures) {
  EXPECT_THROW(WriteFile("/dev/full", "x"), Error);
  EXPECT_THROW(WriteFile(folder_ / "absent" / "x", "x"), Error);
  EXPECT_THROW(WriteFile(folder_, "x"), Error);
}

}  // namespace
}  // namespace effarchive
