#include <gmock/gmock.h>

#include "base/strings.h"
#include "support/shell.h"

namespace effarchive {
namespace {

using ::testing::HasSubstr;
using testing::Ran;
using testing::Shell;

// The lines between a help text's title and the next empty line.
std::vector<std::string> LinesUnder(const std::string& help, const std::string& title) {
  const std::size_t start = help.find(title + ":\n") + title.size() + 2;
  const std::vector<std::string_view> lines =
      SplitList(std::string_view(help).substr(start, help.find("\n\n", start) - start), '\n');
  return {lines.begin(), lines.end()};
}

TEST(Help, EveryExampleRuns) {
  const Shell shell;
  shell.Out("effarchive ingest sample-data/sacct");  // Without an archive, some would ask the scheduler.
  int examples = 0;
  for (const std::string& line :
       LinesUnder(shell.Out("echo All:; effarchive --help | grep '^  [a-z]' | grep -v '^  effarchive'"), "All")) {
    const std::string command = line.substr(0, line.find(' '));
    for (const std::string& example : LinesUnder(shell.Out("effarchive " + command + " --help"), "Examples")) {
      const Ran ran = shell.Run(example);
      const bool shows_a_regression = example.starts_with("effarchive check sample-data/pipeline/regressed.txt");
      EXPECT_EQ(ran.status, shows_a_regression ? 1 : 0) << example << '\n' << ran.err;
      ++examples;
    }
  }
  EXPECT_GE(examples, 10);
}

TEST(Help, AMistypedNameGetsASuggestion) {
  const Shell shell;
  shell.Write("dump", "JobID|State\n1|FAILED\n");
  shell.Write("site.toml", "\ntimezon = 'UTC'\n");
  shell.Out("effarchive ingest dump");
  for (const auto& [words, suggestion] :
       std::map<std::string, std::string>{{"reprot", "report"},
                                          {"report --by acount", "account"},
                                          {"report --sort cpu_ef", "cpu_eff"},
                                          {"report --tpo 3", "--top"},
                                          {"jobs --columns job_id,mem_ef", "mem_eff"},
                                          {"jobs --where 'elapsed>3'", "elapsed_s"},
                                          {"jobs --state TIMOUT", "TIMEOUT"},
                                          {"jobs --config site.toml", "timezone"},
                                          {"ingest dump --fields JobID,Stat3", "State"}}) {
    const Ran ran = shell.Run("effarchive " + words);
    EXPECT_EQ(ran.status, 2) << words;
    EXPECT_THAT(ran.err, HasSubstr("did you mean '" + suggestion + "'?"));
    EXPECT_EQ(ran.out, "");
  }
}

TEST(Help, ALoneMIsMinutesAndANoteSaysSo) {
  const Shell shell;
  shell.Out("printf 'JobID|State\\n1|FAILED\\n' | effarchive ingest -");
  for (const auto& [words, notes] : {std::pair{"report --since 18m", 1},
                                     {"jobs --until now-18m", 1},
                                     {"jobs --where 'start>18m'", 1},
                                     {"review --since 18m", 1},
                                     {"report --since 18min --where 'elapsed_s>18m'", 0}}) {
    EXPECT_EQ(shell.Out(std::string("effarchive ") + words + " 2>err >out && sed -n '/is minutes/p' err | wc -l"),
              std::to_string(notes) + "\n")
        << words;
  }
}

TEST(Help, AWrongCallIsStatusTwo) {
  const Shell shell;
  shell.Out("printf 'JobID|State\\n1|FAILED\\n' | effarchive ingest -");
  for (const char* words : {"", "ingest", "job", "job 1 2", "job x", "job 2", "report --top 0", "report --threads x",
                            "report --since soon", "report --month 2025-13", "report --since 2025-02 --until 2025-01",
                            "jobs --name '('", "jobs --where cpu_eff", "jobs --format pdf", "info --archive none"}) {
    const Ran ran = shell.Run(std::string("effarchive ") + words);
    EXPECT_EQ(ran.status, 2) << words;
    EXPECT_THAT(ran.err, ::testing::StartsWith("error: ")) << words;
  }
}

}  // namespace
}  // namespace effarchive
