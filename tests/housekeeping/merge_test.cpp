#include "housekeeping/archives.h"
#include "support/dumps.h"

namespace effarchive {
namespace {

class ThreeDumps : public testing::Archives, public ::testing::WithParamInterface<std::uint32_t> {
 protected:
  // Random rows, so that one job's rows lie in any of the files a, b and c.
  ThreeDumps() {
    segment_weight_ = std::array<std::int64_t, 3>{kSegmentWeight, 8, 40}.at(GetParam() % 3);
    std::array<std::vector<testing::DumpRow>, 3> parts;
    std::mt19937 random(GetParam());
    for (const testing::DumpRow& row : testing::RandomRows(GetParam(), 120)) parts.at(random() % 3).push_back(row);
    for (std::size_t i = 0; i < parts.size(); ++i) Write(std::string(1, "abc"[i]), testing::DumpOf(parts.at(i)));
  }
};

TEST_P(ThreeDumps, MergedGiveWhatOneIngestGives) {
  for (const std::string part : {"a", "b", "c"}) IngestInto(part + ".db", {part});
  IngestInto("once.db", {"a", "b", "c"});
  MergeInto("merged.db", {"c.db", "a.db"});
  MergeInto("merged.db", {"b.db", "a.db"});
  EXPECT_TRUE(IsSound("merged.db"));
  EXPECT_EQ(JobsIn("merged.db"), JobsIn("once.db"));
  EXPECT_EQ(ReadLedger(Open("merged.db")).size(), 3);
}

TEST_P(ThreeDumps, AForgottenInputLeavesWhatTheOthersGiveEvenAfterAMerge) {
  Write("b", Read("b") + Read("c"));
  IngestInto("ab.db", {"a", "b"});
  IngestInto("all.db", {"c"});
  MergeInto("all.db", {"ab.db"});
  const ForgetRequest request{.inputs = FindInputs(Open("all.db"), folder() / "b")};
  ForgetIn("all.db", request);
  IngestInto("ac.db", {"a", "c"});
  EXPECT_TRUE(IsSound("all.db"));
  EXPECT_EQ(JobsIn("all.db"), JobsIn("ac.db"));
}

INSTANTIATE_TEST_SUITE_P(, ThreeDumps, ::testing::Range(1U, 7U));

}  // namespace
}  // namespace effarchive
