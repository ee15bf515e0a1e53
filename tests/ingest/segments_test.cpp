// Where segments end changes nothing that can be read from an archive.
#include <gmock/gmock.h>

#include <algorithm>
#include <random>

#include "archive/links.h"
#include "archive/records.h"
#include "model/notes.h"
#include "query/scan/job_detail.h"
#include "query/sql/sql.h"
#include "support/generators.h"
#include "support/site.h"

namespace effarchive {
namespace {

using testing::Below;
using testing::Site;

class Rows : public TableSink, public std::vector<Row> {
  void Begin(std::string_view /*title*/, std::span<const Heading> /*headings*/) override {}
  void Add(std::span<const Cell> row) override { emplace_back(row.begin(), row.end()); }
  void End(std::span<const Cell> /*total*/) override {}
};

std::vector<Row> Query(const Site& site, const std::string& query) {
  const Archive archive(site.options(), Access::kRead);
  const JobSource source(archive);
  const Filter all;
  Rows rows;
  RunSql(query, std::array{JobsRelation(source, all), StepsRelation(source, all)}, rows);
  return {rows.begin(), rows.end()};
}

Manifest ManifestOf(const Site& site) { return Archive(site.options(), Access::kRead).manifest(); }

// Each segment holds what its entry says, and none overlaps the next.
void CheckSegments(const Site& site) {
  const Archive archive(site.options(), Access::kRead);
  std::optional<Place> previous;
  for (const auto& [key, segment] : archive.manifest().segments) {
    RC_ASSERT(key == segment.span.first && previous < key);
    previous = segment.span.last;
    RecordBatch batch;
    LoadRecords(archive, segment, batch);
    for (const Record& record : batch.records) RC_ASSERT(segment.span.Holds(PlaceOf(record)));
  }
}

// A few ids of many steps, with all that makes steps depend on each other: several runs, repeats, snapshots, ties,
// numbers that lost their zeros, names and figures that were cut off, raw ids, and the hour that clocks repeat.
class ManySteps {
 public:
  explicit ManySteps(std::uint32_t seed) : random_(seed) {
    using enum IdForm;
    for (const auto& [id, raw] : {std::pair(JobId{5}, 5),
                                  {{6, kArrayTask, 1}, 7},
                                  {{6, kArrayTask, 2}, 6},
                                  {{9, kArrayTask, 1}, 7},
                                  {{20}, 20}}) {
      if (Draw(5) > 0) AddJob(id, raw);
    }
    batch_.records.push_back(
        {.id = {6, kArrayRange, {}, texts().Intern("1-9")}, .raw_id = 6, .state = State::kPending});
    std::ranges::shuffle(batch_.records, random_);
  }

  // One in `count` of the records, as one ingest would add them.
  void AddTo(const Site& site, std::size_t part = 0, std::size_t count = 1, std::size_t memory_bytes = kGiB) const {
    Archive archive(site.options(), Access::kCreate);
    SegmentRouter router(archive, memory_bytes, 1);
    auto batch = std::make_unique<RecordBatch>();
    for (std::size_t i = part; i < batch_.records.size(); i += count) batch->Add(batch_.records[i]);
    for (SegmentRouter::Bucket& bucket : router.Route(std::move(batch))) router.Deliver(std::move(bucket));
    router.Finish();
    archive.Commit();
  }

 private:
  int Draw(int limit) { return static_cast<int>(random_() % limit); }
  Number Sometimes(int value) { return Draw(4) > 0 ? Number(value) : Number(); }
  TextPool& texts() { return batch_.texts; }

  void AddJob(const JobId& id, int raw) {
    const bool has_cut_names = Draw(3) == 0;
    for (int run = 0, runs = Draw(4); run < std::max(runs, 1); ++run) {
      const int start = run * 100 + Draw(20);
      const State state = run + 1 < runs ? State::kRequeued : Draw(6) > 0 ? State::kCompleted : State::kRunning;
      if (runs > 0) Add({.id = id, .raw_id = raw, .state = state}, start, 75);
      for (int i = 0, steps = Draw(80); i < steps; ++i) {
        std::string name = i == 1 ? "batch" : std::to_string(Draw(3) > 0 ? i : Draw(12));
        if (has_cut_names && Draw(2) == 0) name = fmt::format("?{}", i);
        Add(StepOf(id, raw, name), start + i * 3 / 4 + Draw(4), Draw(9));
      }
    }
  }

