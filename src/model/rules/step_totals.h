// What the rules need to know of a run's steps, in a few numbers for each and no more.
#pragma once

#include <cstdint>
#include <vector>

#include "base/strings.h"
#include "model/rules/figure.h"

namespace effarchive {

// The order in which the steps are added does not matter.
struct StepTotals {
  // One united record for each step, and that of their run.
  void Add(const Record& step, const Record& run);
  // Makes it owe nothing to the steps' pools.
  void KeepTextsIn(TextPool& texts);

  std::int64_t count = 0;
  bool has_snapshot = false;  // Some step was last seen running.

  Number cpu_ms, system_cpu_ms;
  Origin cpu_origin;          // The most trusted of the steps that give CPU time.
  bool measures_now = false;  // A running step has some.
  Number unmeasured_s;        // The run time of the steps that do the work and give none.

  // Among the steps of several tasks, the one that used the most CPU time.
  struct Busiest {
    Number cpu_ms, ave_cpu_ms, min_cpu_ms;
    std::uint64_t hash_of_name = 0;
  } busiest;

  Figure peak;  // Of memory.
  // What the steps held at one moment, at the most.
  struct Load {
    std::int64_t bytes = 0, tasks = 0;
  };
  Load MostAtOnce() const;
  Load largest;                   // Among the steps that the job's script started.
  std::int64_t script_bytes = 0;  // The steps `batch` and `extern` last as long as the job.
  struct Stay {
    std::int64_t start, end;
    Load load;
  };
  std::vector<Stay> stays;
  Number narrow_step_bytes, is_memory_per_cpu;  // See Job.

  Number gpu_peak_milli;

  // A table cuts the longest cells. If it has cut a step's figure, the others are not even most of the whole.
  bool lost_cpu = false, lost_memory = false;
  struct Bytes {
    Number sum;
    bool is_lost = false;
    Number Total() const { return is_lost ? Number() : sum; }
  } read, written;

  bool has_first = false;  // Step 0, or one whose number was cut off.
  Number first_start;      // Of the numbered steps.
};

// Steps whose names were cut off are the same as those that a fuller dump has numbered. Once all of a run's steps are
// counted, this tells which of the two kinds to leave out.
class StepCensus {
 public:
  void Count(const Record& step) {
    unnamed_ += IsUnnamed(step);
    numbered_ += IsNumbered(step);
  }
  bool HasUnnamed() const { return unnamed_ > 0; }
  bool IsSeenTwice(const Record& step) const { return numbered_ >= unnamed_ ? IsUnnamed(step) : IsNumbered(step); }

 private:
  static bool IsUnnamed(const Record& step) { return step.step.view().front() == '?'; }
  // A kill message has no figures.
  static bool IsNumbered(const Record& step) {
    return IsDigit(step.step.view().front()) && step.source != Source::kKillMessage;
  }

  std::int64_t unnamed_ = 0, numbered_ = 0;
};

}  // namespace effarchive
