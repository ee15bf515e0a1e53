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
  std::string StagesOf(const std::string& input, const std::string& options = "") const {
    std::string stages;
    const std::string command = "effarchive check --require 'cpus>0' " + options + " " + input;
    for (auto& row : Csv(command)) stages += row["stage"] + " ";
    return stages;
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

TEST_F(Gate, TheFileIsTheSameInAnyOrderAndInSeveralCalls) {
  Out("cd sample-data/pipeline; f=$OLDPWD/base.json; effarchive baseline baseline-{5,2,4}.txt -o $f &&"
      "effarchive baseline --add baseline-{3,1}.txt -o $f");
  EXPECT_EQ(Read("base.json"), Read("sample-data/pipeline/footprint.json"));
}

TEST_F(Gate, TheFileMayComeFromAPipeWithAByteOrderMark) {
  Record({Usual()});
  EXPECT_EQ(Check(Usual(), R"(--baseline <(printf '\357\273\277'; cat base.json))").status, 0);
}

TEST_F(Gate, AStageWhoseNameIsNotUtf8IsFoundAgain) {
  const Jobs run{{.name = "caf\xE9"}};
  Record({run});
  EXPECT_EQ(Check(run).status, 0);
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

TEST_F(Gate, TolerancesComeFromTheSpreadAndTheFloors) {
  Record({Usual(), Usual(), Usual()});
  EXPECT_EQ(CheckWith({.peak_gib = 11}).status, 0);
  EXPECT_EQ(CheckWith({.peak_gib = 13}).status, 1);
  const auto status_with = [&](double gib, const std::string& more) {
    return CheckWith({.peak_gib = gib}, "--baseline base.json " + more).status;
  };
  EXPECT_EQ(status_with(11, "--tolerance 5%"), 1);
  EXPECT_EQ(status_with(13, "--tolerance mem_peak_bytes=4G"), 0);
  EXPECT_EQ(status_with(13, "--tolerance cpu_s=50%"), 1);
  EXPECT_EQ(status_with(11, "--tolerance 'align_#:all=5%' --tolerance mem_peak_bytes=50%"), 1);
  EXPECT_EQ(status_with(13, "--config " + Write("site.toml", "check.tolerances = ['40%']")), 0);
  for (const char* wrong : {"algin:all=5%", "memory=5%", "20", "cpu_s=-5%", "cpu_s="}) {
    EXPECT_EQ(status_with(10, std::string("--tolerance ") + wrong), 2) << wrong;
  }

  Record({{{.peak_gib = 8}}, {{.peak_gib = 10}}, {{.peak_gib = 12}}});
  EXPECT_EQ(Check({{.peak_gib = 15}}).status, 0);
  EXPECT_EQ(Check({{.peak_gib = 18}}).status, 1);
}

TEST_F(Gate, ARiseInEveryStageIsNotTakenForNoise) {
  const auto run = [](int elapsed_s) {
    Jobs jobs;
    for (const char* name : {"a", "b", "c", "d", "e", "f"}) jobs.push_back({.name = name, .elapsed_s = elapsed_s});
    return jobs;
  };
  Record({run(3500), run(3600), run(3700)});
  EXPECT_THAT(Check(run(4250)).out, ::testing::ContainsRegex("Regressions\ntotal +cpu_s"));
}

TEST_F(Gate, ARunThatCannotBeJudgedNeverPasses) {
  Record({Usual()});
  for (const SacctJob& job : {SacctJob{.state = "RUNNING"},
                              {.state = "FAILED"},
                              {.state = "OUT_OF_MEMORY"},
                              {.state = "CANCELLED"},
                              {.peak_gib = 0},
                              {.has_step = false}}) {
    EXPECT_EQ(CheckWith(job).status, 3) << job.state;
    EXPECT_EQ(Run("effarchive baseline run").status, 2) << job.state;
  }
  EXPECT_EQ(CheckWith({.state = "FAILED"}, "--baseline base.json --allow-failed").status, 0);
  const Ran without_sort = Check({{.name = "align_1"}, {.name = "align_2"}});
  EXPECT_EQ(without_sort.status, 3);
  EXPECT_THAT(without_sort.out, ::testing::ContainsRegex("sort +stage +is missing"));
  EXPECT_EQ(Check({{.name = "align_1"}, {.name = "sort"}}).status, 3);
  Write("run", SacctDump(Usual()) + "4|u01|main\n");
  EXPECT_EQ(Run("effarchive check run --baseline base.json").status, 3);
  EXPECT_EQ(Run(": > run; effarchive check run --baseline base.json").status / 2, 1);
  EXPECT_EQ(Run("mkdir none; effarchive check none --baseline base.json").status / 2, 1);
}

TEST_F(Gate, ANewStageIsReportedAndCountsInTheTotal) {
  Record({Usual()});
  Jobs jobs = Usual();
  jobs.push_back({.name = "plot", .elapsed_s = 100});
  const Ran ran = Check(jobs, "--baseline base.json --tolerance total:jobs=1");
  EXPECT_EQ(ran.status, 0);
  EXPECT_THAT(ran.out, HasSubstr("New stages\nplot"));
  jobs.back().elapsed_s = 7000;
  EXPECT_EQ(Check(jobs, "--baseline base.json --tolerance total:jobs=1").status, 1);
}

TEST_F(Gate, AbsoluteRulesNeedNoBaseline) {
  EXPECT_EQ(Check(Usual(), "--require 'mem_eff>=40' --max core_hours=12 --max sort:mem_peak_bytes=10G").status, 0);
  EXPECT_EQ(Check(Usual(), "--max core_hours=11.9").status, 1);
  EXPECT_EQ(Check(Usual(), "--max merge:core_hours=100").status, 3);
  EXPECT_EQ(Check(Usual(), "--require 'gpu_eff>=40'").status, 3);
  EXPECT_EQ(CheckWith({.has_step = false}, "--require 'mem_eff>=40'").status, 3);
  EXPECT_EQ(CheckWith({.has_step = false}, "--max cpu_s=100h").status, 3);
  const Ran ran = CheckWith({.peak_gib = 4}, "--require 'mem_eff>=40'");
  EXPECT_EQ(ran.status, 1);
  EXPECT_THAT(ran.out, HasSubstr("fails for 1 of 2 jobs; the worst job is 2, with 25.0%"));
  EXPECT_EQ(Check(Usual(), "").status, 2);
}

TEST_F(Gate, ABadBaselineIsAClearError) {
  Record({Usual()});
  for (const auto& [spoil, message] : std::map<std::string, std::string>{
           {"true", "there is no baseline"},
           {"head -c 200 base.json > bad.json", "cannot be read as JSON"},
           {"echo '[]' > bad.json", "did not write it"},
           {"sed 's/\"version\": 1/\"version\": 2/' base.json > bad.json", "newer"},
           {"sed 's/\\[3600/[\"x\"/' base.json > bad.json", "'sort: elapsed_s' must be a number"},
           {"sed '/\"core_hours\":/d' base.json > bad.json", "has no core_hours"}}) {
    Out("rm -f bad.json; " + spoil);
    const Ran ran = Check(Usual(), "--baseline bad.json");
    EXPECT_EQ(ran.status, 2) << spoil;
    EXPECT_THAT(ran.err, AllOf(HasSubstr("bad.json"), HasSubstr(message)));
  }
}

TEST_F(Gate, StagesComeFromNamesAsWorkflowToolsWriteThem) {
  Write("run", SacctDump({{.name = "nf-STEP1_(a_1)"},
                          {.name = "nf-STEP2_(a_1)"},
                          {.name = "snakejob.bwa2.17.sh"},
                          {.name = "snakejob.bwa2.18.sh"},
                          {.name = "plot_07"}}));
  EXPECT_EQ(StagesOf("run"), "bwa2 nf-STEP1 nf-STEP2 plot_# ");
  EXPECT_EQ(StagesOf("run", "--stage '^(nf|snake)'"), "nf plot_# snake ");
  Write("run",
        "JobID|State|NCPUS|JobName|Comment\n"
        "1|COMPLETED|1|0b0c1d2e-1111-4222-8333-444455556666|rule_bwa2_wildcards_liver\n"
        "2|COMPLETED|1|0b0c1d2e-1111-4222-8333-444455556666|rule_sort\n"
        "3|COMPLETED|1|plain|rule_of_thumb\n");
  EXPECT_EQ(StagesOf("run"), "bwa2 plain sort ");
}

TEST_F(Gate, AStagesNameStaysTextInEveryFile) {
  Record({{{.name = "<a href=\"x\">&\\"}}});
  EXPECT_EQ(Check({{.name = "<a href=\"x\">&\\"}}, "--baseline base.json --junit junit.xml").status, 0);
  EXPECT_THAT(Read("junit.xml"), HasSubstr("classname=\"&lt;a href=&quot;x&quot;&gt;&amp;\\\""));
}

}  // namespace
}  // namespace effarchive
