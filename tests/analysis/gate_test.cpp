#include "analysis/gate/gate.h"

#include <gmock/gmock.h>

#include "analysis/analysed_dump.h"
#include "analysis/gate/baseline_file.h"

namespace effarchive {
namespace {

using ::testing::HasSubstr;
using testing::SacctDump;
using testing::SacctJob;
using enum Outcome;

class Judging : public ::testing::Test {
 protected:
  using Jobs = std::vector<SacctJob>;

  static Jobs Usual() { return {{.name = "align_1"}, {.name = "align_2"}, {.name = "sort"}}; }
  // With a change to its second job.
  static Jobs UsualWith(SacctJob second) {
    second.name = "align_2";
    return {Usual()[0], second, Usual()[2]};
  }

  static PipelineRun RunOf(const std::string& dump, const FootprintPlan& plan = {}) {
    return {"run", MeasureFootprint(testing::AnalysedDump(dump)->source, {}, plan)};
  }

  // Through its file, as a user's is.
  static Gate GateOf(const std::vector<Jobs>& runs) {
    Baseline baseline;
    for (const Jobs& run : runs) baseline.Add(RunOf(SacctDump(run)));
    const testing::Scratch scratch;
    return {.baseline = ReadBaselineFile(scratch.Write("base.json", FormatBaseline(baseline)))};
  }
  static Gate Tolerating(Gate gate, const std::vector<std::string>& floors) {
    for (const std::string& floor : floors) gate.floors.Set(floor);
    return gate;
  }
  static Gate Requiring(const std::string& test) {
    return {.requirements = {{test, ParseCondition(test, Zone("UTC"))}}};
  }
  static Gate AtMost(const std::string& limit) { return {.maximums = {Maximum(limit)}}; }

