// What holds of every verdict, on jobs that are drawn at random.
#include <gmock/gmock.h>
#include <rapidcheck/gtest.h>

#include "analysis/advice/advice.h"
#include "analysis/analysed_dump.h"
#include "analysis/findings/ranking.h"
#include "analysis/ranking/ranking.h"
#include "support/generators.h"

namespace effarchive {
namespace {

using testing::AnalysedDump;
using testing::NamedRow;
using testing::SacctJob;

constexpr std::int64_t kStartOfMarch = 1'740'787'200;  // SacctDump's jobs start nine days before it.
constexpr const char* kRankEveryone = "ranking.min_core_hours = 0\nrates = {per_core_hour = 1, per_gpu_hour = 9}\n";

template <class Value>
Value OneOf(std::initializer_list<Value> values) {
  return *rc::gen::elementOf(std::vector(values));
}

// A few habits, each repeated, so that there is advice.
std::vector<SacctJob> DrawJobs() {
  std::vector<SacctJob> jobs;
  for (int habits = *rc::gen::inRange(1, 7); habits > 0; --habits) {
    SacctJob job{.name = OneOf<std::string>({"sim", "fit", "jupyter"}), .user = OneOf<std::string>({"a", "b", "c"})};
    job.partition = OneOf<std::string>({"main", "main", "gpu", "debug"});
    job.nodes = OneOf({1, 1, 2, 4});
    job.cpus = job.nodes * OneOf({1, 4, 32});
    job.gpus = job.partition == "gpu" ? job.nodes * OneOf({1, 4}) : 0;
    job.mem_gib = job.cpus * OneOf({1, 4, 30});
    job.busy_cores = job.cpus * OneOf({0.0, 0.03, 0.25, 0.5, 0.95, 0.95, 1.2});
    job.peak_gib = job.mem_gib * OneOf({0.0, 0.05, 0.7, 0.7, 1.1});
    job.tasks = OneOf({1, job.cpus});
    job.gpu_peak = job.gpus * OneOf({0, 30, 95});
    job.elapsed_s = OneOf({20, 3600, 3600, 20 * 86400});
    job.limit_s = job.elapsed_s * OneOf({2, 2, 20});
    job.has_step = OneOf({true, true, true, false});
    jobs.insert(jobs.end(), 3, job);
    job.state = OneOf<std::string>({"COMPLETED", "COMPLETED", "FAILED", "TIMEOUT", "OUT_OF_MEMORY", "RUNNING"});
    jobs.push_back(job);
  }
  return jobs;
}

std::string DrawSettings() {
  return kRankEveryone + OneOf<std::string>({"", "partitions.main = {node_cpus = 32, node_memory = '960G'}",
                                             "gpus.'*'.weight = 40", "findings.disabled = ['low_cpu']"});
}

Filter During(Window window) {
  Filter filter;
  filter.window = window;
  return filter;
}

std::vector<NamedRow> Users(const AnalysedArchive& archive, const Filter& filter) {
  const GroupKeys keys = FindGroupKeys("user");
  TableCollector rows;
  const GroupColumns columns =
      FindGroupColumns("user,rank,note,held_hours,wasted_hours,reclaimable_core_hours,cost,wasted_cost", keys);
  Rank(archive, filter, {"", keys, columns, /*is_fair=*/true}, rows);
  return testing::NamedRows(rows.table);
}

std::vector<NamedRow> FindingsOf(const AnalysedArchive& archive, const Filter& filter, const char* by = "user") {
  TableCollector rows;
  RankFindings({archive.source, filter, archive.judge(), FindGroupKeys(by)}, "", rows);
  return testing::NamedRows(rows.table);
}

double Figure(const NamedRow& row, const std::string& name) {
  return row.at(name).empty() ? 0 : std::stod(row.at(name));
}

RC_GTEST_PROP(Verdicts, WasteNoMoreThanWasHeld, ()) {
  const AnalysedDump dump(SacctDump(DrawJobs()), DrawSettings());
  JobList list;
  CollectJobs(dump->source, {}, FieldSet::All(), list);
  for (const Job& job : list.jobs) {
    const auto figure = [&](std::string_view name) { return OrNan(AsReal(FindJobColumn(name).read(job))); };
    RC_ASSERT(job.state == State::kRunning || figure("held_hours") >= figure("core_hours") * 0.999999);
    RC_ASSERT_FALSE(figure("wasted_hours") > figure("held_hours"));
    RC_ASSERT_FALSE(figure("reclaimable_core_hours") > figure("wasted_hours"));
  }
}

RC_GTEST_PROP(Verdicts, CausesAddUpToTheWasteInAnyWindow, ()) {
  const AnalysedDump dump(SacctDump(DrawJobs()), DrawSettings());
  const std::int64_t since = 1'740'000'000 + *rc::gen::inRange(0, 20'000);
  const Filter filter = During(OneOf<Window>({{}, {since, since + 1234}, {since, kStartOfMarch}}));
  std::map<std::string, double> causes;
  for (const NamedRow& finding : FindingsOf(*dump, filter)) causes[finding.at("user")] += Figure(finding, "cost_hours");
  for (const NamedRow& user : Users(*dump, filter)) {
    RC_ASSERT(std::abs(causes[user.at("user")] - Figure(user, "wasted_hours")) < 1e-4);
    RC_ASSERT(Figure(user, "wasted_cost") <= Figure(user, "cost"));
  }
}

RC_GTEST_PROP(Verdicts, AMonthThatIsOverStaysAsItIs, ()) {
  std::vector<SacctJob> jobs = DrawJobs();
  const std::string settings = DrawSettings();
  const Filter february = During({kStartOfMarch - 28 * kDay, kStartOfMarch});
  const auto review = [&] {
    const AnalysedDump dump(SacctDump(jobs), settings);
    return std::pair(Users(*dump, february), FindingsOf(*dump, february));
  };
  const auto before = review();
  for (SacctJob later : DrawJobs()) {
    later.days_later = 12;
    later.state = OneOf<std::string>({later.state, "FAILED"});
    jobs.push_back(later);
  }
  RC_ASSERT(review() == before);
}

RC_GTEST_PROP(Verdicts, NoOneWhoIsEfficientIsToldToChange, ()) {
  const AnalysedDump dump(SacctDump(DrawJobs()), DrawSettings());
  std::mutex mutex;
  std::set<std::string> told;
  Advise({dump->source, {}, dump->judge(), /*least_runs=*/1}, [&](const WorkloadAdvice& advice, const SortKey&) {
    const std::lock_guard lock(mutex);
    if (advice.AsksForChange()) told.emplace(TextOf(advice.key.front()));
  });
  for (const NamedRow& finding : FindingsOf(*dump, {})) {
    if (finding.at("finding") != "other") told.insert(finding.at("user"));
  }
  for (const NamedRow& user : Users(*dump, {})) {
    RC_ASSERT(!user.at("note").ends_with("efficient") || !told.contains(user.at("user")));
    RC_ASSERT(user.at("rank").empty() || told.contains(user.at("user")));
  }
}

RC_GTEST_PROP(Verdicts, AdviceCanBeSubmittedAndKillsNoRunThatItLearntFrom, ()) {
  const AnalysedDump dump(SacctDump(DrawJobs()), "partitions.main = {node_cpus = 32, node_memory = '960G'}");
  std::mutex mutex;
  std::vector<WorkloadAdvice> all;
  Advise({dump->source, {}, dump->judge(), /*least_runs=*/3}, [&](const WorkloadAdvice& advice, const SortKey&) {
    const std::lock_guard lock(mutex);
    if (advice.ChangesRequest()) all.push_back(advice);
  });
  for (const WorkloadAdvice& advice : all) {
    const Request &from = advice.present.request, &to = advice.sized.request;
    RC_ASSERT(!advice.Edit().lines.empty());
    RC_ASSERT(to.nodes >= 1 && to.nodes <= from.nodes && to.cpus >= to.tasks.Or(to.nodes) && to.cpus <= from.cpus);
    RC_ASSERT(to.PerNode(to.cpus) <= from.PerNode(from.cpus));
    RC_ASSERT(TextOf(advice.key[2]) != "main" || to.PerNode(to.mem_bytes) <= 960 * kGiB);
    RC_ASSERT(advice.savings.killed == 0);
  }
}

}  // namespace
}  // namespace effarchive
