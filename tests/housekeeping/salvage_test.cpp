#include <random>

#include "archive/series/series.h"
#include "housekeeping/archives.h"

namespace effarchive {
namespace {

using ::testing::HasSubstr;

struct Harm {
  std::size_t at, size;
  char byte = '\0';
};
constexpr std::size_t kPage = kPageSize;
constexpr Harm kHeader{0, 100}, kFirstPage{0, kPage, 'x'}, kSchema{100, kPage - 100}, kVersion{60, 4, 'x'};
constexpr Harm kManifests{kPage, kPage}, kHeadOfManifests{kPage, 12}, kRootOfBlocks{2 * kPage, kPage};

class Salvaging : public testing::Archives {
 protected:
  Salvaging() { segment_weight_ = 2700; }

  // In five segments, whose blocks span several pages.
  void IngestJobs(const std::string& archive, const std::string& state) const {
    std::mt19937_64 random(1);
    std::string dump = "JobID|User|State|JobName\n";
    for (int i = 1; i < 4000; ++i) dump += fmt::format("{}|u{}|{}|{}{}\n", i * 10, i % 7, state, random(), random());
    IngestInto(archive, {Write("dump", dump)}, "Asia/Tokyo");
  }

  // Into new.db, from a copy of a.db.
  Salvaged SalvageAfter(const std::vector<Harm>& harms, std::size_t kept_size = std::string::npos) {
    std::string bytes = Read("a.db").substr(0, kept_size);
    for (const Harm& harm : harms) bytes.replace(harm.at, harm.size, harm.size, harm.byte);
    Write("hit.db", bytes);
    std::filesystem::remove(folder() / "new.db");
    verified_ = Verify(Options("hit.db", ""));
    Salvaged salvaged = Salvage(Options("hit.db", ""), verified_, folder() / "new.db").value_or(Salvaged());
    EXPECT_TRUE(IsSound("new.db"));
    return salvaged;
  }

  Harm HarmTo(BlockRef block) const {
    const std::string bytes = Open("a.db").Read(block, "");
    return {Read("a.db").find(bytes.substr(0, 1000)) + 20, 4, 'x'};
  }

  Verified verified_;
};

TEST_F(Salvaging, RecoversEverythingWithoutTheHeaderSchemaManifestsOrTree) {
  IngestJobs("a.db", "FAILED");
  const std::string jobs = JobsIn("a.db");
  const Harm label{Read("a.db").find("Asia/Tokyo", 2 * kPage), 1};
  for (const Harm harm : {kHeader, kFirstPage, kSchema, kVersion, kManifests, kHeadOfManifests, kRootOfBlocks, label}) {
    SalvageAfter({harm});
    EXPECT_FALSE(verified_.damages.empty()) << harm.at;
    EXPECT_TRUE(JobsIn("new.db") == jobs) << harm.at;
    EXPECT_EQ(Open("new.db").manifest().zone, "Asia/Tokyo");
  }
}

TEST_F(Salvaging, NoByteOfTheHeaderCostsAJob) {
  IngestInto("a.db", {Write("dump", "JobID|State\n1|FAILED\n")});
  for (std::size_t at = 0; at < kHeader.size; ++at) EXPECT_EQ(SalvageAfter({{at, 1, 0x5a}}).jobs, 1) << at;
}

TEST_F(Salvaging, TheSpareManifestStandsIn) {
  IngestInto("a.db", {Write("dump", "JobID|State\n1|FAILED\n")}, "Asia/Tokyo");
  SalvageAfter({{Read("a.db").rfind("Asia/Tokyo", 2 * kPage), 1}});
  EXPECT_THAT(verified_.damages, ::testing::ElementsAre(HasSubstr("manifest")));
  EXPECT_EQ(IdsIn("hit.db"), "1 ");
}

TEST_F(Salvaging, RecoversWhatACutFileStillHolds) {
  IngestJobs("a.db", "FAILED");
  for (const std::vector<Harm>& harms : {std::vector<Harm>(), {kManifests}}) {
    EXPECT_FALSE(SalvageAfter(harms, Read("a.db").size() * 2 / 3).losses.empty());
    EXPECT_THAT(Open("new.db").manifest().CountJobs(), ::testing::AllOf(::testing::Gt(1000), ::testing::Lt(3999)));
  }
}

TEST_F(Salvaging, BringsBackNeitherAnEarlierStateNorAForgottenUser) {
  IngestJobs("a.db", "RUNNING");
  ForgetIn("a.db", {.names = {Names{"u3"}}});
  IngestJobs("a.db", "FAILED");
  const Harm records = HarmTo(Open("a.db").manifest().FirstSegmentFrom({12000}).records);
  EXPECT_THAT(SalvageAfter({kFirstPage, kManifests, kRootOfBlocks, records}).losses,
              ::testing::Contains(HasSubstr("fails its checksum")));
  EXPECT_EQ(Open("new.db").manifest().CountJobs(),
            Open("a.db").manifest().CountJobs() - Open("a.db").manifest().FirstSegmentFrom({12000}).job_count);
  EXPECT_THAT(JobsIn("new.db"), ::testing::Not(::testing::ContainsRegex("RUNNING| u3 ")));
  IngestJobs("new.db", "FAILED");
  EXPECT_TRUE(JobsIn("new.db") == JobsIn("a.db"));
}

TEST_F(Salvaging, ADamagedBlockOrListOfSamplesCostsNoOther) {
  IngestInto("a.db", {EFFARCHIVE_SOURCE_DIR "/sample-data/ganglia"});
  const std::string node = NodesWithSeries(Open("a.db")).front();
  const SeriesBlocks blocks = ListSeriesBlocks(Open("a.db"), node);
  SalvageAfter({HarmTo(Open("a.db").manifest().attachments.at("series/" + node))});
  EXPECT_EQ(ListSeriesBlocks(Open("new.db"), node).size(), blocks.size());
  SalvageAfter({HarmTo(blocks.rbegin()->second.stored)});
  EXPECT_EQ(ListSeriesBlocks(Open("new.db"), node).size(), blocks.size() - 1);
}

}  // namespace
}  // namespace effarchive
