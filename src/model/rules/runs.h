// Sorts the records of one job id into runs. A run is one (cluster, job number, submit time).
#pragma once

#include <deque>
#include <optional>
#include <span>
#include <vector>

#include "model/job.h"
#include "model/rules/fit.h"
#include "model/rules/order.h"
#include "model/rules/run_calendar.h"
#include "model/rules/step_totals.h"

namespace effarchive {

// What the rules could not settle, or had to assume.
struct Doubts {
  std::int64_t ambiguous_records = 0;  // They fit several runs, so they count in none.
  std::int64_t shifted_runs = 0;       // Seen with stamps of two time zones.
  std::int64_t waiting_steps = 0;      // Their job's own record is missing.
  std::int64_t runs_without_first_steps = 0;
  std::int64_t records_of_either_hour = 0;  // Their length or their run depends on the hour that clocks repeat.

  Doubts& operator+=(const Doubts& other);
  friend bool operator==(const Doubts&, const Doubts&) = default;
};

struct Run {
  RecordList records;              // Its allocation records, best first.
  const Record* united = nullptr;  // Those as one.
  StepTotals totals;               // All that the rules know of its steps.
  RecordList steps;                // One united record for each step, or for each of those that are at hand.
};

// A step, with what a list of steps tells beside it.
struct StepOfJob {
  const Job& job;
  Number attempt;
  const Record& step;
};

// The attempt that follows this run, which a resize does not end.
inline std::int64_t AttemptAfter(const Run& run, std::int64_t attempt) {
  return attempt + (run.united->state != State::kResizing);
}

// Steps are listed in the order they started. Without stamps, `2` still comes before `10`.
struct StepOrder {
  Number start, number;
  Text name;  // Only if it is no number.

  static StepOrder Of(const Record& step);
  friend auto operator<=>(const StepOrder&, const StepOrder&) = default;
};
RecordList StepsInOrder(const Run& run);

// Whether `later` is the same job started again, rather than another job that was given the same id.
bool IsFurtherAttempt(const Record& earlier, const Record& later);

// In a dump without End, a run is over when the job's next one starts. Else unknown.
Number OverBy(const Record& run, const Record& next);

// `sacct -S` leaves out the steps that ended before its window, and with them their usage.
bool LacksFirstSteps(const Run& run);

// Keeps its memory from one id to the next, since it is called for every job.
class RunFinder {
 public:
  explicit RunFinder(TextPool& texts) : texts_(texts) {}

  // The allocation records of one id, in the order of SortRecords. The runs are in order of time, have no steps yet,
  // and last until the next call.
  std::span<Run> Find(std::span<const Record* const> allocations, Doubts& doubts);
  // Gives those runs these `steps`, in place of any before. They are in the order of SortRecords, and are all that
  // their places have. What has to be made of them goes to `storage` and `texts`.
  void PlaceSteps(std::span<const Record* const> steps, std::deque<Record>& storage, TextPool& texts, Doubts& doubts);

 private:
  struct Choice;

  std::span<Run> runs() { return std::span(runs_).first(count_); }
  Choice Choose(const Record& record, auto fit_of);
  void Place(const Record& allocation, Doubts& doubts);
  void Join(const Record& allocation, Run& run);
  void StartRun(const Record& allocation);
  void PlaceStep(const Record& step, Doubts& doubts);

  TextPool& texts_;
  std::vector<Run> runs_;
  std::size_t count_ = 0;
  RecordList allocations_;
  std::deque<Record> united_;
  Zones zones_ = Zones::kMayDiffer;
  std::optional<RunCalendar> calendar_;  // Only for an id with many records.
};

}  // namespace effarchive