  Record StepOf(const JobId& id, int raw, const std::string& name) {
    Record step{.id = id, .raw_id = raw, .step = texts().Intern(name)};
    step.source = Draw(8) > 0 ? Source::kSacct : Source::kUsageFooter;
    step.state = Draw(200) > 0 ? State::kCompleted : State::kRunning;
    for (Number* figure :
         {&step.nodes, &step.tasks, &step.cpu_ms, &step.system_cpu_ms, &step.ave_cpu_ms, &step.min_cpu_ms,
          &step.max_rss_bytes, &step.sum_read_bytes, &step.sum_write_bytes, &step.sum_gpu_peak_milli})
      *figure = Sometimes(Draw(4) * 1000);
    for (const std::string_view cut : {note::kCutCpu, note::kCutMemory, note::kCutDisk}) {
      if (Draw(50) == 0) step.notes = WithNote(step.notes, cut, 1, texts());
    }
    return step;
  }

  // In minutes of a night whose second hour the clocks show again in its third.
  void Add(Record record, int start, int minutes) {
    const auto stamp = [&](int minute, std::string_view twice) {
      if (minute >= 60 && minute < 180) record.notes = WithNote(record.notes, twice, kHour, texts());
      return 1'761'433'200 + kMinute * (minute >= 120 && minute < 180 ? minute - 60 : minute);
    };
    record.submit = stamp(start, note::kSubmitTwice);
    record.start = stamp(start, note::kStartTwice);
    record.end = stamp(start + minutes, note::kEndTwice);
    record.elapsed_s = minutes * kMinute;
    record.gpus = 1;
    if (Draw(4) == 0) record.id = {record.raw_id, IdForm::kRaw};
    batch_.records.push_back(record);
  }

