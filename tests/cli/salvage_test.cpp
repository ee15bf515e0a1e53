// Salvaging where SQLite's own pages or the manifest are hit.
#include <gmock/gmock.h>

#include "archive/series/series.h"
#include "archive/store/archive.h"
#include "support/shell.h"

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

class Salvaging : public ::testing::Test {
 protected:
  std::string JobsOf(const std::string& archive) const {
    return shell_.Out("effarchive jobs --format csv --columns job_id,user,name,state,end,cpu_s --archive " + archive);
  }

  // Into new.db, from a copy of effarchive.db.
  std::string SalvageAfter(std::initializer_list<Harm> harms, std::size_t kept_size = std::string::npos) const {
    std::string bytes = shell_.Read("effarchive.db").substr(0, kept_size);
    for (const Harm& harm : harms) bytes.replace(harm.at, harm.size, harm.size, harm.byte);
    shell_.Write("hit.db", bytes);
    const testing::Ran ran = shell_.Run("rm -f new.db; effarchive verify --archive hit.db --salvage new.db");
    EXPECT_EQ(ran.status, 1) << ran.err;
    EXPECT_TRUE(shell_.Read("hit.db") == bytes);
    EXPECT_THAT(shell_.Out("effarchive verify --archive new.db"), HasSubstr("is sound"));
    return ran.err;
  }

  // Jobs in five segments, whose blocks span several pages.
  void IngestJobs(const std::string& state) const {
    shell_.Out("awk -v state=" + state + R"( 'BEGIN { srand(1); print "JobID|User|State|JobName"
        for (i = 1; i < 4000; i++) print i * 10 "|u" i % 7 "|" state "|" rand() rand() rand() rand() }' |
        TZ=Asia/Tokyo effarchive ingest -)");
  }

  Archive Open(const std::string& name) const { return {{shell_ / name}, Access::kRead}; }

  Harm HarmTo(BlockRef block) const {
    const std::string bytes = Open("effarchive.db").Read(block, "");
    return {shell_.Read("effarchive.db").find(bytes.substr(0, 1000)) + 20, 4, 'x'};
  }

  testing::Shell shell_;
};

TEST_F(Salvaging, RecoversEverythingWithoutTheHeaderSchemaManifestsOrTree) {
  IngestJobs("FAILED");
  shell_.Out("TZ=Asia/Tokyo effarchive ingest sample-data/{ganglia,sinfo,sacct}");
  const std::string jobs = JobsOf("effarchive.db");
  const std::string nodes = "effarchive report --by node --format csv --archive ";
  for (const auto& harms : {std::initializer_list<Harm>{kHeader},
                            {kFirstPage},
                            {kSchema},
                            {kVersion},
                            {{63, 1, 0x5a}},
                            {kManifests},
                            {kHeadOfManifests},
                            {kRootOfBlocks},
                            {kFirstPage, kManifests, kRootOfBlocks}}) {
    SalvageAfter(harms);
    EXPECT_EQ(JobsOf("new.db"), jobs) << harms.begin()->at;
    EXPECT_EQ(shell_.Out(nodes + "new.db"), shell_.Out(nodes + "effarchive.db"));
    EXPECT_EQ(Open("new.db").manifest().zone, "Asia/Tokyo");
  }
}

TEST_F(Salvaging, ADamagedLabelIsReportedAndCostsNothing) {
  IngestJobs("FAILED");
  SalvageAfter({{shell_.Read("effarchive.db").find("Asia/Tokyo", 2 * kPage), 1}});
  EXPECT_EQ(JobsOf("new.db"), JobsOf("effarchive.db"));
}

TEST_F(Salvaging, RecoversWhatACutFileStillHolds) {
  IngestJobs("FAILED");
  SalvageAfter({kManifests}, shell_.Read("effarchive.db").size() * 2 / 3);
  EXPECT_THAT(Open("new.db").manifest().segments,
              ::testing::SizeIs(::testing::AllOf(::testing::Gt(1), ::testing::Lt(5))));
}

TEST_F(Salvaging, BringsBackNeitherAnEarlierStateNorAForgottenUser) {
  IngestJobs("RUNNING");
  shell_.Out("effarchive forget --user u3 --yes");
  IngestJobs("FAILED");
  const Harm records = HarmTo(Open("effarchive.db").manifest().segments.at(1).records);
  const std::string told = SalvageAfter({kFirstPage, kManifests, kRootOfBlocks, records});
  EXPECT_THAT(told, HasSubstr("fails its checksum"));
  EXPECT_EQ(Open("new.db").manifest().segments.size(), 4);
  EXPECT_THAT(JobsOf("new.db"), ::testing::Not(::testing::ContainsRegex("RUNNING|,u3,")));

  shell_.Out("mv effarchive.db before.db; mv new.db effarchive.db");
  IngestJobs("FAILED");
  EXPECT_EQ(JobsOf("effarchive.db"), JobsOf("before.db"));
}

TEST_F(Salvaging, ADamagedBlockOrListOfSamplesCostsNoOther) {
  shell_.Out("effarchive ingest sample-data/ganglia");
  const std::string node = NodesWithSeries(Open("effarchive.db")).front();
  const SeriesBlocks blocks = ListSeriesBlocks(Open("effarchive.db"), node);
  SalvageAfter({HarmTo(Open("effarchive.db").manifest().attachments.at("series/" + node))});
  EXPECT_EQ(ListSeriesBlocks(Open("new.db"), node).size(), blocks.size());
  SalvageAfter({HarmTo(blocks.rbegin()->second.stored)});
  EXPECT_EQ(ListSeriesBlocks(Open("new.db"), node).size(), blocks.size() - 1);
}

TEST_F(Salvaging, RecoversTheJobsOfFormatsOneAndTwo) {
  for (const std::string version : {"1", "2"}) {
    shell_.Out("gunzip <'" EFFARCHIVE_SOURCE_DIR "/tests/fixtures/format-'" + version + ".db.gz >effarchive.db");
    const std::string jobs = JobsOf("effarchive.db");
    SalvageAfter({kFirstPage, kHeadOfManifests, kRootOfBlocks});
    EXPECT_EQ(JobsOf("new.db"), jobs);
    EXPECT_EQ(NodesWithSeries(Open("new.db")).size(), 1);

    EXPECT_THAT(SalvageAfter({kFirstPage, kManifests, kRootOfBlocks}), HasSubstr("decoded but not checked"));
    const std::string figures = "effarchive report --by user --format csv --archive ";
    EXPECT_EQ(shell_.Out(figures + "new.db"), shell_.Out(figures + "effarchive.db"));
    EXPECT_THAT(shell_.Out("effarchive info --all --archive new.db"), HasSubstr("sacct.txt"));
  }
}

TEST_F(Salvaging, AnotherKindOfFileIsNotCalledDamaged) {
  const testing::Ran ran = shell_.Run("effarchive verify --archive sample-data/sacct/2025-10.txt --salvage new.db");
  EXPECT_EQ(ran.status, 2);
  EXPECT_THAT(ran.err, HasSubstr("is not an effarchive archive"));
}

}  // namespace
}  // namespace effarchive
