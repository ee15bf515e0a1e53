// Stored archives must keep opening. See tests/fixtures/make-fixture.
#include <gmock/gmock.h>

#include "archive/store/database.h"
#include "support/shell.h"

namespace effarchive {
namespace {

class StoredFormat : public ::testing::TestWithParam<int> {};

TEST_P(StoredFormat, IsReadVerifiedMergedAndAddedTo) {
  const testing::Shell shell;
  const std::string fixture = "'" EFFARCHIVE_SOURCE_DIR "/tests/fixtures/format-'" + std::to_string(GetParam());
  const std::string jobs = "effarchive jobs --format csv --columns $(head -n 1 " + fixture + ".csv)";
  const std::string expected = shell.Out("cat " + fixture + ".csv");
  shell.Out("gunzip <" + fixture + ".db.gz >effarchive.db");

  const std::string stored = shell.Read("effarchive.db");
  shell.Out("chmod a-w effarchive.db");
  EXPECT_EQ(shell.Out(jobs), expected);
  EXPECT_THAT(shell.Out("effarchive job 481886_34"), ::testing::HasSubstr("batch"));
  EXPECT_THAT(shell.Out("effarchive verify"), ::testing::HasSubstr("is sound"));
  EXPECT_THAT(shell.Out("effarchive info --all"), ::testing::HasSubstr("cn05/load_one.xml"));
  EXPECT_EQ(shell.Out("effarchive merge effarchive.db --archive copy.db && " + jobs + " --archive copy.db"), expected);
  EXPECT_TRUE(shell.Read("effarchive.db") == stored);
  shell.Out("chmod u+w effarchive.db");
  EXPECT_EQ(shell.Out("printf 'JobID|State\\n1|FAILED\\n' | effarchive ingest - && " + jobs + " | grep -v '^1,'"),
            expected);
  EXPECT_THAT(shell.Out("effarchive verify"), ::testing::HasSubstr("is sound"));
  constexpr std::size_t kUserVersionLastByte = 63;
  EXPECT_EQ(shell.Out("head -c 64 effarchive.db").at(kUserVersionLastByte), kFormatVersion);
}

// Today's format gets its fixture when it is released.
int LastReleasedFormat() {
  const std::string today = EFFARCHIVE_SOURCE_DIR "/tests/fixtures/format-" + std::to_string(kFormatVersion) + ".db.gz";
  return std::filesystem::exists(today) ? kFormatVersion : kFormatVersion - 1;
}

INSTANTIATE_TEST_SUITE_P(Each, StoredFormat, ::testing::Range(1, LastReleasedFormat() + 1));

}  // namespace
}  // namespace effarchive
