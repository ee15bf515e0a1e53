#include <gtest/gtest.h>

#include <algorithm>

#include "model/rules/derive.h"
#include "support/printers.h"

namespace effarchive {
namespace {

// Times count in minutes from the submission of job 7, which holds four cores.
class PbsRules : public ::testing::Test {
 protected:
  static constexpr std::int64_t kSubmit = 1'740'988'800;
  static Number At(std::int64_t minutes) { return kSubmit + minutes * kMinute; }

  static Record Started(std::int64_t start) {
    Record record{
        .id = {7}, .source = Source::kPbsAccounting, .state = State::kRunning, .submit = kSubmit, .start = At(start)};
    record.cpus = 4;
    return record;
  }
  // It keeps two cores busy.
  static Record Seen(std::int64_t start, std::int64_t elapsed) {
    Record record = Started(start);
    record.source = Source::kQstat;
    record.elapsed_s = elapsed * kMinute;
    record.cpu_ms = record.elapsed_s * 2000;
    return record;
  }
  static Record Ended(std::int64_t start, std::int64_t end, State state = State::kCompleted) {
    Record record = Seen(start, end - start);
    record.source = Source::kPbsAccounting;
    record.state = state;
    record.end = At(end);
    return record;
  }
  static Record Event(Source source, State state, Number moment = {}) {
    return {.id = {7}, .source = source, .state = state, .end = moment};
  }
  static Record Rerun(std::int64_t moment) { return Event(Source::kPbsAccounting, State::kRequeued, At(moment)); }
  static Record Deleted(std::int64_t moment) { return Event(Source::kPbsMark, State::kCancelled, At(moment)); }

  std::vector<Job> JobsOf(const std::vector<Record>& records) {
    RecordList list;
    for (const Record& record : records) list.push_back(&record);
    SortRecords(list);
    DerivedJobs derived = DeriveJobs(list, texts_);
    EXPECT_EQ(derived.doubts.ambiguous_records, 0);
    return derived.jobs;
  }
  Job JobOf(const std::vector<Record>& records) {
    const std::vector<Job> jobs = JobsOf(records);
    EXPECT_EQ(jobs.size(), 1);
    return jobs.at(0);
  }
  Text Name(std::string_view name) { return texts_.Intern(name); }
  std::size_t text_bytes() const { return texts_.bytes(); }

