#include <gmock/gmock.h>

#include "analysis/analysed_dump.h"
#include "analysis/findings/ranking.h"

namespace effarchive {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::IsEmpty;
using testing::SacctJob;

class Findings : public ::testing::Test {
 protected:
  void Ingest(const std::vector<SacctJob>& jobs, const std::string& settings = "") {
    dump_ = std::make_unique<testing::AnalysedDump>(SacctDump(jobs), settings);
  }

  // By id.
  std::map<std::string, std::string> FindingsOfJobs(const Filter& filter = {}) const {
    JobList list;
    CollectJobs((*dump_)->source, filter, {&Job::id, &Job::findings}, list);
    std::map<std::string, std::string> findings;
    for (const Job& job : list.jobs) findings[job.id.ToString()] = job.findings.str();
    return findings;
  }

  std::vector<std::string> JobsWith(const std::string& rule, const Filter& filter = {}) const {
    std::vector<std::string> ids;
    for (const auto& [id, findings] : FindingsOfJobs(filter)) {
      if (findings.find(rule) != std::string::npos) ids.push_back(id);
    }
    return ids;
  }

  std::vector<testing::NamedRow> Ranking(const Filter& filter = {}) const {
    TableCollector rows;
    RankFindings({(*dump_)->source, filter, (*dump_)->judge(), FindGroupKeys("user,workload")}, "", rows);
    return testing::NamedRows(rows.table);
  }

  static void AddArray(std::vector<SacctJob>& jobs, int number, const std::vector<int>& seconds) {
    for (std::size_t task = 0; task < seconds.size(); ++task) {
      jobs.push_back({.id = fmt::format("{}_{}", number, task), .elapsed_s = seconds[task]});
    }
  }