  std::mt19937 random_;
  RecordBatch batch_;
};

std::vector<std::string> StepsOnPageOf(const Site& site, const std::string& id) {
  const Archive archive(site.options(), Access::kRead);
  const JobSource source(archive);
  const JobDetail detail = FindJobDetail(source, Filter(), id).value();
  std::vector<std::string> steps;
  detail.for_each_step(detail.step_count, [&](const StepOfJob& of) {
    steps.push_back(fmt::format("{} {} {}", *of.attempt, of.step.step.view(), of.step.start.OrZero()));
  });
  RC_ASSERT(std::ssize(steps) == detail.step_count);
  return steps;
}

TEST(CutSegments, StreamedStepsGiveExactlyTheJobsAndTheListsOfStepsThatAreHeldWhole) {
  testing::CheckFewCases([] {
    const ManySteps input(Below(1'000'000));
    Site whole, cut(8 + Below(40));
    input.AddTo(whole);
    for (int part = 0, parts = 1 + Below(3); part < parts; ++part) input.AddTo(cut, part, parts, Below(2) * kGiB);
    RC_ASSERT(ManifestOf(whole).segments.size() == 1U);
    CheckSegments(cut);
    RC_ASSERT(whole.Jobs() == cut.Jobs());
    RC_ASSERT(whole.SumDoubts() == cut.SumDoubts());
    RC_ASSERT(Query(whole, "SELECT * FROM steps") == Query(cut, "SELECT * FROM steps"));
    for (const Job& job : whole.Jobs()) {
      const std::string id = job.id.ToString();
      RC_ASSERT(StepsOnPageOf(whole, id) == StepsOnPageOf(cut, id));
    }

    const std::string joined =
        "SELECT s.* FROM (SELECT DISTINCT job_id FROM jobs ORDER BY 1 DESC LIMIT 99) j CROSS JOIN ";
    RC_ASSERT(Query(cut, joined + "steps s ON s.job_id = j.job_id") ==
              Query(whole, joined + "steps s ON s.job_id || '' = j.job_id"));
  });
}

// Else that property would prove little.
TEST(CutSegments, TheStepsOfThatPropertyAreCutAndRaiseEachDoubt) {
  Doubts doubts;
  std::int64_t cut_ids = 0, unnamed = 0, renamed = 0;
  for (std::uint32_t seed = 0; seed < 10; ++seed) {
    Site site(40);
    ManySteps(seed).AddTo(site);
    const Manifest manifest = ManifestOf(site);
    doubts += manifest.SumDoubts();
    cut_ids += IsCut(manifest, {5}) + IsCut(manifest, {7});
    unnamed += std::ssize(Query(site, "SELECT 1 FROM steps WHERE step LIKE '?%'"));
    renamed += std::ssize(Query(site, "SELECT 1 FROM steps WHERE step GLOB '[8-9]0'"));
  }
  EXPECT_THAT((std::array{cut_ids, unnamed, renamed, doubts.ambiguous_records, doubts.waiting_steps,
                          doubts.records_of_either_hour}),
              ::testing::Each(::testing::Gt(0)));
}

std::string DumpOfIds(int first, int count, const auto& id_of) {
  std::string dump = "JobID|User|State|ElapsedRaw\n";
  for (int i = first; i < first + count; ++i) dump += fmt::format("{}|u|COMPLETED|{}\n", id_of(i), i);
  return dump;
}

TEST(CutSegments, AreNeitherHeavyNorTinyWhateverTheIds) {
  constexpr int kWeight = 300, kJobs = 2000;
  const std::vector<std::function<std::string(int)>> shapes{
      [](int i) { return fmt::format("{}", i); }, [](int i) { return fmt::format("{}", i * 4000); },
      [](int i) { return fmt::format("7_{}", i); }, [](int i) { return fmt::format("{}_{}", i % 10, i / 10); },
      [](int i) { return fmt::format("7.{}", i); }};
  for (const auto& id_of : shapes) {
    for (const int calls : {1, 40}) {
      Site site(kWeight);
      for (int call = 0; call < calls; ++call) site.Add({DumpOfIds(call * kJobs / calls, kJobs / calls, id_of)});
      const Manifest manifest = ManifestOf(site);
      std::int64_t weight = 0;
      for (const auto& [key, segment] : manifest.segments) {
        EXPECT_LE(segment.weight, kWeight + kWeight / 8) << id_of(1);
        weight += segment.weight;
      }
      EXPECT_GE(weight / std::ssize(manifest.segments), kWeight / 2) << id_of(1) << " in " << calls;
    }
  }
}

TEST(CutSegments, ARangeGivesWayToTasksInOtherSegmentsWheneverTheyCome) {
  const auto task = [](int i) { return fmt::format("7_{}", i); };
  Site site(30);
  site.Add({"JobID|User|State\n7_[0-899%4]|u|PENDING\n"}).Add({DumpOfIds(100, 700, task)});
  EXPECT_EQ(site.Jobs().back().id.ToString(), "7_[0-99,800-899%4]");
  EXPECT_EQ(site.Add({DumpOfIds(0, 5, task)}).Jobs().back().id.ToString(), "7_[5-99,800-899%4]");
  EXPECT_EQ(site.Add({DumpOfIds(0, 900, task)}).Jobs().size(), 900);
}

TEST(CutSegments, AnAdditionLeavesOtherSegmentsAsTheyAre) {
  const auto task = [](int i) { return fmt::format("7_{}", i); };
  Site site(300);
  const Manifest before = ManifestOf(site.Add({DumpOfIds(0, 2000, task)}));
  const Manifest after = ManifestOf(site.Add({DumpOfIds(2000, 1, task)}));
  const auto kept = std::ranges::count_if(before.segments, [&](const auto& entry) {
    return after.FirstSegmentFrom(entry.first).records.row == entry.second.records.row;
  });
  EXPECT_GE(kept, std::ssize(before.segments) - 1);
}

TEST(ManyInputs, AreEachInTheLedgerOnceAndInOrder) {
  Site site;
  const std::size_t count = kMostEntriesInLedgerPart + 5;
  std::vector<std::string> texts(count);
  for (std::size_t i = 0; i < count; ++i) texts[i] = fmt::format("JobID|State\n{}|FAILED\n", i + 1);
  const Archive archive(site.Add(texts).options(), Access::kRead);
  EXPECT_EQ(LedgerParts(archive).size(), 2);
  InputId expected = 0;
  ForEachInLedger(archive, [&](const LedgerEntry& entry) { ASSERT_EQ(entry.id, ++expected); });
  EXPECT_EQ(expected, count);
  EXPECT_EQ(archive.manifest().last_input, count);
}

}  // namespace
}  // namespace effarchive
