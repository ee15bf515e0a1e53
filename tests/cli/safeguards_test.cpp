// No output, pager, signal or full disk harms what is stored.
#include <gmock/gmock.h>

#include <csignal>
#include <set>

#include "support/shell.h"

namespace effarchive {
namespace {

using testing::Ran;
using testing::Shell;

TEST(Outputs, LandOnNoArchiveJournalOrInput) {
  const Shell shell;
  shell.Out(R"(set -e; mkdir -p kept/out kept/r; cd kept
      cp ../sample-data/{sacct/2025-11.txt,pipeline/{good.txt,footprint.json},site.toml} .
      cp 2025-11.txt jobs.csv; cp ../sample-data/budgets.csv r/review.html; echo 'SELECT 1' >query
      effarchive ingest jobs.csv 2025-11.txt; effarchive merge effarchive.db --archive out/jobs.sqlite
      echo >>2025-11.txt; ln -s effarchive.db link; ln jobs.csv hard.csv; ln -s effarchive.db-journal dangling
      mkdir run; cp good.txt run; cp effarchive.db new-journal)");
  const std::string state = "find kept ! -type d | sort; find kept -type f | sort | xargs md5sum";
  const std::string before = shell.Out(state);
  for (const std::string command : {
           "export --archive out/jobs.sqlite --format sqlite -o out/",
           "export -o .",
           "report -o hard.csv",
           "report -o 2025-11.txt",
           "report -o link",
           "report -o dangling",
           "report --format csv -o out/../effarchive.db-journal",
           "report --format csv -o out/jobs.sqlite-wal",
           "report >>effarchive.db",
           "report -o /dev/stdout >>effarchive.db",
           "report --config site.toml --format csv -o site.toml",
           "sql - -o query <query",
           "review --month 2025-11 --budgets r/review.html -o r; status=$?; rm -f r/review.xlsx; exit $status",
           "check good.txt --baseline footprint.json -o footprint.json",
           "check run --max jobs=99 --junit run/good.txt",
           "check - --max jobs=99 --markdown good.txt <good.txt",
           "check --max jobs=9999 --junit jobs.csv",
           "check good.txt --max jobs=99 --markdown jobs.csv",
           "baseline good.txt -o jobs.csv",
           "baseline good.txt -o good.txt",
           "baseline --allow-failed -u u014 --state CD -o jobs.csv",
           "verify --salvage effarchive.db-journal",
           "merge effarchive.db --archive effarchive.db-journal",
           "merge new-journal --archive new",
       }) {
    const Ran ran = shell.Run("(cd kept; effarchive " + command + ")");
    EXPECT_EQ(ran.status, 2) << command;
    EXPECT_THAT(ran.err, ::testing::ContainsRegex("nothing is written there|the journal of new needs")) << command;
    ASSERT_EQ(shell.Out(state), before) << command;
  }
}

TEST(Outputs, MayReplaceEarlierOnesAndAddToABaseline) {
  Shell().Out(R"(set -e; mkdir run; cp sample-data/pipeline/good.txt run
      for twice in 1 2; do effarchive baseline run -o run/base.json; done
      effarchive baseline run/good.txt --add -o run/base.json
      for twice in 1 2; do effarchive check run --max jobs=99 --junit run/junit.xml; done
      effarchive ingest run/good.txt; sleep 0.05; rm run/good.txt
      for twice in 1 2; do effarchive report -o run/good.txt; done)");
}

TEST(Outputs, MayGoToABatchJobsOwnLog) {
  Shell().Out(R"(set -e; mkdir run; cp sample-data/pipeline/good.txt run
      (echo start; effarchive check run --max core_hours=1e9 --markdown /dev/stdout) >run/slurm-79.out 2>&1
      (echo start; effarchive ingest run; effarchive report) >run/slurm-78.out; grep -q Jobs run/slurm-78.out)");
}

TEST(Pager, HoldsUpNoWriterAndShowsOneState) {
  const Shell shell;
  shell.Out(R"(awk 'BEGIN { print "JobID|User|State"; for (i = 1; i < 6000; i++) print i * 40 "|u" i "|FAILED" }' |
               effarchive ingest - --archive before.db; mkfifo pager)");
  for (const std::string reader : {"jobs --threads 1", "export --threads 1", "report --by user",
                                   "sql 'SELECT * FROM jobs' --threads 1", "jobs --format json -o pager"}) {
    shell.Write("reader", "effarchive " + reader);
    EXPECT_EQ(shell.Out(R"(set -e; cp before.db effarchive.db
        cat pager >expected & bash reader >pager; wait $!
        bash reader >pager & exec 3<pager; read -r -N 1 -u 3 first
        effarchive forget --user u5999,u3000 --yes --wait 60 >&2
        effarchive jobs --wait 0 --format jobid | wc -l
        { printf %s "$first"; cat <&3; } | cmp - expected; wait $!)"),
              "5997\n")
        << reader;
  }
}

TEST(Pager, ThatQuitsEndsTheCommandQuietly) {
  const Ran ran = Shell().Run(R"(mkdir tmp; effarchive ingest sample-data/sacct 2>/dev/null
      for format in csv xlsx; do
        TMPDIR=$PWD/tmp env --default-signal effarchive jobs --columns all --format $format | head -c 1 >/dev/null
        echo ${PIPESTATUS[0]}
      done; ls -A tmp)");
  EXPECT_EQ(ran.out, "141\n141\n");
  EXPECT_EQ(ran.err, "");
}

class Signals : public ::testing::TestWithParam<int> {
 protected:
  // Starts the command in `work`, signals it once the test holds, and gives its status and what is left there.
  std::string Interrupt(const std::string& command, const std::string& test) const {
    const std::string start = "TMPDIR=$PWD/work env -C work --default-signal effarchive " + command;
    const std::string signal = "until " + test + "; do sleep 0.01; done; kill -" + std::to_string(GetParam());
    return shell_.Out("mkdir -p work; rm -f pipe; mkfifo pipe; exec 3<>pipe\n" + start + " <pipe 2>told & " + signal +
                      " $!; wait $!; echo $(($? - 128)); ls -A work; cat told");
  }
  static std::string EndedByIt() { return std::to_string(GetParam()) + "\n"; }

