// Jobs without an archive: from files, and from a scheduler, which is a mock here.
#include <gmock/gmock.h>

#include "support/shell.h"

namespace effarchive {
namespace {

using ::testing::HasSubstr;
using ::testing::Not;
using testing::Ran;
using testing::Shell;

class OwnJobs : public ::testing::Test {
 protected:
  // It is the only one of the scheduler's programs on the path, and notes each call.
  void Mock(const std::string& program, const std::string& script) const {
    shell_.Out("mkdir -p bin tmp");
    shell_.Write("bin/" + program,
                 "#!/bin/sh\nPATH=/usr/bin:/bin\nprintf '%s\\n' \"" + program + " $*\" >>calls\n" + script + "\n");
    shell_.Out("chmod +x bin/" + program);
  }
  void MockSacct(const std::string& answer,
                 const std::string& fields = "JobID JobIDRaw User State ElapsedRaw TotalCPU") const {
    Mock("sacct", "[ \"$1\" = --helpformat ] && exec echo " + fields + "\n" + answer);
  }
  Ran Ask(const std::string& words) const {
    return shell_.Run("mkdir -p tmp; program=$(command -v effarchive); TMPDIR=$PWD/tmp PATH=$PWD/bin $program " +
                      words);
  }

  Shell shell_;
};

TEST_F(OwnJobs, ReadGivesWhatAnArchiveGivesAndLeavesNothing) {
  shell_.Out("effarchive ingest sample-data/sacct sample-data/sinfo --archive kept.db");
  for (const std::string words : {"report --fair", "jobs --columns all", "job 481941", "hist cpu_eff", "findings",
                                  "advise", "sql 'select count(*) from jobs'", "export jobs"}) {
    const Ran ran = Ask(words + " --format csv --read sample-data/sacct --read sample-data/sinfo");
    EXPECT_EQ(ran.out, shell_.Out("effarchive " + words + " --format csv --archive kept.db")) << words << ran.err;
  }
  EXPECT_EQ(shell_.Out("ls . tmp"), ".:\nkept.db\nsample-data\ntmp\n\ntmp:\n");
}

TEST_F(OwnJobs, AJobHasTheFiguresOfAFullDump) {
  MockSacct("grep -E '^(JobID|481941)' sample-data/sacct/2025-11.txt");
  const std::string words = "jobs 481941 --columns job_id,state,cpu_eff,mem_eff,time_eff,core_hours --format csv";
  EXPECT_EQ(Ask(words).out, Ask(words + " --read sample-data/sacct").out);
  EXPECT_THAT(Ask("job 481941").out, HasSubstr("#SBATCH --cpus-per-task=1"));
  EXPECT_THAT(Ask("advise 481941").out, HasSubstr("#SBATCH --cpus-per-task=1"));
  EXPECT_THAT(shell_.Read("calls"),
              HasSubstr("--format JobID,JobIDRaw,User,State,ElapsedRaw,TotalCPU --jobs 481941\n"));
}

TEST_F(OwnJobs, WithoutIdsItAsksForTheCallersOwn) {
  MockSacct("printf 'JobID|User|State\\n1|%s|FAILED\\n2|other|FAILED\\n' \"$(id -un)\"");
  EXPECT_EQ(Ask("jobs --format jobid").out, "1\n");
  EXPECT_EQ(Ask("jobs --format jobid --user other").out, "2\n");
  EXPECT_THAT(shell_.Read("calls"), HasSubstr("--user other --starttime now-6048"));
}

TEST_F(OwnJobs, ARunningJobsUseComesFromSstat) {
  MockSacct(
      "printf 'JobID|JobIDRaw|User|State|ElapsedRaw|AllocCPUS|TotalCPU\\n7|7|%s|RUNNING|600|2|00:00:00\\n"
      "7.batch|7.batch||RUNNING|600|2|00:00:00\\n' \"$(id -un)\"");
  Mock("sstat", "printf 'JobID|MaxRSS|AveCPU|NTasks\\n7.batch|1024K|00:10:00|1\\n'");
  const auto rows = Shell::ParseCsv(Ask("jobs 7 --columns cpu_eff,mem_peak_bytes --format csv").out);
  EXPECT_EQ(rows, (std::vector<testing::CsvRow>{{{"cpu_eff", "50"}, {"mem_peak_bytes", "1048576"}}}));
}

TEST_F(OwnJobs, TheIdsOfLogsAreLookedUpOnlyWithLive) {
  MockSacct("printf 'JobID|State\\n12|FAILED\\n'");
  shell_.Out("mkdir logs; echo hello >logs/slurm-12.out");
  EXPECT_EQ(Ask("jobs --read logs --format jobid").out, "");
  EXPECT_EQ(Ask("jobs --read logs --live --format jobid").out, "12\n");
}

TEST_F(OwnJobs, AnArchiveIsPreferredUnlessLiveIsGiven) {
  MockSacct("printf 'JobID|State\\n1|COMPLETED\\n'");
  shell_.Out("printf 'JobID|State\\n1|FAILED\\n' | effarchive ingest -");
  EXPECT_THAT(Ask("jobs 1").out, HasSubstr("FAILED"));
  EXPECT_THAT(Ask("jobs 1 --live").out, HasSubstr("COMPLETED"));
  EXPECT_EQ(Ask("jobs 1 --archive missing.db").status, 2);
}

TEST_F(OwnJobs, PbsIsAskedWhereThereIsNoSlurm) {
  Mock("qstat", "printf 'Job Id: 5.server\\n    Job_Name = fit\\n    job_state = F\\n    Exit_status = 0\\n\\n'");
  EXPECT_EQ(Ask("jobs 5 --columns name --format csv").out, "name\nfit\n");
  EXPECT_EQ(shell_.Read("calls"), "qstat -f -x -t 5\n");
}

TEST_F(OwnJobs, EachFailureOfTheSchedulerHasItsOwnMessage) {
  const auto expect = [&](const std::string& message) {
    const Ran ran = Ask("job 1 --wait 1");
    EXPECT_EQ(ran.status, 2);
    EXPECT_THAT(ran.err, HasSubstr(message));
    EXPECT_EQ(shell_.Out("ls tmp"), "");
  };
  expect("neither sacct nor qstat is on the PATH");
  MockSacct("echo 'the database is down' >&2; exit 1");
  expect("sacct failed: the database is down");
  MockSacct("exec sleep 600");
  expect("sacct did not answer within 1 second");
  MockSacct("echo 'JobID|State'");
  expect("there is no job 1 in the scheduler's answer");
}

TEST_F(OwnJobs, NoShellSeesANameThatWasTyped) {
  MockSacct("echo 'JobID|State'");
  EXPECT_EQ(Ask("jobs --user '$(touch harm)'").status, 0);
  EXPECT_THAT(shell_.Read("calls"), HasSubstr("--user $(touch harm) "));
  EXPECT_THAT(shell_.Out("ls"), Not(HasSubstr("harm")));
}

TEST_F(OwnJobs, TheSitesSettingsAreFoundUnasked) {
  shell_.Out("mkdir -p site/effarchive && cp sample-data/site.toml site/effarchive/");
  EXPECT_THAT(shell_.Out("XDG_CONFIG_DIRS=/none:site effarchive report --by department --read sample-data/sacct"),
              HasSubstr("Engineering"));
}

TEST_F(OwnJobs, TheReadmesThreePathsWorkAsTyped) {
  const std::string paths =
      shell_.Out("sed -n '/^\\*\\*A researcher/,/^## /s/^    //p' " EFFARCHIVE_SOURCE_DIR "/README.md");
  EXPECT_GE(std::ranges::count(paths, '\n'), 6);
  const Ran ran = shell_.Run("set -e; ln -s " EFFARCHIVE_SOURCE_DIR "/examples .\n" + paths);
  EXPECT_EQ(ran.status, 1) << ran.err;
  EXPECT_THAT(ran.out, ::testing::ContainsRegex("Failed: .*\nwork.py +mem_peak_bytes"));
}

}  // namespace
}  // namespace effarchive
