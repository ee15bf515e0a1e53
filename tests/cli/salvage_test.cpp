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
constexpr Harm kFirstPage{0, kPage, 'x'};
constexpr Harm kManifests{kPage, kPage}, kHeadOfManifests{kPage, 12}, kRootOfBlocks{2 * kPage, kPage};

class Salvaging : public ::testing::Test {
 protected:
  std::string JobsOf(const std::string& archive) const {
    return shell_.Out("effarchive jobs --format csv --columns job_id,user,name,state,end,cpu_s --archive " + archive);
  }

  // Into new.db, from a copy of effarchive.db.
  std::string SalvageAfter(std::initializer_list<Harm> harms) const {
    std::string bytes = shell_.Read("effarchive.db");
    for (const Harm& harm : harms) bytes.replace(harm.at, harm.size, harm.size, harm.byte);
    shell_.Write("hit.db", bytes);
    const testing::Ran ran = shell_.Run("rm -f new.db; effarchive verify --archive hit.db --salvage new.db");
    EXPECT_EQ(ran.status, 1) << ran.err;
    EXPECT_TRUE(shell_.Read("hit.db") == bytes);
    EXPECT_THAT(shell_.Out("effarchive verify --archive new.db"), HasSubstr("is sound"));
    return ran.err;
  }

  Archive Open(const std::string& name) const { return {{shell_ / name}, Access::kRead}; }

  testing::Shell shell_;
};

TEST_F(Salvaging, RecoversEverythingWithoutTheHeaderSchemaManifestsOrTree) {
  shell_.Out("effarchive ingest sample-data/{ganglia,sinfo,sacct}");
  const std::string jobs = JobsOf("effarchive.db");
  const std::string nodes = "effarchive report --by node --format csv --archive ";
  SalvageAfter({kFirstPage, kManifests, kRootOfBlocks});
  EXPECT_EQ(JobsOf("new.db"), jobs);
  EXPECT_EQ(shell_.Out(nodes + "new.db"), shell_.Out(nodes + "effarchive.db"));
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