 private:
  TextPool texts_;
};

TEST_F(PbsRules, TheRunsOfARequeuedJobAddUp) {
  const Job job = JobOf({Started(10), Ended(10, 30, State::kRequeued), Started(40), Ended(40, 100)});
  EXPECT_EQ(job.attempts, 2);
  EXPECT_EQ(job.state, State::kCompleted);
  EXPECT_EQ(job.start, At(10));
  EXPECT_EQ(job.elapsed_s, 80 * kMinute);
  EXPECT_EQ(CpuEfficiency(job), 50);
}

TEST_F(PbsRules, LaunchesThatFailedAreNoAttempts) {
  const Job job = JobOf({Started(1), Started(2), Started(3), Ended(3, 63)});
  EXPECT_EQ(job.attempts, 1);
  EXPECT_EQ(job.start, At(3));
  EXPECT_EQ(job.elapsed_s, kHour);
  EXPECT_EQ(JobOf({Started(1), Started(2)}).start, At(2));
}

TEST_F(PbsRules, TorquesBareRerunClosesTheRunBeforeIt) {
  const Job job = JobOf({Started(5), Started(10), Rerun(30), Started(30), Rerun(40), Started(50), Ended(50, 110)});
  EXPECT_EQ(job.attempts, 3);
  EXPECT_EQ(job.state, State::kCompleted);
  EXPECT_EQ(job.elapsed_s, 90 * kMinute);
  EXPECT_EQ(CpuEfficiency(job), 50);  // Of the one run that was measured.
  EXPECT_EQ(JobOf({Started(10), Rerun(30)}).state, State::kRequeued);
}

TEST_F(PbsRules, ARerunWhoseStartIsInAMissingFileStillCounts) {
  const Job job = JobOf({Rerun(30), Ended(50, 110)});
  EXPECT_EQ(job.attempts, 2);
  EXPECT_EQ(job.state, State::kCompleted);
}

TEST_F(PbsRules, UsageThatWasCarriedOverCountsOnce) {
  Record last = Ended(40, 100);
  last.elapsed_s = 80 * kMinute;
  last.cpu_ms = last.elapsed_s * 2000;
  const Job job = JobOf({Ended(10, 30, State::kRequeued), last});
  EXPECT_EQ(job.attempts, 2);
  EXPECT_EQ(job.elapsed_s, 80 * kMinute);
  EXPECT_EQ(job.cpu_ms, last.cpu_ms);
}

TEST_F(PbsRules, SnapshotsConvergeOnTheLast) {
  const Record queued{.id = {7}, .source = Source::kQstat, .state = State::kPending, .submit = kSubmit};
  const Job running = JobOf({queued, Started(10), Seen(10, 5), Seen(10, 45), Seen(10, 25)});
  EXPECT_EQ(running.state, State::kRunning);
  EXPECT_EQ(running.elapsed_s, 45 * kMinute);
  EXPECT_EQ(CpuEfficiency(running), 50);
  EXPECT_EQ(JobOf({queued, Seen(10, 45), Ended(10, 70)}), JobOf({Ended(10, 70)}));
}

TEST_F(PbsRules, SnapshotsTakeRoomInProportionToTheirNumber) {
  constexpr std::int64_t kSnapshots = 1000;
  std::vector<Record> snapshots;
  for (std::int64_t i = 1; i <= kSnapshots; ++i) {
    snapshots.push_back(Seen(10, i));
    snapshots.back().inputs = Name(std::to_string(i));
  }
  EXPECT_EQ(JobOf(snapshots).elapsed_s, kSnapshots * kMinute);
  EXPECT_LT(text_bytes(), 100 * kSnapshots);
}

TEST_F(PbsRules, SourcesMayDifferOnTheSecondOfTheStart) {
  for (const std::int64_t shift : {-2, 2}) {
    Record seen = Seen(10, 45);
    seen.start = seen.start + shift;
    EXPECT_EQ(JobOf({Started(10), seen, Ended(10, 70)}), JobOf({Ended(10, 70)}));
  }
}

TEST_F(PbsRules, ARunThatOnlyASnapshotSawKeepsItsUsage) {
  const Job job = JobOf({Seen(10, 20), Ended(40, 100)});
  EXPECT_EQ(job.attempts, 2);
  EXPECT_EQ(job.elapsed_s, 80 * kMinute);
  EXPECT_EQ(CpuEfficiency(job), 50);
}

TEST_F(PbsRules, AJobThatATableShowsFinishedRunsNoMore) {
  const Job job = JobOf({Seen(10, 20), Event(Source::kQstatTable, State::kUnknown)});
  EXPECT_EQ(job.state, State::kUnknown);
  EXPECT_FALSE(job.cpu_ms);
}

TEST_F(PbsRules, ATableMayCutTheUsersName) {
  Record ended = Ended(10, 70);
  ended.user = Name("long_user_name");
  Record row = Event(Source::kQstatTable, State::kRunning);
  row.user = Name("long_user_n");
  EXPECT_EQ(JobOf({ended, row}).user, ended.user);
}

TEST_F(PbsRules, ADeletionCancelsAJobAndMakesNone) {
  EXPECT_TRUE(JobsOf({Deleted(70)}).empty());
  EXPECT_EQ(JobOf({Deleted(70), Ended(10, 70, State::kFailed)}).state, State::kCancelled);
  EXPECT_EQ(JobOf({Deleted(70), Ended(10, 70, State::kTimeout)}).state, State::kTimeout);
  EXPECT_EQ(JobOf({Ended(10, 30, State::kRequeued), Deleted(5000)}).state, State::kCancelled);
  EXPECT_EQ(JobOf({Ended(10, 30), Deleted(500'000)}).state, State::kCompleted);
  EXPECT_EQ(JobOf({Started(10), Event(Source::kPbsMark, State::kFailed, At(70))}).state, State::kFailed);
}

TEST_F(PbsRules, AJobDeletedAfterAFailedLaunchNeverRan) {
  Record ended = Event(Source::kPbsAccounting, State::kCancelled, At(600));
  ended.submit = kSubmit;
  const Job job = JobOf({Started(10), Deleted(600), ended});
  EXPECT_EQ(job.state, State::kCancelled);
  EXPECT_FALSE(job.start);
  EXPECT_FALSE(job.core_s);
}

TEST_F(PbsRules, TheLogSaysWhyAJobWasKilled) {
  const Record verdict = Event(Source::kPbsEpilogue, State::kOutOfMemory);
  EXPECT_EQ(JobOf({verdict, Deleted(70), Ended(10, 70, State::kCancelled)}).state, State::kOutOfMemory);
}

TEST_F(PbsRules, AnotherSubmitTimeIsAnotherJob) {
  Record later = Ended(500'010, 500'070);
  later.submit = At(500'000);
  EXPECT_EQ(JobsOf({Ended(10, 30, State::kRequeued), later}).size(), 2);
}

TEST_F(PbsRules, NextToNoCpuTimeIsUnknownOnlyOnSeveralHosts) {
  Record ended = Ended(10, 70);
  ended.cpu_ms = 6000;
  EXPECT_EQ(JobOf({ended}).cpu_ms, 6000);
  ended.nodes = 2;
  EXPECT_FALSE(JobOf({ended}).cpu_ms);
}

}  // namespace
}  // namespace effarchive
