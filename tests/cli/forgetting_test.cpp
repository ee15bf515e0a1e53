// What is forgotten stays forgotten.
#include <gmock/gmock.h>

#include "support/shell.h"

namespace effarchive {
namespace {

using ::testing::HasSubstr;

class StaysForgotten : public ::testing::Test {
 protected:
  static constexpr std::string_view kHeader = "JobID|JobIDRaw|Cluster|User|Account|State|Submit|Start|End|JobName\n";

  static std::string Row(const std::string& id, const std::string& user, const std::string& day) {
    const std::string stamp = day + "T01:00:00|";
    return id + "||c1|" + user + "|a-" + (user == "zq7xk" ? "gone" : "stays") + "|TIMEOUT|" + stamp + stamp + day +
           "T02:00:00|job\n";
  }
  static std::string Verdict(const std::string& id) {
    return "slurmstepd: error: *** JOB " + id + " ON n1 CANCELLED AT 2025-01-05T02:00:00 DUE TO TIME LIMIT ***\n";
  }

  StaysForgotten() {
    shell_.Write("in/dump",
                 std::string(kHeader) + Row("1", "zq7xk", "2025-01-05") + Row("2", "zq7xk.lee", "2025-03-05"));
    shell_.Write("in/steps",
                 "JobID|State|Start|End|JobName\n1.0|FAILED|2025-01-05T01:00:00|2025-01-05T02:00:00|w9pv3j\n");
    shell_.Write("in/zq7xk/slurm-1.out", Verdict("1"));
    shell_.Write("in/zq7xk/slurm-55.out", "a job that no dump has\n");
    shell_.Write("in/zq7xk.lee/slurm-2.out", "hello\n");
    shell_.Out("effarchive ingest in && cp effarchive.db backup.db");
  }

  std::string Ids(const std::string& archive = "effarchive.db") const {
    return shell_.Out("effarchive jobs --format jobid --archive " + archive + " | xargs");
  }
  void ExpectNoTrace(const std::string& archive = "effarchive.db") const {
    const std::string all = shell_.Read(archive) + shell_.Out("effarchive info --all --archive " + archive);
    for (const char* trace : {"zq7xk/", "w9pv3j", "a-gone"}) EXPECT_EQ(all.find(trace), std::string::npos) << trace;
    EXPECT_EQ(Ids(archive), "2\n");
    shell_.Out("effarchive verify --archive " + archive);
  }

