// A few trials of each kind in bench/durability.py, but for the real full disk, which needs the right to mount one.
#include <gmock/gmock.h>

#include "support/shell.h"

namespace effarchive {
namespace {

class Durability : public ::testing::TestWithParam<const char*> {};

TEST_P(Durability, NoTrialFindsAFault) {
  const std::string table =
      testing::Shell().Out("'" EFFARCHIVE_SOURCE_DIR "/bench/durability.py' --build '" EFFARCHIVE_BINARY_DIR
                           "' --work . --jobs 500 --trials 5 --rows " +
                           std::string(GetParam()));
  EXPECT_THAT(table, ::testing::HasSubstr("| no fault | yes |"));
}

INSTANTIATE_TEST_SUITE_P(, Durability,
                         ::testing::Values("kills", "signals", "salvage", "quota", "flips", "concurrency"));

}  // namespace
}  // namespace effarchive
