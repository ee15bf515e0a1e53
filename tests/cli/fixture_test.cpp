// Stored archives must keep opening. See tests/fixtures/make-fixture.
#include <gmock/gmock.h>

#include "support/shell.h"

namespace effarchive {
namespace {

TEST(Fixture, AnArchiveOfFormatOneIsReadVerifiedMergedAndAddedTo) {
  const testing::Shell shell;
  const std::string fixture = "'" EFFARCHIVE_SOURCE_DIR "/tests/fixtures/format-1'";
  const std::string jobs = "effarchive jobs --format csv --columns $(head -n 1 " + fixture + ".csv)";
  const std::string expected = shell.Out("cat " + fixture + ".csv");
  shell.Out("gunzip <" + fixture + ".db.gz >effarchive.db");

  EXPECT_EQ(shell.Out(jobs), expected);
  EXPECT_THAT(shell.Out("effarchive verify"), ::testing::HasSubstr("is sound"));
  EXPECT_THAT(shell.Out("effarchive info --all"), ::testing::HasSubstr("cn05/load_one.xml"));
  EXPECT_EQ(shell.Out("effarchive merge effarchive.db --archive copy.db && " + jobs + " --archive copy.db"), expected);
  EXPECT_EQ(shell.Out("printf 'JobID|State\\n1|FAILED\\n' | effarchive ingest - && " + jobs + " | grep -v '^1,'"),
            expected);
}

}  // namespace
}  // namespace effarchive