 private:
  std::unique_ptr<testing::AnalysedDump> dump_;
};

TEST_F(Findings, TinyTasksNeedAnArrayOfMany) {
  std::vector<SacctJob> jobs;
  AddArray(jobs, 1, std::vector(12, 20));
  AddArray(jobs, 2, std::vector(3, 20));
  AddArray(jobs, 3, std::vector(12, 900));
  Ingest(jobs);
  EXPECT_THAT(JobsWith("tiny_tasks"), ::testing::AllOf(::testing::SizeIs(12), ::testing::Each(HasSubstr("1_"))));
}

TEST_F(Findings, AStragglerIsJudgedByItsWholeArrayWhateverTheFilter) {
  std::vector<SacctJob> jobs;
  AddArray(jobs, 1, {600, 610, 590, 620, 3000, 600});
  AddArray(jobs, 2, {600, 900, 1200, 700, 1500});
  AddArray(jobs, 3, {5, 5, 5, 5, 40});
  Ingest(jobs);
  EXPECT_THAT(JobsWith("stragglers"), ElementsAre("1_4"));
  Filter only_it;
  only_it.ids.emplace_back("1_4");
  EXPECT_THAT(JobsWith("stragglers", only_it), ElementsAre("1_4"));
}

TEST_F(Findings, RepeatedFailuresAreOneUsersAndUnbroken) {
  Ingest({{.name = "fit_1", .state = "FAILED"},
          {.name = "fit_2", .state = "CANCELLED"},
          {.name = "fit_3", .user = "u02", .state = "FAILED"},
          {.name = "fit_4", .state = "TIMEOUT"},
          {.name = "fit_5", .state = "FAILED"},
          {.name = "fit_6"},
          {.name = "fit_7", .state = "FAILED"},
          {.name = "fit_8", .state = "NODE_FAIL"},
          {.name = "fit_9", .state = "FAILED"}});
  EXPECT_THAT(JobsWith("repeated_failures"), ElementsAre("1", "4", "5"));
}

TEST_F(Findings, AreRankedByWasteAndCountIdleCoresOnce) {
  Ingest({{.name = "a_1", .cpus = 16, .busy_cores = 1, .peak_gib = 0.5},
          {.name = "a_2", .cpus = 16, .elapsed_s = 7000, .busy_cores = 1, .peak_gib = 0.5},
          {.user = "u02", .gpus = 4, .busy_cores = 4, .gpu_peak = 0},
          {.user = "u05", .mem_gib = 56}},
         "findings = {gib_per_core = 4, cores_per_gpu = 16}");
  EXPECT_EQ(FindingsOfJobs()["1"], "serial;low_cpu;memory_overrequested");
  auto rows = Ranking();
  std::vector<std::string> ranking;
  ranking.reserve(rows.size());
  for (auto& row : rows) ranking.push_back(fmt::format("{} {} {:.4}", row["user"], row["finding"], row["cost_hours"]));
  ASSERT_THAT(ranking, ElementsAre("u02 gpu_idle 60", "u01 serial 44.1", "u05 memory_overrequested 10", "u05 other 0.4",
                                   "u01 memory_overrequested 0"));
  EXPECT_EQ(rows[0]["hours"], "4");
  EXPECT_EQ(rows[1]["workload"], "a_#");
  EXPECT_EQ(rows[1]["worst_job"], "2");
}

TEST_F(Findings, ALossIsNoWasteAndAWindowTakesItsShare) {
  Ingest({{.state = "TIMEOUT", .elapsed_s = 5 * 86400, .busy_cores = 4}});
  Filter one_day;
  one_day.window = {1'740'100'000, 1'740'100'000 + kDay};
  auto loss = Ranking(one_day).at(0);
  EXPECT_EQ(std::tie(loss["kind"], loss["cost_hours"], loss["hours"]), std::tuple("loss", "0", "96"));
}

TEST_F(Findings, AnIdleSessionThatTimesOutHasLostNothing) {
  Ingest({{.name = "OOD-Jupyter", .state = "TIMEOUT", .cpus = 32, .gpus = 1, .busy_cores = 0.001, .gpu_peak = 0},
          {.name = "train", .state = "TIMEOUT", .busy_cores = 0},
          {.name = "jupyter-nbconvert", .state = "TIMEOUT"}});
  EXPECT_THAT(JobsWith("timeout"), ElementsAre("3"));
  EXPECT_THAT(JobsWith("abandoned_session"), ElementsAre("1"));
  EXPECT_THAT(JobsWith("no_use"), ElementsAre("1", "2"));
}

TEST_F(Findings, NothingIsSaidOfUnmeasuredUsage) {
  Ingest({{.has_step = false}});
  EXPECT_THAT(Ranking(), IsEmpty());
}

TEST_F(Findings, TheSettingsMoveThresholdsAndDisableRules) {
  const auto findings_with = [&](const std::string& settings) {
    Ingest({{.busy_cores = 2, .peak_gib = 4}}, settings);
    return FindingsOfJobs()["1"];
  };
  EXPECT_EQ(findings_with(""), "low_cpu;memory_overrequested");
  EXPECT_EQ(findings_with("findings.low_cpu.cpu_eff = 40"), "memory_overrequested");
  EXPECT_EQ(findings_with("findings.memory_overrequested.min_unused_bytes = '20G'"), "low_cpu");
  EXPECT_EQ(findings_with("findings.disabled = ['low_cpu']"), "memory_overrequested");
  EXPECT_EQ(findings_with("findings.min_elapsed_s = '2h'"), "");
  for (const char* wrong : {"findings.lowcpu.cpu_eff = 40", "findings.low_cpu.cpueff = 40", "findings.disabled = ['x']",
                            "findings.low_cpu.cpu_eff = 'low'", "findings.low_cpu.cpu_eff = -1"}) {
    EXPECT_THROW(findings_with(wrong), Error) << wrong;
  }
}

TEST_F(Findings, ABorrowedThresholdMovesWithItsOwner) {
  Ingest({{.busy_cores = 1, .peak_gib = 1}});
  EXPECT_THAT(JobsWith("serial"), ElementsAre("1"));
  Ingest({{.busy_cores = 1, .peak_gib = 1}}, "findings.low_cpu.cpu_eff = 20");
  EXPECT_THAT(JobsWith("serial"), IsEmpty());
  EXPECT_THROW(Ingest({{}}, "findings.serial.cpu_eff = 20"), Error);
}

}  // namespace
}  // namespace effarchive
