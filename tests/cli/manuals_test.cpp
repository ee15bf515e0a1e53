#include <gmock/gmock.h>

#include "support/shell.h"

namespace effarchive {
namespace {

using testing::Shell;

std::string CompletedByBash(const std::string& line) {
  return Shell().Out(". '" EFFARCHIVE_BINARY_DIR "/manuals/effarchive.bash'; COMP_WORDS=(" + line + R"sh()
      COMP_CWORD=$((${#COMP_WORDS[@]} - 1))
      _effarchive effarchive "${COMP_WORDS[-1]}" "${COMP_WORDS[-2]}"; echo -n "${COMPREPLY[*]}")sh");
}

TEST(Manuals, BashCompletesCommandsOptionsAndChoices) {
  EXPECT_EQ(CompletedByBash("effarchive ing"), "ingest");
  EXPECT_EQ(CompletedByBash("effarchive verify --sa"), "--salvage");
  EXPECT_EQ(CompletedByBash("effarchive report --by a"), "account array all");
  EXPECT_EQ(CompletedByBash("effarchive report --format js"), "json jsonl");
  EXPECT_EQ(CompletedByBash("effarchive export --format ''"), "csv jsonl sqlite");
  EXPECT_EQ(CompletedByBash("effarchive hist --weight g"), "gpu_hours");
  EXPECT_EQ(CompletedByBash("effarchive jobs -s TIME"), "TIMEOUT");
  EXPECT_EQ(CompletedByBash("effarchive jobs --since ''"), "");
}

TEST(Manuals, TheManPageHasEveryOptionOfEveryHelp) {
  const std::string found = Shell().Out(R"sh(
      sed 's/\\-/-/g' ')sh" EFFARCHIVE_BINARY_DIR R"sh(/manuals/effarchive.1' >page
      for command in $(effarchive --help | sed -n '/^For a researcher/,$s/^  \([a-z]\+\).*/\1/p'); do
        for option in $(effarchive $command --help | sed -n 's/^  \(-., \)\?\(--[a-z-]*\).*/\2/p'); do
          grep -qF -e "$option\\fR" page && echo has $command $option || echo lacks $command $option
        done
      done)sh");
  EXPECT_THAT(found, ::testing::HasSubstr("has verify --salvage"));
  EXPECT_THAT(found, ::testing::Not(::testing::HasSubstr("lacks")));
}

}  // namespace
}  // namespace effarchive
