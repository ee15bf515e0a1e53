#include <fmt/format.h>
#include <gmock/gmock.h>

#include "support/shell.h"

namespace effarchive {
namespace {

using ::testing::HasSubstr;
using ::testing::Not;
using testing::Ran;
using testing::Shell;

constexpr std::string_view kTwoJobDump =
    "JobID|User|State|Start|Elapsed|NCPUS\n"
    "1|u1|COMPLETED|2025-03-03T08:00:00|01:00:00|4\n"
    "2|u2|COMPLETED|2025-03-03T09:00:00|02:00:00|1\n";

TEST(IngestCommand, CompressedFilesAndPipesGiveTheSameJobs) {
  const Shell shell;
  shell.Out("head -300 sample-data/sacct/2025-10.txt >a.txt; head -300 sample-data/sacct/2025-11.txt >b.txt");
  const std::string expected = shell.Out("effarchive ingest a.txt b.txt && effarchive jobs --columns all --format csv");
  for (const std::string tool : {"gzip", "zstd", "bzip2", "xz"}) {
    SCOPED_TRACE(tool);
    // Two members, as when a cron job appends to a compressed file.
    shell.Out("for dump in a.txt b.txt; do " + tool + " -1 <$dump; done >packed");
    EXPECT_EQ(shell.Out("rm *.db; effarchive ingest packed && effarchive jobs --columns all --format csv"), expected);
    EXPECT_EQ(shell.Out("rm *.db; cat packed | effarchive ingest - && effarchive jobs --columns all --format csv"),
              expected);
    for (const char* cut : {"-2000", "-3"}) {
      const Ran ran = shell.Run(std::string("head -c ") + cut + " packed >cut; effarchive ingest cut");
      EXPECT_EQ(ran.status, 2) << cut;
      EXPECT_THAT(ran.err, HasSubstr("cut: its compressed data is damaged or cut short"));
    }
  }
}

TEST(IngestCommand, ReadsEveryMemberOfALongCompressedFile) {
  const Shell shell;
  const std::string expected = shell.Out("cat sample-data/sacct/2025-1?.txt >dump; effarchive ingest dump; rm *.db");
  for (const std::string tool : {"gzip", "zstd", "bzip2", "xz"}) {
    shell.Out(fmt::format("(split --bytes 5000 --filter '{0} -1' dump; {0} </dev/null) >packed", tool));
    EXPECT_EQ(shell.Out("effarchive ingest packed; rm *.db"), expected) << tool;
  }
}

TEST(IngestCommand, RefusesGzipWithAWrongChecksumOrWithBytesAfterIt) {
  const Shell shell;
  shell.Write("dump", kTwoJobDump);
  shell.Out("gzip --keep dump");
  for (const std::string damaged : {"head -c -8 dump.gz; printf 1234; tail -c 4 dump.gz", "cat dump.gz; echo more",
                                    "cat dump.gz; head -c 512 /dev/zero", "cat dump.gz; head -c 12 dump.gz"}) {
    const Ran ran = shell.Run("(" + damaged + ") | effarchive ingest -");
    EXPECT_EQ(ran.status, 2) << damaged;
    EXPECT_THAT(ran.err, HasSubstr("its compressed data is damaged or cut short"));
  }
}

TEST(IngestCommand, NeitherLineEndsNorAByteOrderMarkNorAClustersCaseMakeOtherJobs) {
  const Shell shell;
  shell.Write("dump", kTwoJobDump);
  shell.Out("effarchive ingest dump --cluster birch");
  shell.Out(R"((printf '\357\273\277'; tr '\n' '\r' <dump) | effarchive ingest - --strict --cluster Birch)");
  EXPECT_EQ(shell.Out("effarchive jobs --format jobid"), "1\n2\n");
}

TEST(IngestCommand, ARefusedInputLeavesTheArchiveAsItWas) {
  const Shell shell;
  shell.Write("good", kTwoJobDump);
  shell.Write("letter", "Dear colleague,\nno jobs here.\n");
  shell.Write("mostly-bad", "JobID|Elapsed\n7|00:01:00\n8|long\n9|longer\n");
  EXPECT_EQ(shell.Run("effarchive ingest good letter").status, 2);
  EXPECT_FALSE(std::filesystem::exists(shell / "effarchive.db"));

  shell.Out("effarchive ingest good");
  const std::string before = shell.Read("effarchive.db");
  EXPECT_THAT(shell.Run("effarchive ingest sample-data/sacct letter").err,
              HasSubstr("letter: it is in no known format"));
  EXPECT_THAT(shell.Run("effarchive ingest mostly-bad").err, HasSubstr("mostly-bad:3: Elapsed is not a duration"));
  EXPECT_THAT(shell.Run("effarchive ingest absent").err, HasSubstr("absent: No such file"));
  EXPECT_TRUE(shell.Read("effarchive.db") == before);
}

TEST(IngestCommand, ABadLineIsNamedKeptInTheLedgerAndNeverStored) {
  const Shell shell;
  shell.Write("dump", std::string(kTwoJobDump) + "3|u3|COMPLETED|TOKEN=hunter2|01:00:00|1\n");
  EXPECT_EQ(shell.Run("effarchive ingest --strict dump").status, 2);
  const Ran ran = shell.Run("effarchive ingest dump && effarchive ingest dump");
  EXPECT_EQ(ran.status, 0);
  EXPECT_THAT(ran.err, HasSubstr("dump:4: Start is not"));
  EXPECT_THAT(shell.Run("effarchive report").err, HasSubstr("set aside 1 line"));
  const std::string info = shell.Out("effarchive info --format json");
  EXPECT_THAT(info, HasSubstr("Start is not"));
  EXPECT_THAT(info + ran.err, Not(HasSubstr("hunter2")));
}

TEST(IngestCommand, AFolderSkipsWhatIsUnknownAndWhatWasRead) {
  const Shell shell;
  shell.Write("in/a/dump", kTwoJobDump);
  shell.Write("in/notes", "nothing\n");
  const std::string ingest = "effarchive ingest in --archive in/site.db";
  EXPECT_THAT(shell.Run(ingest).err, ::testing::AllOf(HasSubstr("skipped in/notes:"), HasSubstr("holds 2 jobs")));
  EXPECT_THAT(shell.Run(ingest).err, HasSubstr("passed over 1 read before"));
  shell.Write("in/a/dump", std::string(kTwoJobDump) + "3|u3|FAILED|Unknown|00:00:00|1\n");
  EXPECT_THAT(shell.Run(ingest).err, HasSubstr("holds 3 jobs (1 new)"));
}

TEST(IngestCommand, AFolderIsFollowedThroughLinksAndABrokenOneIsNamed) {
  const Shell shell;
  shell.Write("elsewhere/dump", kTwoJobDump);
  shell.Out("mkdir in; ln -s ../elsewhere in/2025; ln -s ../in elsewhere/back; ln -s nowhere in/2024");
  EXPECT_THAT(shell.Run("effarchive ingest in").err,
              ::testing::AllOf(HasSubstr("skipped in/2024:"), HasSubstr("from 1 input"), HasSubstr("holds 2 jobs")));
}

TEST(IngestCommand, ShardsAreReadInTheArchivesZone) {
  const Shell shell;
  shell.Write("dump", kTwoJobDump);
  shell.Write("bin/sbatch", "#!/bin/sh\nSLURM_ARRAY_TASK_ID=0 bash >&2 && echo 1\n");
  shell.Out(R"(chmod +x bin/sbatch
      printf 'JobID|State\n9|FAILED\n' | TZ=Asia/Tokyo effarchive ingest -
      PATH=$PWD/bin:$PATH sample-data/../scripts/effarchive-sharded effarchive.db 1 dump)");
  shell.Out("effarchive ingest dump --archive plain.db");
  EXPECT_EQ(shell.Csv("effarchive jobs 1 --columns start"),
            shell.Csv("effarchive jobs 1 --columns start --archive plain.db"));
}

TEST(IngestCommand, AFileThatItsFormatRefusesDoesNotStopItsFolder) {
  const Shell shell;
  shell.Write("in/dump", kTwoJobDump);
  shell.Write("in/nodes", "PARTITION AVAIL NODES NODELIST\ngpu up 1 gpu01\n");
  EXPECT_THAT(shell.Run("effarchive ingest in").err,
              ::testing::AllOf(HasSubstr("skipped in/nodes:"), HasSubstr("holds 2 jobs")));
  EXPECT_EQ(shell.Run("effarchive ingest in/nodes").status, 2);
  EXPECT_EQ(shell.Run("effarchive ingest sample-data/").status, 0);
}

TEST(IngestCommand, TheArchiveKeepsItsZone) {
  const Shell shell;
  shell.Write("dump", kTwoJobDump);
  shell.Out("TZ=Europe/Oslo effarchive ingest dump --timezone America/New_York");
  EXPECT_EQ(shell.Csv("TZ=Asia/Tokyo effarchive jobs 1 --columns start").at(0).at("start"), "2025-03-03T14:00:00");
  EXPECT_THAT(shell.Run("effarchive ingest dump").err, HasSubstr("time zone's offset"));
  EXPECT_EQ(shell.Csv("effarchive report --by all").at(0).at("core_hours"), "6");
  EXPECT_THAT(shell.Run("effarchive ingest dump --timezone Mars/Base").err, HasSubstr("unknown time zone"));
}

TEST(IngestCommand, AFileThatIsNoArchiveIsLeftAlone) {
  const Shell shell;
  shell.Write("dump", kTwoJobDump);
  shell.Write("thesis", std::string(5000, 'x'));
  EXPECT_THAT(shell.Run("effarchive ingest dump --archive thesis").err, HasSubstr("not an effarchive archive"));
  EXPECT_EQ(shell.Read("thesis"), std::string(5000, 'x'));
}

}  // namespace
}  // namespace effarchive
