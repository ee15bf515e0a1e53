// Formats 1 and 2 have a segment for every 8,192 job numbers, however much or little that is.
#include <cstdlib>

#include "archive/store/format.h"
#include "housekeeping/archives.h"

namespace effarchive {
namespace {

class OldArchive : public testing::Archives, public ::testing::WithParamInterface<int> {
 protected:
  OldArchive() {
    const std::string unpack = fmt::format("gunzip <'{}/tests/fixtures/format-{}.db.gz' >'{}'", EFFARCHIVE_SOURCE_DIR,
                                           GetParam(), (folder() / "a.db").string());
    EXPECT_EQ(std::system(unpack.c_str()), 0);  // NOLINT(*-env33-c, concurrency-mt-unsafe)
    jobs_ = JobsIn("a.db");
    before_ = Open("a.db").manifest();
  }

  Manifest AfterAnIngest() const {
    IngestInto("a.db", {Write("dump", "JobID|State\n1|FAILED\n")});
    EXPECT_THAT(JobsIn("a.db"), ::testing::AllOf(::testing::StartsWith("1 "), ::testing::EndsWith("\n" + jobs_)));
    EXPECT_TRUE(IsSound("a.db"));
    EXPECT_EQ(Open("a.db").format_version(), kFormatVersion);
    return Open("a.db").manifest();
  }

  std::string jobs_;
  Manifest before_;
};

TEST_P(OldArchive, HasItsTinySegmentsUnitedByItsFirstWriter) {
  EXPECT_GT(before_.segments.size(), 1);
  EXPECT_EQ(AfterAnIngest().segments.size(), 1);
}

TEST_P(OldArchive, HasItsHeavySegmentsCutByItsFirstWriter) {
  segment_weight_ = 40;
  const auto heaviest = [](const Manifest& manifest) {
    std::int64_t weight = 0;
    for (const auto& [key, segment] : manifest.segments) weight = std::max(weight, segment.weight);
    return weight;
  };
  EXPECT_GT(heaviest(before_), 10 * segment_weight_);
  EXPECT_LE(heaviest(AfterAnIngest()), 2 * segment_weight_);
}

TEST_P(OldArchive, CanBeSalvagedWithoutItsManifestWhenOnlySomeSegmentsHaveLabels) {
  segment_weight_ = 400;
  AfterAnIngest();
  Write("a.db", Read("a.db").replace(kPageSize, kPageSize, kPageSize, '\0'));
  Salvage(Options("a.db"), Verify(Options("a.db")), folder() / "new.db");
  EXPECT_THAT(JobsIn("new.db"), ::testing::EndsWith("\n" + jobs_));
}

INSTANTIATE_TEST_SUITE_P(, OldArchive, ::testing::Values(1, 2));

}  // namespace
}  // namespace effarchive
