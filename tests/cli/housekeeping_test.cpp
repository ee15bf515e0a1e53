#include <gmock/gmock.h>

#include <set>

#include "support/shell.h"

namespace effarchive {
namespace {

using ::testing::HasSubstr;
using ::testing::Not;
using testing::Ran;
using testing::Shell;

std::string JobsIn(const Shell& shell, const std::string& archive, const std::string& filters = "") {
  return shell.Out("effarchive jobs --format csv --archive " + archive + " " + filters +
                   " --columns job_id,raw_id,cluster,user,state,attempts,submit,end,cpus,cpu_s,mem_peak_bytes");
}

constexpr std::string_view kLoadExport =
    R"(<xport><meta><start>1735689600</start><step>86400</step><end>1735776000</end>
<rows>2</rows><columns>1</columns><legend><entry>load_one</entry></legend></meta>
<data><row><v>1.0</v></row><row><v>2.0</v></row></data></xport>
)";

TEST(Merge, RefusesWhatIsNoArchiveAndLeavesNothing) {
  const Shell shell;
  shell.Out("effarchive ingest sample-data/sacct");
  EXPECT_THAT(shell.Run("effarchive merge effarchive.db").err, HasSubstr("the archive that the others go into"));
  const Ran ran = shell.Run("effarchive merge effarchive.db sample-data/README.md --archive new.db");
  EXPECT_EQ(ran.status, 2);
  EXPECT_THAT(ran.err, HasSubstr("README.md is not an effarchive archive"));
  EXPECT_FALSE(exists(shell / "new.db"));
}

TEST(Merge, TakesTheZoneOfTheFirstArchive) {
  const Shell shell;
  shell.Out("TZ=Asia/Tokyo effarchive ingest sample-data/sacct --archive tokyo.db && effarchive merge tokyo.db");
  EXPECT_EQ(JobsIn(shell, "effarchive.db"), JobsIn(shell, "tokyo.db"));
}

TEST(Forget, AUserLeavesTheOthersAsTheyWereAndNoRecordBehind) {
  const Shell shell;
  shell.Out(R"(set -e; effarchive ingest sample-data/sacct; cp effarchive.db before.db
               effarchive forget --user u018,u003 --yes
               awk -F '|' '$4 != "" { keep = $4 != "u018" && $4 != "u003" } keep' sample-data/sacct/* >others
               effarchive ingest others --archive others.db)");
  EXPECT_EQ(JobsIn(shell, "effarchive.db"), JobsIn(shell, "others.db"));
  EXPECT_NE(JobsIn(shell, "effarchive.db"), JobsIn(shell, "before.db"));
  EXPECT_EQ(shell.Out("effarchive info | grep '^ *Records'"),
            shell.Out("effarchive info --archive others.db | grep '^ *Records'"));
}

TEST(Forget, LeavesNoTraceAndAFolderDoesNotBringItBack) {
  const Shell shell;
  shell.Write("in/zq7xk/dump", "JobID|User|State|JobName\n1|zq7xk|FAILED|w9pv3j\n");
  shell.Write("in/more", "JobID|User|State|JobName\n2|other|FAILED|a\n1|zq7xk|FAILED|w9pv3j\n");
  shell.Out("effarchive ingest in/zq7xk && effarchive ingest in");
  ASSERT_THAT(shell.Read("effarchive.db"), HasSubstr("w9pv3j"));
  shell.Out("effarchive forget --user zq7xk --yes && effarchive ingest in");
  EXPECT_THAT(shell.Read("effarchive.db"), Not(::testing::AnyOf(HasSubstr("w9pv3j"), HasSubstr("zq7xk"))));
  EXPECT_THAT(shell.Out("effarchive info"), Not(HasSubstr("zq7xk")));
  EXPECT_EQ(shell.Out("effarchive jobs --format jobid"), "2\n");
}

// With no texts, so that those of a job beside them are too few to be compressed, and can be seen in the file.
std::string NamelessJobs(int first, int last) {
  std::string dump = "JobID|State|ElapsedRaw\n";
  for (std::int64_t id = first; id <= last; ++id)
    dump += std::to_string(id) + "|FAILED|" + std::to_string(id * id % 99'991) + "\n";
  return dump;
}

TEST(Forget, WithTooLittleRoomDoesAllOrNothing) {
  const Shell shell;
  shell.Write("dump", "JobID|User|State|JobName\n1|zq7xk|FAILED|w9pv3j\n");
  shell.Write("others", NamelessJobs(2, 8000));
  shell.Out("effarchive ingest dump others --archive before.db");
  const std::string jobs = JobsIn(shell, "before.db");
  std::set<int> statuses;
  for (int pages = 1; pages <= 24; ++pages) {
    shell.Out("cp before.db effarchive.db");
    const Ran ran = shell.Run("prlimit --fsize=" + std::to_string(pages * 16384) + " effarchive forget -u zq7xk -y");
    statuses.insert(ran.status);
    EXPECT_EQ(JobsIn(shell, "effarchive.db") == jobs, ran.status == 2) << pages << ": " << ran.err;
    EXPECT_EQ(shell.Read("effarchive.db").find("w9pv3j") == std::string::npos, ran.status == 0) << pages;
  }
  EXPECT_THAT(statuses, ::testing::ElementsAre(0, 2));
}

TEST(Forget, APeriodChangesNoFigureOfAnother) {
  const Shell shell;
  const std::string november = "effarchive report --by user --month 2025-11 --format csv";
  const std::string before = shell.Out("effarchive ingest sample-data/sacct && " + november);
  shell.Out("effarchive forget --month 2025-10 --yes");
  EXPECT_EQ(shell.Out(november), before);
  EXPECT_EQ(shell.Out("effarchive jobs --until 2025-10-25 --format jobid"), "");
}

TEST(Forget, ShowsWhatWouldGoAndNeedsAYes) {
  const Shell shell;
  shell.Out("effarchive ingest sample-data/sacct");
  const std::string before = shell.Read("effarchive.db");
  const Ran unasked = shell.Run("effarchive forget --user u014");
  EXPECT_EQ(unasked.status, 2);
  EXPECT_THAT(unasked.out, ::testing::ContainsRegex("cedar +ecology +40 +1 "));
  EXPECT_THAT(unasked.err, HasSubstr("--yes"));
  EXPECT_EQ(shell.Run("effarchive forget --user u014 --yes --dry-run").status, 0);
  EXPECT_EQ(shell.Run("effarchive forget --yes").status, 2);
  EXPECT_THAT(shell.Run("effarchive forget --until 18m --yes").err, HasSubstr("minutes or months"));
  EXPECT_EQ(shell.Run("effarchive forget --input nothing --yes").status, 2);
  EXPECT_EQ(shell.Run("effarchive forget --input 1 --user u014 --yes").status, 2);
  EXPECT_TRUE(shell.Read("effarchive.db") == before);
}

TEST(Forget, NodeSeriesAreMergedAndGoWithTheirClusterPeriodOrInput) {
  for (const std::string what : {"--cluster east", "--until 2025-06-01", "--input n1/load_one.xml"}) {
    const Shell shell;
    shell.Write("n1/load_one.xml", kLoadExport);
    shell.Out("effarchive ingest n1/load_one.xml --cluster east --archive east.db && effarchive merge east.db");
    const std::string everything = "effarchive forget --since 2000-01-01 --dry-run 2>&1";
    shell.Out("effarchive forget --cluster west --yes && effarchive forget --user u1 --yes && effarchive verify");
    EXPECT_THAT(shell.Out(everything), HasSubstr("of node data")) << what;
    shell.Out("effarchive forget --yes " + what + " && effarchive verify");
    EXPECT_THAT(shell.Out(everything), HasSubstr("Nothing matches")) << what;
  }
}

TEST(Verify, NamesADamagedBlockAndSalvagesTheRest) {
  const Shell shell;
  shell.Write("in/dump", "JobID|State|JobName\n1|FAILED|w9pv3j\n" + NamelessJobs(2, 20'000));
  EXPECT_THAT(shell.Out("effarchive ingest in && effarchive verify"), HasSubstr("is sound"));
  shell.Out("LC_ALL=C sed -i s/w9pv3j/w9pv3k/g effarchive.db");

  EXPECT_EQ(shell.Run("effarchive jobs --columns name").status, 2);
  const Ran ran = shell.Run("effarchive verify --salvage new.db");
  EXPECT_EQ(ran.status, 1);
  const int first_kept = std::stoi(shell.Out("effarchive jobs --archive new.db --format jobid --top 1"));
  EXPECT_THAT(ran.out, HasSubstr(fmt::format("the records of ids 1 to {}, fails its checksum", first_kept - 1)));
  EXPECT_TRUE(shell.Out("effarchive jobs --archive new.db --format jobid") ==
              shell.Out(fmt::format("seq {} 20000", first_kept)));
  EXPECT_EQ(shell.Run("effarchive verify --salvage new.db").status, 2);

  shell.Out("effarchive ingest in --archive new.db && effarchive verify --archive new.db");
  EXPECT_EQ(shell.Out("effarchive jobs --archive new.db --format jobid"), shell.Out("seq 20000"));
}

TEST(Locks, ASecondWriterWaitsAndThenSaysWhoWrites) {
  const Shell shell;
  const Ran ran = shell.Run(R"(
      printf 'JobID|State\n1|FAILED\n' | tee dump | effarchive ingest -
      mkfifo pipe; LOGNAME=u014 effarchive ingest - <pipe & exec 3>pipe
      until [ -s .effarchive.db-writer ]; do sleep 0.01; done
      effarchive jobs --format jobid
      effarchive ingest dump --wait 0; echo status $?
      effarchive ingest dump 3>&- & second=$!
      printf 'JobID|State\n2|FAILED\n' >&3; exec 3>&-; wait $second; echo status $?; wait
      effarchive jobs --format jobid)");
  EXPECT_EQ(ran.out, "1\nstatus 2\nstatus 0\n1\n2\n");
  EXPECT_THAT(ran.err, ::testing::ContainsRegex("being written by process [0-9]+ of u014 on .*, since 20"));
  EXPECT_FALSE(exists(shell / ".effarchive.db-writer"));
}

TEST(Locks, ARefusedFirstIngestLeavesNoNote) {
  EXPECT_EQ(Shell().Out("mkdir new; echo junk | effarchive ingest - --archive new/a.db; ls -A new"), "");
}

TEST(Locks, AReadOnlyArchiveIsReadAndNotWritten) {
  const Shell shell;
  shell.Write("dump", "JobID|State\n1|FAILED\n");
  const Ran ran = shell.Run(R"(
      mkdir kept; effarchive ingest dump --archive kept/a.db; chmod -R a-w kept
      [ $EUID != 0 ] || mortal='setpriv --bounding-set -dac_override'
      $mortal effarchive jobs --archive kept/a.db --format jobid
      $mortal effarchive ingest dump --archive kept/a.db; echo status $?; chmod u+w kept)");
  EXPECT_EQ(ran.out, "1\nstatus 2\n");
  EXPECT_THAT(ran.err, HasSubstr("kept/a.db is read-only"));
}

}  // namespace
}  // namespace effarchive
