// Finds what is to go from an archive's records and ledger, and removes it. For `forget`, and for keeping it out.
#pragma once

#include <map>
#include <set>
#include <vector>

#include "housekeeping/name_eraser.h"
#include "housekeeping/record_selection.h"
#include "housekeeping/sieve.h"

namespace effarchive {

// It holds for the one transaction that it was made in.
class Removal {
 public:
  // What the exclusions take, or else what only these inputs held.
  Removal(const Archive& archive, Exclusions exclusions, std::set<InputId> inputs = {})
      : archive_(archive), sieve_(std::move(exclusions)), inputs_(std::move(inputs)) {}

  struct Observer {
    std::function<bool(const Job&)> spares = [](const Job&) { return false; };  // On any thread.
    // These on one at a time.
    GoingVisitor on_job = [](const Job&, std::int64_t) {};
    std::function<void(const Record&)> on_record = [](const Record&) {};
  };
  // Looks at these segments and parts of the ledger. Changes nothing.
  void Plan(const std::set<SegmentKey>& keys, const std::vector<std::string>& ledger_parts, const Observer& observer);

  std::int64_t job_count() const { return job_count_; }
  std::int64_t run_count() const { return run_count_; }  // Of jobs that stay.
  std::int64_t record_count() const { return record_count_; }
  // Those that stay, but lose a name.
  std::int64_t path_count() const { return path_count_; }
  bool IsEmpty() const { return segments_.empty() && path_count_ == 0 && inputs_.empty(); }

  // The caller wipes the file, in which old blocks may have left traces, and commits.
  void Apply(Archive& archive) const;

 private:
  bool MayTakeFromLinksOf(const Segment& segment);
  void PlanSegment(const Segment& segment, const Observer& observer);

  const Archive& archive_;
  const Sieve sieve_;
  const std::set<InputId> inputs_;
  const NameEraser eraser_{archive_, sieve_};

  std::mutex mutex_;
  std::map<SegmentKey, std::vector<bool>> segments_;  // Those that change, and which of their records go.
  std::map<SegmentKey, bool> may_take_from_;          // So that a segment with many links is loaded for one of them.
  std::int64_t job_count_ = 0, run_count_ = 0, record_count_ = 0, path_count_ = 0;
};

}  // namespace effarchive