  Shell shell_;
};

TEST_P(Signals, LeaveNoNewArchive) {
  EXPECT_EQ(Interrupt("ingest -", "[ -e work/effarchive.db-journal ]"), EndedByIt());
}

TEST_P(Signals, LeaveAnArchiveAsItWas) {
  shell_.Out(R"(mkdir work; effarchive ingest sample-data/sacct --archive work/effarchive.db; cp work/*.db before.db
      awk 'BEGIN { print "JobID|User|State"; for (i = 1; i < 100000; i++) print i "|u" i "|FAILED" }' >dump)");
  EXPECT_EQ(Interrupt("ingest ../dump -", "[ -e work/effarchive.db-journal ]"), EndedByIt() + "effarchive.db\n");
  EXPECT_TRUE(shell_.Read("work/effarchive.db") == shell_.Read("before.db"));
}

TEST_P(Signals, EndAWaitForALock) {
  shell_.Out("mkdir work; effarchive ingest sample-data/sacct --archive work/effarchive.db");
  const std::string out =
      shell_.Out(R"(cd work; mkfifo ../pipe; exec 3<>../pipe; effarchive ingest - <&3 & first=$!
      until [ -s .effarchive.db-writer ]; do sleep 0.01; done
      env --default-signal effarchive forget -u u014 -y & sleep 0.2; kill -)" +
                 std::to_string(GetParam()) + R"( $!; wait $!; echo $(($? - 128)); ls -A; kill $first; wait; ls -A)");
  EXPECT_EQ(out, EndedByIt() + ".effarchive.db-writer\neffarchive.db\neffarchive.db\n");
}

TEST_P(Signals, LeaveNoPartFileOrTemporaryFolder) {
  shell_.Out("effarchive ingest sample-data/sacct");
  const std::string endless = "'WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n) SELECT i FROM n'";
  EXPECT_EQ(Interrupt("sql --archive ../effarchive.db -o a.xlsx " + endless, "[ -d work/effarchive-* ]"), EndedByIt());
  EXPECT_EQ(Interrupt("check - --max jobs=1", "[ -e work/effarchive-*/jobs.db-journal ]"), EndedByIt());
}

TEST_P(Signals, ThatWereIgnoredStayIgnored) {
  const std::string signal = std::to_string(GetParam());
  EXPECT_EQ(shell_.Out("mkfifo pipe; env --ignore-signal=" + signal + R"( effarchive ingest - <pipe & exec 3>pipe
      until [ -s .effarchive.db-writer ]; do sleep 0.01; done; kill -)" +
                       signal + R"( $!
      printf 'JobID|State\n1|FAILED\n' >&3; exec 3>&-; wait $! && effarchive jobs --format jobid)"),
            "1\n");
}

INSTANTIATE_TEST_SUITE_P(, Signals, ::testing::Values(SIGINT, SIGTERM, SIGHUP));

TEST(Workbooks, AreWholeOrAbsentWithTooLittleRoom) {
  const Shell shell;
  shell.Out("effarchive ingest sample-data/sacct");
  const std::string content = "unzip -p out/review.xlsx 'xl/*' | md5sum";
  for (const std::string command :
       {"jobs --top 100 --columns all -o out/review.xlsx", "hist cpu_eff --by account -o out/review.xlsx"}) {
    shell.Out("mkdir -p out; effarchive " + command);
    const std::string whole = shell.Out(content);
    std::set<int> statuses;
    for (int kibibytes = 4; kibibytes < 600; kibibytes += kibibytes / 2) {
      const std::string limit = "prlimit --fsize=" + std::to_string(kibibytes * 1024);
      const Ran ran = shell.Run(std::string("rm -f out/*; ").append(limit).append(" effarchive ").append(command));
      statuses.insert(ran.status);
      EXPECT_EQ(shell.Out(ran.status == 0 ? content : "ls -A out"), ran.status == 0 ? whole : "") << kibibytes;
    }
    EXPECT_THAT(statuses, ::testing::ElementsAre(0, 2)) << command;
  }
}

}  // namespace
}  // namespace effarchive
