#include <gmock/gmock.h>

#include "support/sacct_job.h"
#include "support/shell.h"

namespace effarchive {
namespace {

using ::testing::AllOf;
using ::testing::HasSubstr;
using testing::Ran;
using testing::SacctDump;
using testing::SacctJob;

class Gate : public ::testing::Test, protected testing::Shell {
 protected:
  using Shell::Run;

  using Jobs = std::vector<SacctJob>;

  static Jobs Usual() { return {{.name = "align_1"}, {.name = "align_2"}, {.name = "sort"}}; }

  void Record(const std::vector<Jobs>& runs, const std::string& options = "") const {
    std::string files;
    for (const Jobs& run : runs) files += " " + Write(fmt::format("run{}", files.size()), SacctDump(run));
    Out("effarchive baseline -o base.json " + options + files);
  }
  Ran Check(const Jobs& run, const std::string& options = "--baseline base.json") const {
    return Run("effarchive check " + Write("run", SacctDump(run)) + " " + options);
  }
  // The usual run, with a change to its second job.
  Ran CheckWith(SacctJob second, const std::string& options = "--baseline base.json") const {
    Jobs jobs = Usual();
    second.name = jobs[1].name;
    jobs[1] = second;
    return Check(jobs, options);
  }
};

TEST_F(Gate, PassesTheSamplesGoodRunAndFailsItsRegressedOne) {
  const std::string check = "effarchive check --baseline sample-data/pipeline/footprint.json sample-data/pipeline/";
  EXPECT_EQ(Run(check + "good.txt").status, 0);
  const Ran ran = Run(check + "regressed.txt --junit junit.xml --markdown summary.md");
  EXPECT_EQ(ran.status, 1);
  EXPECT_THAT(ran.out, ::testing::ContainsRegex("nf-ALIGN +mem_peak_bytes +5.* GiB .* against 2.* GiB .* job is 4906"));
  EXPECT_THAT(ran.out, ::testing::ContainsRegex("Improvements\nnf-SORT +cpu_s"));
  EXPECT_THAT(Read("junit.xml"),
              HasSubstr("<testcase classname=\"nf-ALIGN\" name=\"mem_peak_bytes\">\n      <failure"));
  EXPECT_THAT(Read("summary.md"), HasSubstr("- **nf-ALIGN:** mem_peak_bytes 5"));
  EXPECT_FALSE(std::filesystem::exists(folder() / "effarchive.db"));
}

TEST_F(Gate, TheFileIsTheSameInSeveralCalls) {
  Out("cd sample-data/pipeline; f=$OLDPWD/base.json; effarchive baseline baseline-{1,2,3}.txt -o $f &&"
      "effarchive baseline --add baseline-{4,5}.txt -o $f");
  EXPECT_EQ(Read("base.json"), Read("sample-data/pipeline/footprint.json"));
}

TEST_F(Gate, TheFileMayComeFromAPipeWithAByteOrderMark) {
  Record({Usual()});
  EXPECT_EQ(Check(Usual(), R"(--baseline <(printf '\357\273\277'; cat base.json))").status, 0);
}

TEST_F(Gate, ARunMayBeAFilterOnTheArchive) {
  Out("effarchive ingest sample-data/pipeline/*.txt && effarchive baseline --until 2025-12-01 -o base.json");
  EXPECT_EQ(Run("effarchive check --baseline base.json --since 2025-12-06 --until 2025-12-06").status, 0);
  EXPECT_EQ(Run("effarchive check --baseline base.json --since 2025-12-07").status, 1);
  const Ran empty = Run("effarchive check --baseline base.json --since 2026 --junit junit.xml");
  EXPECT_EQ(empty.status, 3);
  EXPECT_THAT(empty.err, HasSubstr("has no jobs"));
  EXPECT_THAT(Read("junit.xml"), HasSubstr("errors=\"1\""));
  EXPECT_EQ(Run("effarchive baseline --since 2026").status, 2);
}

TEST_F(Gate, EachOptionReachesTheGateAndEachOutcomeHasItsStatus) {
  Record({Usual()});
  const std::string base = "--baseline base.json ";
  EXPECT_EQ(CheckWith({.peak_gib = 11}, base + "--tolerance 5%").status, 1);
  EXPECT_EQ(CheckWith({.peak_gib = 13}, base + "--config " + Write("site.toml", "check.tolerances = ['40%']")).status,
            0);
  EXPECT_EQ(CheckWith({.state = "FAILED"}).status, 3);
  EXPECT_EQ(Run("effarchive baseline run").status, 2);
  EXPECT_EQ(CheckWith({.state = "FAILED"}, base + "--allow-failed").status, 0);
  EXPECT_EQ(Check(Usual(), "--max core_hours=11.9").status, 1);
  EXPECT_THAT(Check(Usual(), "--require 'cpus>9' --stage '^(al|so)'").out, ::testing::ContainsRegex("\nal +cpus>9"));
  EXPECT_EQ(Check(Usual(), "").status, 2);
  Write("run", SacctDump(Usual()) + "4|u01|main\n");
  EXPECT_EQ(Run("effarchive check run " + base).status, 3);
  EXPECT_EQ(Run("effarchive baseline run").status, 2);
  EXPECT_EQ(Run(": > run; effarchive check run " + base).status / 2, 1);
  EXPECT_EQ(Run("mkdir none; effarchive check none " + base).status / 2, 1);
}

TEST_F(Gate, ABadBaselineIsAClearError) {
  Record({Usual()});
  for (const auto& [spoil, message] : std::map<std::string, std::string>{
           {"true", "there is no baseline"},
           {"head -c 200 base.json > bad.json", "cannot be read as JSON"},
           {"echo '[]' > bad.json", "did not write it"},
           {"sed 's/\"version\": 2/\"version\": 3/' base.json > bad.json", "newer"},
           {"sed 's/\\[3600/[\"x\"/' base.json > bad.json", "'sort: elapsed_s' must be a number"},
           {"sed '/\"core_hours\":/d; s/\"version\": 2/\"version\": 1/' base.json > bad.json", "has no core_hours"}}) {
    Out("rm -f bad.json; " + spoil);
    const Ran ran = Check(Usual(), "--baseline bad.json");
    EXPECT_EQ(ran.status, 2) << spoil;
    EXPECT_THAT(ran.err, AllOf(HasSubstr("bad.json"), HasSubstr(message)));
  }
}

TEST_F(Gate, AStagesNameStaysTextInEveryFile) {
  Record({{{.name = "<a href=\"x\">&\\"}}});
  EXPECT_EQ(Check({{.name = "<a href=\"x\">&\\"}}, "--baseline base.json --junit junit.xml").status, 0);
  EXPECT_THAT(Read("junit.xml"), HasSubstr("classname=\"&lt;a href=&quot;x&quot;&gt;&amp;\\\""));
}

}  // namespace
}  // namespace effarchive
