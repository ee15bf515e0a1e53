// The jobs of one id, worked out without ever holding all its steps. They are the same as those of DeriveJobs.
#pragma once

#include <deque>
#include <functional>
#include <set>
#include <vector>

#include "model/rules/derive.h"

namespace effarchive {

// For one thread at a time.
class StreamedId {
 public:
  // The id's steps at some consecutive places.
  struct Lot {
    RecordList steps;  // In the order of SortRecords, and with raw ids resolved.
    Doubts doubts;     // That the resolving raised.
    // For owning them.
    RecordBatch batch;
    std::deque<Record> copies;
  };
  // Fills a new Lot. Their numbers follow the order of their places, and each may be asked for several times.
  using LotReader = std::function<void(std::size_t number, Lot& lot)>;

  struct JobWithRuns {
    Job job;
    std::vector<const Run*> runs;  // Their totals are complete, but their lists of steps are empty.
    // Where its steps stand in the list of all: job after job, run after run, and then in StepOrder.
    std::size_t first_step = 0, end_step = 0;
  };

  // The allocation records are in the order of SortRecords. They and `texts` must outlast it.
  StreamedId(RecordList allocations, std::size_t lot_count, LotReader read, TextPool& texts);

  const std::vector<JobWithRuns>& jobs() const { return jobs_; }
  const Doubts& doubts() const { return doubts_; }

  std::size_t step_count() const { return jobs_.empty() ? 0 : jobs_.back().end_step; }
  // Holds all the steps from `first` to before `end` at once, so a long list is asked for in pages.
  void VisitSteps(std::size_t first, std::size_t end, const std::function<void(const StepOfJob&)>& visit);

 private:
  // Where to find a step again.
  struct Listed {
    StepOrder order;
    std::uint32_t turn, lot, position;
  };
  // A run's place in the list.
  struct Turn {
    const Job* job;
    const Run* run;
    std::int64_t attempt;
  };

  void Read(std::size_t number, Lot& lot);
  void ReadRepeatedHour(Lot& lot);
  Doubts WithLot(std::size_t number, const std::function<void()>& use);
  Doubts AddUpSteps(std::vector<StepCensus>& census);
  void ListSteps();

  const RecordList allocations_;
  const std::size_t lot_count_;
  const LotReader read_;
  TextPool& texts_;

  std::deque<Record> settled_;
  RunFinder finder_{texts_};
  std::span<Run> runs_;
  std::vector<StepCensus> census_;  // For each run, if any has unnamed steps.
  std::set<std::size_t> lots_with_repeats_;

  std::vector<JobWithRuns> jobs_;
  Doubts doubts_;
  std::vector<Turn> turns_;
  std::vector<Listed> list_;
};

}  // namespace effarchive
