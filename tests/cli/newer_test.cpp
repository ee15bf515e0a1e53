// Sites keep several releases side by side, so an older one meets what a newer one wrote.
#include <gmock/gmock.h>

#include "archive/codec/record_block.h"
#include "archive/store/archive.h"
#include "support/shell.h"

namespace effarchive {
namespace {

class NewerArchive : public ::testing::Test, public testing::Shell {
 protected:
  NewerArchive() {
    Write("dump", "JobID|User|State\n1|u1|FAILED\n");
    Out("effarchive ingest dump");
  }

  void Change(const std::function<void(Archive&)>& change) const {
    Archive archive({folder() / "effarchive.db"}, Access::kWrite);
    change(archive);
    archive.Commit();
  }

  void ChangeRecords(const std::function<std::string(std::string)>& change) const {
    Change([&](Archive& archive) {
      BlockRef& block = archive.manifest().segments.begin()->second.records;
      archive.Replace(block, change(archive.Read(block, "records")));
    });
  }

  void ExpectToBeCalledNewer(const std::string& detail) const {
    using ::testing::HasSubstr;
    const std::string before = Read("effarchive.db");
    for (const std::string command :
         {"verify", "verify --salvage new.db", "merge effarchive.db --archive new.db", "forget -u u1 -y"}) {
      const testing::Ran ran = Shell::Run("effarchive " + command);
      EXPECT_EQ(ran.status, 2) << command;
      EXPECT_THAT(ran.err, ::testing::AllOf(HasSubstr("written by a newer effarchive"), HasSubstr(detail))) << command;
      EXPECT_THAT(ran.out + ran.err, ::testing::Not(::testing::ContainsRegex("damage|salvage"))) << command;
      EXPECT_FALSE(exists(folder() / "new.db")) << command;
    }
    EXPECT_TRUE(Read("effarchive.db") == before);
  }
};

TEST_F(NewerArchive, AColumn) {
  ChangeRecords([](std::string block) { return block.replace(block.find("user"), 4, "soot"); });
  ExpectToBeCalledNewer("'soot'");
}

TEST_F(NewerArchive, ACode) {
  ChangeRecords([](const std::string&) {
    const Record record{.id = {1}, .source = static_cast<Source>(200)};
    RecordBlockEncoder encoder;
    encoder.Start();
    encoder.Add({&record});
    return encoder.Finish();
  });
  ExpectToBeCalledNewer("code 200");
}

TEST_F(NewerArchive, ALayout) {
  ChangeRecords([](const std::string& block) { return block + "more"; });
  ExpectToBeCalledNewer("layout");
}

TEST_F(NewerArchive, AnAttachment) {
  Change([](Archive& archive) { archive.WriteAttachment("weather/1", "rain"); });
  ExpectToBeCalledNewer("'weather/1'");
}

TEST_F(NewerArchive, AFormat) {
  {
    Database database(folder() / "effarchive.db", Access::kWrite, LockWait(folder() / "effarchive.db", {}, {}));
    database.Commit("a manifest of another layout");
  }
  std::string bytes = Read("effarchive.db");
  bytes.at(63) = kFormatVersion + 1;
  Write("effarchive.db", bytes);
  ExpectToBeCalledNewer("format version " + std::to_string(kFormatVersion + 1));
}

TEST_F(NewerArchive, RulesAreNamedAndTheRecordsStillRead) {
  Change([](Archive& archive) { ++archive.manifest().rules_version; });
  const testing::Ran ran = Shell::Run("effarchive jobs --format jobid && effarchive verify >&2");
  EXPECT_EQ(ran.status, 0);
  EXPECT_EQ(ran.out, "1\n");
  EXPECT_THAT(ran.err, ::testing::HasSubstr("written by a newer effarchive"));
}

}  // namespace
}  // namespace effarchive
