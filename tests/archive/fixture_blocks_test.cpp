// The program derives the jobs of an older archive afresh, so only this test decodes their stored blocks.
#include <fmt/format.h>
#include <gmock/gmock.h>

#include <cstdlib>
#include <fstream>

#include "archive/derivation.h"
#include "archive/jobs.h"
#include "archive/store/format.h"
#include "support/scratch.h"

namespace effarchive {
namespace {

class FixtureBlocks : public ::testing::TestWithParam<int> {
 protected:
  FixtureBlocks() {
    const std::string unpack = "gunzip <'" + fixture_ + ".db.gz' >'" + (scratch_ / "a.db").string() + "'";
    EXPECT_EQ(std::system(unpack.c_str()), 0);  // NOLINT(*-env33-c, concurrency-mt-unsafe)
    archive_.emplace(ArchiveOptions{.file = scratch_ / "a.db"}, Access::kRead);
  }

  std::vector<Job> StoredJobs(const Segment& segment) {
    JobBlocks blocks;
    for (std::size_t i = 0; i < kJobBlocks && segment.job_count > 0; ++i)
      blocks[i] = archive_->Read(segment.jobs[i], "jobs");
    std::vector<Job> all;
    DecodeJobBlocks(blocks, segment.job_count, FieldSet::All(), texts_,
                    [&](std::span<Job> jobs) { all.insert(all.end(), jobs.begin(), jobs.end()); });
    return all;
  }

  const std::string fixture_ = EFFARCHIVE_SOURCE_DIR "/tests/fixtures/format-" + std::to_string(GetParam());
  testing::Scratch scratch_;
  std::optional<Archive> archive_;
  TextPool texts_;
};

TEST_P(FixtureBlocks, HoldTheJobsThatTheirReleaseListed) {
  std::ifstream listing(fixture_ + ".csv");
  std::string line;
  std::getline(listing, line);
  const auto text_of = [](Number number) { return number ? std::to_string(*number) : ""; };
  for (const auto& [key, segment] : archive_->manifest().segments) {
    for (const Job& job : StoredJobs(segment)) {
      ASSERT_TRUE(std::getline(listing, line));
      EXPECT_THAT(line, ::testing::HasSubstr(fmt::format(",{},{},{},{},", text_of(job.raw_id), job.cluster.view(),
                                                         job.user.view(), job.account.view())));
      EXPECT_THAT(line, ::testing::HasSubstr(
                            fmt::format(",{},{},{},", text_of(job.elapsed_s), text_of(job.cpus), text_of(job.gpus))));
      EXPECT_THAT(line, ::testing::HasSubstr("," + text_of(job.mem_peak_bytes) + ","));
    }
  }
  EXPECT_FALSE(std::getline(listing, line));
}

TEST_P(FixtureBlocks, HoldSubtotalsThatTheirJobsAddUpTo) {
  const SubtotalNames& names = archive_->manifest().subtotal_names;
  Totals stored, added;
  for (const auto& [key, segment] : archive_->manifest().segments) {
    ReadSubtotals(*archive_, key, [&](std::string_view, std::string_view, const Totals& totals) { stored += totals; });
    for (const Job& job : StoredJobs(segment)) added.Add(job, WholeOf(job), MeasuresAmong(names));
  }
  EXPECT_GT(added.jobs, 0);
  EXPECT_TRUE(stored == (GetParam() == 1 ? Totals() : added));  // Format 1 has none.
}

// A change to what the rules give must raise kRulesVersion, or archives would keep their stale jobs.
TEST_P(FixtureBlocks, OfTodaysRulesAreWhatTodaysRulesGive) {
  if (archive_->manifest().rules_version != kRulesVersion) return;
  for (const auto& [key, segment] : archive_->manifest().segments) {
    EXPECT_TRUE(Derivation(*archive_, segment).Jobs().jobs == StoredJobs(segment));
  }
}

INSTANTIATE_TEST_SUITE_P(, FixtureBlocks, ::testing::Range(1, kFormatVersion + 1));

}  // namespace
}  // namespace effarchive
