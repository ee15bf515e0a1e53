// Reads the jobs that a filter selects, on all threads, decoding only the fields that are asked for.
#pragma once

#include <functional>
#include <optional>
#include <set>
#include <span>
#include <vector>

#include "archive/store/archive.h"
#include "model/columns.h"
#include "query/filter/filter.h"

namespace effarchive {

// Fills fields that are not stored, since they depend on other jobs or on settings.
struct Enricher {
  using Fill = std::function<void(Job& job, TextPool& texts)>;

  FieldSet provides, needs;
  // Called once for each scan that wants what it provides. The Fill runs on any thread.
  std::function<Fill()> prepare;
};

// Takes the jobs of one segment, in order of id. Their texts are all of one pool, so ordinals can index caches.
// Both the jobs and the texts last for the call only.
using JobVisitor = std::function<void(std::span<const Job* const> jobs)>;

// One of several things that are made of the same scan.
class JobConsumer {
 public:
  virtual ~JobConsumer() = default;
  virtual FieldSet fields() const = 0;
  // Called on the thread that then feeds the visitor.
  virtual JobVisitor StartSegment() = 0;
};

class JobSource {
 public:
  explicit JobSource(const Archive& archive) : archive_(archive), cells_{archive.zone()} {}

  const Archive& archive() const { return archive_; }
  Zone zone() const { return archive_.zone(); }
  // Every cell of a result is read through this, so HidePeople leaves no name in any.
  CellReader cells() const { return cells_; }
  void HidePeople(decltype(CellReader::pseudonym_of) pseudonym_of) { cells_.pseudonym_of = std::move(pseudonym_of); }
  // About how much each grouping and each sorting may hold. Beyond that, they use a temporary file.
  std::size_t work_memory() const { return work_memory_; }
  void set_work_memory(std::size_t bytes) { work_memory_ = bytes; }
  // It may need what earlier ones provide.
  void Add(Enricher enricher) { enrichers_.push_back(std::move(enricher)); }

  // Calls `visitor_for` once for each segment, on the thread that then feeds its visitor. A job is selected if it
  // passes the filter and touches its window.
  void Scan(const Filter& filter, FieldSet fields, const std::function<JobVisitor()>& visitor_for) const;

  void Feed(const Filter& filter, const std::vector<JobConsumer*>& consumers) const;

  // The same, for results that must come in order: each segment's visitor comes with a function that is called after
  // it, on one thread at a time, in order of id.
  struct OrderedVisitor {
    JobVisitor visit;
    std::function<void()> finish;
  };
  void ScanInOrder(const Filter& filter, FieldSet fields, const std::function<OrderedVisitor()>& visitor_for) const;

  // For callers that take the segments in an order of their own. It may be called on any thread while `filter` lasts.
  std::function<void(SegmentKey, const JobVisitor&)> PrepareScan(const Filter& filter, FieldSet fields) const;

  // From now on it has only the segments that may hold the filter's jobs, a few on either side of each, and those of
  // the months in which these jobs started.
  void NarrowToNeighbourhood(const Filter& filter);

  // The segments that may hold selected jobs.
  std::vector<SegmentKey> SegmentsFor(const Filter& filter) const;
  bool Enriches(FieldSet fields) const;
  // What fills these fields, in the order to call them. Adds to `fields` what they need.
  std::vector<Enricher::Fill> PrepareEnrichers(FieldSet& fields) const;

 private:
  const Archive& archive_;
  CellReader cells_;
  std::size_t work_memory_ = 48 * kMiB;
  std::vector<Enricher> enrichers_;
  std::optional<std::set<SegmentKey>> neighbourhood_;
};

// Jobs that outlast a scan, with the pool that owns their texts.
struct JobList {
  TextPool texts;
  std::vector<Job> jobs;

  void Add(const Job& job);
};

// Appends the selected jobs in order of id. For selections that fit in memory, at half a kilobyte a job.
void CollectJobs(const JobSource& source, const Filter& filter, FieldSet fields, JobList& list);

}  // namespace effarchive
