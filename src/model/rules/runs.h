// Sorts the records of one job id into runs. A run is one (cluster, job number, submit time).
#pragma once

#include <deque>
#include <optional>
#include <span>
#include <vector>

#include "model/rules/fit.h"
#include "model/rules/order.h"
#include "model/rules/run_calendar.h"

namespace effarchive {

// What the rules could not settle, or had to assume.
struct Doubts {
  std::int64_t ambiguous_records = 0;  // They fit several runs, so they count in none.
  std::int64_t shifted_runs = 0;       // Seen with stamps of two time zones.
  std::int64_t waiting_steps = 0;      // Their job's own record is missing.
  std::int64_t runs_without_first_steps = 0;
  std::int64_t records_of_either_hour = 0;  // Their length or their run depends on the hour that clocks repeat.

  Doubts& operator+=(const Doubts& other);
};

struct Run {
  RecordList records;              // Its allocation records, best first.
  const Record* united = nullptr;  // Those as one.
  RecordList steps;                // One united record for each step.
};

// Whether `later` is the same job started again, rather than another job that was given the same id.
bool IsFurtherAttempt(const Record& earlier, const Record& later);

// `sacct -S` leaves out the steps that ended before its window, and with them their usage.
bool LacksFirstSteps(const Run& run);

// Keeps its memory from one id to the next, since it is called for every job.
class RunFinder {
 public:
  explicit RunFinder(TextPool& texts) : texts_(texts) {}

  // `records` have one id and are in the order of SortRecords. The runs are in order of time, and last until the
  // next call.
  std::span<Run> Find(std::span<const Record* const> records, Doubts& doubts);

 private:
  struct Choice;

  std::span<Run> runs() { return std::span(runs_).first(count_); }
  Choice Choose(const Record& record, auto fit_of);
  void Place(const Record& allocation, Doubts& doubts);
  void Join(const Record& allocation, Run& run);
  void StartRun(const Record& allocation);
  void PlaceStep(const Record& step, Doubts& doubts);
  void UniteSteps(Run& run);
  const Record* UniteRecords(std::span<const Record*> records);

  TextPool& texts_;
  std::vector<Run> runs_;
  std::size_t count_ = 0;
  RecordList allocations_;
  std::deque<Record> united_;
  Zones zones_ = Zones::kMayDiffer;
  std::optional<RunCalendar> calendar_;  // Only for an id with many records.
};

}  // namespace effarchive