  testing::Shell shell_;
};

TEST_F(StaysForgotten, InLogPathsButNotInOthersNames) {
  EXPECT_THAT(shell_.Run("effarchive forget -u zq7xk -y").err, HasSubstr("the name in 3 paths"));
  ExpectNoTrace();
  shell_.Write("more", std::string(kHeader) + Row("55", "other", "2025-01-05"));
  EXPECT_THAT(shell_.Out("effarchive ingest more && effarchive jobs --format path"),
              ::testing::AllOf(HasSubstr("/in/zq7xk.lee/slurm-2.out"), HasSubstr("/in/[forgotten]/slurm-55.out")));
}

TEST_F(StaysForgotten, WhenTheSameInputsComeAgain) {
  shell_.Out("effarchive forget -u zq7xk -y");
  EXPECT_THAT(shell_.Run("effarchive ingest in").err, HasSubstr("passed over 5"));
  for (const std::string again : {"effarchive ingest in/dump in/steps", "effarchive ingest in/zq7xk/*",
                                  "cp -r in copy; effarchive ingest copy", "effarchive merge backup.db"}) {
    const testing::Ran ran = shell_.Run(again);
    EXPECT_THAT(ran.err, HasSubstr("left out 1 job")) << again;
    ExpectNoTrace();
  }
  const std::string inputs = shell_.Out("effarchive info | grep Inputs");
  EXPECT_EQ(shell_.Out("effarchive merge backup.db; effarchive info | grep Inputs"), inputs);
}

TEST_F(StaysForgotten, AfterAMergeOrASalvage) {
  shell_.Out(R"(set -e; effarchive forget -u zq7xk -y
      effarchive merge backup.db effarchive.db --archive merged.db; effarchive verify --salvage salvaged.db)");
  for (const std::string archive : {"merged.db", "salvaged.db"}) {
    shell_.Out("effarchive ingest in/dump in/steps --archive " + archive);
    ExpectNoTrace(archive);
  }
}

TEST_F(StaysForgotten, ButAMergeRemovesNothingThatTheTargetHolds) {
  const std::string merge = "effarchive forget -u zq7xk -y; effarchive merge effarchive.db --archive backup.db";
  EXPECT_THAT(shell_.Run(merge).err, HasSubstr("has forgotten jobs that backup.db holds"));
  EXPECT_EQ(Ids("backup.db"), "1 2\n");
}

TEST_F(StaysForgotten, UntilItIsUndone) {
  for (const std::string choice : {"-u zq7xk", "-A a-gone", "--until 2025-02-01", "-M c1 --until 2025-02-01"}) {
    shell_.Out("effarchive forget -y " + choice + " && effarchive ingest in/dump");
    EXPECT_EQ(shell_.Run("effarchive forget --undo -u other").status, 2);
    shell_.Out("effarchive forget --undo --dry-run " + choice + " && effarchive ingest in/dump");
    EXPECT_EQ(Ids(), "2\n") << choice;
    shell_.Out("effarchive forget --undo " + choice + " && effarchive ingest in");
    EXPECT_EQ(Ids(), "1 2\n") << choice;
  }
}

TEST_F(StaysForgotten, ButAMonthAClusterOrAnInputCanBeIngestedAfresh) {
  for (const std::string choice : {"--month 2025-01", "--input in", "--cluster c1"}) {
    shell_.Out("effarchive forget -y " + choice + " && effarchive ingest in/dump");
    EXPECT_EQ(Ids(), "1 2\n") << choice;
  }
}

class ForgetsWhatItShowed : public StaysForgotten {
 protected:
  // Ingests a dump while the question waits on a terminal, and then agrees.
  std::string AgreeAfterIngesting(const std::string& rows, const std::string& choice) const {
    shell_.Write("in/more", std::string(kHeader) + rows);
    return shell_
        .Run("mkfifo keys; script -qefc 'effarchive forget " + choice + R"(' /dev/null <keys >screen & exec 3>keys
        until grep -q y/N screen; do sleep 0.01; done
        effarchive ingest in/more --wait 0; echo y >&3; wait $!; echo status $?; cat screen)")
        .out;
  }
};

TEST_F(ForgetsWhatItShowed, AndSparesAJobThatCameMeanwhile) {
  EXPECT_THAT(AgreeAfterIngesting(Row("3", "zq7xk", "2025-01-06"), "-u zq7xk"),
              ::testing::AllOf(HasSubstr("status 0"), HasSubstr("Forgot 1 job"), HasSubstr("still there")));
  EXPECT_EQ(Ids(), "2 3\n");
}

TEST_F(ForgetsWhatItShowed, AndSparesAnInputThatCameMeanwhile) {
  EXPECT_THAT(AgreeAfterIngesting(Row("3", "zq7xk", "2025-01-06"), "--input in"), HasSubstr("status 0"));
  EXPECT_EQ(Ids(), "3\n");
}

TEST(OldPacks, StayUnlessSomeoneHasBeenForgottenSince) {
  const testing::Shell shell;
  EXPECT_EQ(shell.Out(R"(set -e; effarchive ingest sample-data/sacct/2025-11.txt
      pack() { effarchive review --month 2025-11 -A $1 --per-account -o r; }
      pack astro; effarchive forget -y -u nobody; pack ecology; effarchive forget -y --until 2015-12-31
      pack economics; pack physics; ls r/accounts)"),
            "ecology\neconomics\nphysics\n");
}

TEST(OldPacks, GoWhereNamesAreToBeHiddenButNoOtherFileDoes) {
  for (const std::string hiding :
       {"effarchive review --anonymize", "effarchive forget -A ecology -y; effarchive review"}) {
    const testing::Shell shell;
    shell.Out(R"(set -e; effarchive ingest sample-data/sacct
        effarchive review --month 2025-11 --per-account -A ecology,economics,physics -o r
        effarchive review --month 2025-11 -A ecology -o r; test -s r/accounts/ecology/review.xlsx
        echo mine >r/accounts/economics/review.xlsx; echo mine >r/accounts/economics/notes.txt
        mkdir r/accounts/mine; echo mine >r/accounts/mine/review.html
        cp -r r/accounts/ecology elsewhere; ln -s ../../elsewhere r/accounts/link)");
    const testing::Ran ran = shell.Run(hiding + " --month 2025-11 -A economics -o r");
    EXPECT_THAT(ran.err, HasSubstr("economics/review.xlsx may hold names"));
    EXPECT_EQ(shell.Out("cd r/accounts; echo * */*"),
              "economics link mine economics/notes.txt economics/review.xlsx link/review.html link/review.xlsx "
              "mine/review.html\n");
  }
}

}  // namespace
}  // namespace effarchive