  static std::vector<Check> Checks(const Gate& gate, const Jobs& jobs) {
    return gate.Judge(RunOf(SacctDump(jobs), gate.Plan())).checks;
  }
  static Outcome Worst(const Gate& gate, const Jobs& jobs) {
    const Outcome worst = WorstOutcome(Checks(gate, jobs));
    return worst == kNotMeasured ? kPassed : worst;  // These dumps have no disk traffic.
  }
  // A line for each check with that outcome.
  static std::string Said(Outcome outcome, const Gate& gate, const Jobs& jobs) {
    std::string lines;
    for (const Check& check : Checks(gate, jobs)) {
      if (check.outcome == outcome) lines += fmt::format("{} {} {}\n", check.stage, check.subject, check.detail);
    }
    return lines;
  }
  static std::string StagesOf(const std::string& dump, const std::string& pattern = "") {
    const PipelineRun run = RunOf(dump, {{pattern}});
    std::string stages;
    for (const auto& [name, stage] : run.footprint.stages) stages += name + " ";
    return stages;
  }
};

TEST_F(Judging, AStageWhoseNameIsNotUtf8IsFoundAgain) {
  const Jobs run{{.name = "caf\xE9"}};
  EXPECT_EQ(Worst(GateOf({run}), run), kPassed);
}

TEST_F(Judging, TolerancesComeFromTheSpreadAndTheFloors) {
  const Gate steady = GateOf({Usual(), Usual(), Usual()});
  const auto worst_with = [&](double gib, const std::vector<std::string>& floors) {
    return Worst(Tolerating(steady, floors), UsualWith({.peak_gib = gib}));
  };
  EXPECT_EQ(worst_with(11, {}), kPassed);
  EXPECT_EQ(worst_with(13, {}), kRegressed);
  EXPECT_EQ(worst_with(11, {"5%"}), kRegressed);
  EXPECT_EQ(worst_with(13, {"mem_peak_bytes=4G"}), kPassed);
  EXPECT_EQ(worst_with(13, {"cpu_s=50%"}), kRegressed);
  EXPECT_EQ(worst_with(11, {"align_#:all=5%", "mem_peak_bytes=50%"}), kRegressed);
  for (const char* wrong : {"algin:all=5%", "memory=5%", "20", "cpu_s=-5%", "cpu_s="})
    EXPECT_THROW(worst_with(10, {wrong}), Error) << wrong;

  const Gate noisy = GateOf({{{.peak_gib = 8}}, {{.peak_gib = 10}}, {{.peak_gib = 12}}});
  EXPECT_EQ(Worst(noisy, {{.peak_gib = 15}}), kPassed);
  EXPECT_EQ(Worst(noisy, {{.peak_gib = 18}}), kRegressed);
}

TEST_F(Judging, ARiseInEveryStageIsNotTakenForNoise) {
  const auto run = [](int elapsed_s) {
    Jobs jobs;
    for (const char* name : {"a", "b", "c", "d", "e", "f"}) jobs.push_back({.name = name, .elapsed_s = elapsed_s});
    return jobs;
  };
  EXPECT_THAT(Said(kRegressed, GateOf({run(3500), run(3600), run(3700)}), run(4250)),
              ::testing::StartsWith("total cpu_s"));
}

TEST_F(Judging, ARunThatCannotBeJudgedNeverPasses) {
  const Gate gate = GateOf({Usual()});
  for (const SacctJob& job : {SacctJob{.state = "RUNNING"},
                              {.state = "FAILED"},
                              {.state = "CANCELLED"},
                              {.peak_gib = 0},
                              {.has_step = false}}) {
    EXPECT_EQ(Worst(gate, UsualWith(job)), kCannotTell) << job.state;
    EXPECT_THROW(GateOf({UsualWith(job)}), Error) << job.state;
  }
  EXPECT_THAT(Said(kCannotTell, gate, {{.name = "align_1"}, {.name = "align_2"}}), HasSubstr("sort stage is missing"));
  EXPECT_EQ(Worst(gate, {{.name = "align_1"}, {.name = "sort"}}), kCannotTell);
  EXPECT_EQ(WorstOutcome(gate.Judge({}).checks), kCannotTell);
}

TEST_F(Judging, ANewStageIsReportedAndCountsInTheTotal) {
  const Gate gate = Tolerating(GateOf({Usual()}), {"total:jobs=1"});
  Jobs jobs = Usual();
  jobs.push_back({.name = "plot", .elapsed_s = 100});
  EXPECT_EQ(Worst(gate, jobs), kNew);
  EXPECT_THAT(Said(kNew, gate, jobs), ::testing::StartsWith("plot"));
  jobs.back().elapsed_s = 7000;
  EXPECT_EQ(Worst(gate, jobs), kRegressed);
}

TEST_F(Judging, AbsoluteRulesNeedNoBaseline) {
  for (const Gate& gate : {Requiring("mem_eff>=40"), AtMost("core_hours=12"), AtMost("sort:mem_peak_bytes=10G")})
    EXPECT_EQ(Worst(gate, Usual()), kPassed);
  EXPECT_EQ(Worst(AtMost("core_hours=11.9"), Usual()), kRegressed);
  EXPECT_EQ(Worst(AtMost("merge:core_hours=100"), Usual()), kCannotTell);
  EXPECT_EQ(Worst(Requiring("gpu_eff>=40"), Usual()), kCannotTell);
  EXPECT_EQ(Worst(Requiring("mem_eff>=40"), UsualWith({.has_step = false})), kCannotTell);
  EXPECT_EQ(Worst(AtMost("cpu_s=100h"), UsualWith({.has_step = false})), kCannotTell);
  EXPECT_THAT(Said(kRegressed, Requiring("mem_eff>=40"), UsualWith({.peak_gib = 4})),
              HasSubstr("fails for 1 of 2 jobs; the worst job is 2, with 25.0%"));
}

TEST_F(Judging, StagesComeFromNamesAsWorkflowToolsWriteThem) {
  const std::string dump = SacctDump({{.name = "nf-STEP1_(a_1)"},
                                      {.name = "nf-STEP2_(a_1)"},
                                      {.name = "snakejob.bwa2.17.sh"},
                                      {.name = "snakejob.bwa2.18.sh"},
                                      {.name = "plot_07"}});
  EXPECT_EQ(StagesOf(dump), "bwa2 nf-STEP1 nf-STEP2 plot_# ");
  EXPECT_EQ(StagesOf(dump, "^(nf|snake)"), "nf plot_# snake ");
  EXPECT_EQ(StagesOf("JobID|State|NCPUS|JobName|Comment\n"
                     "1|COMPLETED|1|0b0c1d2e-1111-4222-8333-444455556666|rule_bwa2_wildcards_liver\n"
                     "2|COMPLETED|1|0b0c1d2e-1111-4222-8333-444455556666|rule_sort\n"
                     "3|COMPLETED|1|plain|rule_of_thumb\n"),
            "bwa2 plain sort ");
}

}  // namespace
}  // namespace effarchive
