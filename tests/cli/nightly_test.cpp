// scripts/effarchive-nightly, against a sacct that answers from files.
#include <gmock/gmock.h>

#include "support/shell.h"

namespace effarchive {
namespace {

using ::testing::HasSubstr;
using ::testing::Not;

class Nightly : public ::testing::Test, public testing::Shell {
 protected:
  Nightly() {
    Write("bin/sacct", R"sh(#!/bin/bash
while (($#)); do
  case $1 in
    --starttime) asked=$((($(date --date 00:00 +%s) - $(date --date "$2" +%s)) / 86400)) ;;
    --jobs) asked=jobs-$2 ;;
    --format) echo "$2" >fields ;;
  esac
  shift
done
echo -n "$asked " >>asked
echo 'JobID|JobIDRaw|User|State|Submit|Start|End|ElapsedRaw|AllocCPUS'
[[ ! -e fails-$asked ]] || exit 1
[[ ! -e answer-$asked ]] || sed "s/|ME|/|$(id --user --name)|/" "answer-$asked"
)sh");
    Out("chmod +x bin/sacct");
  }

  static std::string Row(const std::string& id, const std::string& state, int elapsed_s = 3600,
                         const std::string& user = "u01") {
    const std::string end = state == "RUNNING" ? "Unknown" : std::to_string(1'740'000'000 + elapsed_s);
    return id + "|" + id + "|" + user + "|" + state + "|1740000000|1740000000|" + end + "|" +
           std::to_string(elapsed_s) + "|1\n";
  }

  void Answer(int days_ago, const std::string& rows) const { Write("answer-" + std::to_string(days_ago), rows); }

  testing::Ran Night(const std::string& words = "'-2 days'") const {
    return Shell::Run(": >asked; PATH=$PWD/bin:$PATH sample-data/../scripts/effarchive-nightly days effarchive.db " +
                      words);
  }

  // The days, counted back from today, that a night asks for.
  std::string Asked() const {
    const testing::Ran ran = Night();
    EXPECT_EQ(ran.status, 0) << ran.err;
    return Read("asked");
  }

  std::string JobsHeld() const {
    return Out("effarchive jobs --columns job_id,state,elapsed_s --format csv | sed 1d | sort");
  }
};

TEST_F(Nightly, AsksOnceForAFinalDayAndForTheRecommendedFields) {
  Answer(2, Row("1", "COMPLETED"));
  Answer(1, Row("2", "FAILED"));
  EXPECT_THAT(Night().err, Not(HasSubstr("it saw")));
  EXPECT_EQ(JobsHeld(), "1,COMPLETED,3600\n2,FAILED,3600\n");
  EXPECT_EQ(Night("").status, 0);
  EXPECT_EQ(Read("asked"), "");
  EXPECT_THAT(Out("effarchive ingest --help"), HasSubstr(" " + Read("fields")));
  EXPECT_THAT(Out("cat sample-data/../docs/sources.md"), HasSubstr(Out("tr -d '\\n' <fields") + " "));
}

TEST_F(Nightly, AsksAgainUntilADaysJobsHaveEnded) {
  Answer(2, Row("1", "RUNNING", 100));
  Answer(1, Row("1", "RUNNING", 100) + Row("2", "FAILED"));
  EXPECT_EQ(Asked(), "2 1 ");
  EXPECT_EQ(Asked(), "2 ");
  Answer(2, Row("1", "COMPLETED"));
  Answer(1, Row("1", "COMPLETED") + Row("2", "FAILED"));
  EXPECT_EQ(Asked(), "2 1 ");
  EXPECT_EQ(JobsHeld(), "1,COMPLETED,3600\n2,FAILED,3600\n");
  EXPECT_EQ(Asked(), "");
}

TEST_F(Nightly, AsksAgainForAnEmptyDayForAMonth) {
  EXPECT_THAT(Night().err, HasSubstr("it saw no jobs"));
  Answer(2, Row("1", "COMPLETED"));
  EXPECT_EQ(Asked(), "2 1 ");
  EXPECT_EQ(JobsHeld(), "1,COMPLETED,3600\n");
  Out("touch --date '-31 days' days/.doubts/*");
  EXPECT_EQ(Asked(), "");
}

TEST_F(Nightly, ARunawayJobThatStartedBeforeTheFirstDayLosesItsFalseHours) {
  for (const int day : {2, 1}) Answer(day, Row("1", "RUNNING", 900'000) + Row("2", "FAILED"));
  Night();
  Out("rm -r days/.doubts");  // As in a folder that has only the days' files.
  for (const int day : {2, 1}) Answer(day, Row("2", "FAILED"));
  Write("answer-jobs-1", Row("1", "COMPLETED", 0));
  Night();
  EXPECT_EQ(JobsHeld(), "1,COMPLETED,0\n2,FAILED,3600\n");
  EXPECT_EQ(Asked(), "");
}

TEST_F(Nightly, AnAnswerSurvivesAFailureAndAPurge) {
  Answer(2, Row("1", "RUNNING") + Row("2", "FAILED") + Row("3", "FAILED"));
  Night("'-2 days'; rm days/$(date --date yesterday +%F).txt.gz");
  Answer(1, Row("4", "FAILED"));
  Write("fails-2", "");
  EXPECT_EQ(Night().status, 1);
  EXPECT_THAT(JobsHeld(), HasSubstr("4,FAILED"));
  Answer(2, Row("1", "COMPLETED"));
  Out("rm fails-2 effarchive.db");
  Night();
  EXPECT_EQ(JobsHeld(), "1,COMPLETED,3600\n2,FAILED,3600\n3,FAILED,3600\n4,FAILED,3600\n");
  EXPECT_EQ(Asked(), "");
}

TEST_F(Nightly, NoAnswerReplacesOneThatHasOtherJobsOrSteps) {
  const std::string running = Row("9", "RUNNING");
  Answer(1, running + Row("1", "FAILED") + Row("1.batch", "FAILED"));
  Night("");
  for (const std::string& rows : {Row("1", "FAILED"), Row("2", "FAILED"), Row("2", "FAILED") + Row("3", "FAILED")}) {
    Answer(1, running + rows);
    EXPECT_EQ(Night("").status, 0);
  }
  EXPECT_EQ(Out("for end in '' .later .later-2; do zcat days/*-??$end.txt.gz | cut -d '|' -f 1 | xargs; done; "
                "ls days | wc -l"),
            "JobID 9 1 1.batch\nJobID 9 1\nJobID 9 2 3\n3\n");
}

TEST_F(Nightly, AFailedExportLeavesNoFile) {
  Write("fails-2", "");
  EXPECT_NE(Night().status, 0);
  EXPECT_EQ(Out("find days -type f"), "");
}

TEST_F(Nightly, SaysWhenItSeesOnlyItsOwnJobs) {
  Answer(1, Row("1", "COMPLETED", 3600, "ME"));
  const testing::Ran ran = Night("");
  EXPECT_EQ(ran.status, 0);
  EXPECT_THAT(ran.err, HasSubstr("only its own jobs"));
  Answer(1, Row("1", "COMPLETED", 3600, "ME") + Row("2", "FAILED"));
  EXPECT_THAT(Night("").err, Not(HasSubstr("only its own jobs")));
  EXPECT_THAT(JobsHeld(), HasSubstr("2,FAILED"));
}

TEST_F(Nightly, PassesOptionsOnToIngest) {
  Answer(1, Row("1", "COMPLETED"));
  for (const char* words : {"yesterday -- --cluster cedar", "-- --cluster cedar", "--cluster cedar"}) {
    Out("rm -f effarchive.db");
    EXPECT_EQ(Night(words).status, 0);
    EXPECT_EQ(Csv("effarchive jobs --columns cluster").at(0).at("cluster"), "cedar") << words;
  }
}

}  // namespace
}  // namespace effarchive
