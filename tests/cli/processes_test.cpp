#include <gmock/gmock.h>

#include "support/shell.h"

namespace effarchive {
namespace {

using ::testing::HasSubstr;

// "workers busy findings" of each table in the text.
std::string ReadingOfText(const std::string& text, const std::string& options = "") {
  const testing::Shell shell;
  shell.Write("seen", text);
  std::string reading;
  for (const testing::CsvRow& row : shell.Csv("effarchive processes seen " + options))
    reading += row.at("workers") + " " + row.at("busy_workers") + " " + row.at("findings") + ".";
  return reading;
}

constexpr const char* kUserHeader = "USER PID %CPU %MEM VSZ RSS TTY STAT START TIME COMMAND\n";

std::string UserRow(int id, const std::string& percent, const std::string& state, const std::string& time,
                    const std::string& command = "./fit") {
  return "u001 " + std::to_string(id) + " " + percent + " 0.1 90000 1024 ? " + state + " Mar 04 " + time + " " +
         command + "\n";
}

TEST(Processes, EachSampleHasItsFinding) {
  std::string findings;
  for (const auto& row : testing::Shell().Csv("effarchive processes sample-data/processes/*"))
    findings += row.at("findings") + " ";
  EXPECT_EQ(findings, "one_busy starved io_wait ");
}

TEST(Processes, ShellsAndLaunchersAreNoWorkers) {
  const std::string text = "[u001@cn01 ~]$ ps u\n" + (kUserHeader + UserRow(1, "0.0", "Ss", "0:00", "-bash")) +
                           UserRow(2, "0.1", "Sl", "0:01", "/usr/bin/mpirun -n 2 fit") +
                           UserRow(3, "99.5", "R", "60:00") + UserRow(4, "99.1", "R", "59:40") + "[u001@cn01 ~]$ \n";
  EXPECT_EQ(ReadingOfText(text, "--cpus 2"), "2 2 .");
  EXPECT_EQ(ReadingOfText(text, "--cpus 16"), "2 2 too_few_workers.");
  EXPECT_EQ(ReadingOfText(text, "--cpus 1"), "2 2 oversubscribed.");
  EXPECT_EQ(ReadingOfText(text, "--job 481872 --read sample-data/sacct"), "2 2 too_few_workers.");
}

TEST(Processes, TellsIdleFromStarvedFromWaiting) {
  const auto two = [](const char* percent, const char* state) {
    return kUserHeader + UserRow(3, percent, state, "9:00") + UserRow(4, percent, state, "9:00");
  };
  EXPECT_EQ(ReadingOfText(two("0.0", "S") + two("30,0", "R") + two("3.0", "D")),
            "2 0 all_idle.2 2 starved.2 0 io_wait.");
  EXPECT_EQ(ReadingOfText(kUserHeader + UserRow(3, "99", "R", "60:00") + UserRow(4, "30", "S", "18:00")),
            "2 2 imbalanced.");
}

TEST(Processes, ThreadsFollowTheirProcessUnderPsM) {
  EXPECT_EQ(ReadingOfText("F S UID PID PPID C PRI NI ADDR SZ WCHAN TTY TIME CMD\n"
                          "0 - 1000 50 1 99 - - - 9000 - ? 10:02 fit\n"
                          "0 R 1000 - - 99 80 0 - - - - 10:00 -\n"
                          "1 S 1000 - - 0 80 0 - - futex_ - 0:01 -\n"
                          "1 S 1000 - - 0 80 0 - - futex_ - 0:01 -\n"),
            "3 1 one_busy.");
}

TEST(Processes, ArgumentsAreNeverPrinted) {
  const testing::Shell shell;
  shell.Write("seen", kUserHeader + UserRow(3, "99", "R", "60:00", "/opt/fit --token hunter2") + "1 2 3 hunter2\n");
  const std::string all =
      shell.Out("for f in table csv json markdown html; do effarchive processes - --format $f <seen 2>&1; done");
  EXPECT_THAT(all, HasSubstr("fit"));
  EXPECT_THAT(all, ::testing::Not(HasSubstr("hunter2")));
}

TEST(Processes, OtherTextIsRefused) {
  const testing::Ran ran = testing::Shell().Run("effarchive processes sample-data/budgets.csv");
  EXPECT_EQ(ran.status, 2);
  EXPECT_THAT(ran.err, HasSubstr("top -b"));
}

}  // namespace
}  // namespace effarchive
