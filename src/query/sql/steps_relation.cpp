// Steps are not stored with the jobs, so each segment's are united afresh from its records.

#include <memory>
#include <set>

#include "archive/derivation.h"
#include "query/sql/relations.h"
#include "query/sql/step_columns.h"

namespace effarchive {
namespace {

// Which jobs' steps are wanted, and which of their columns.
class StepRowMaker {
 public:
  StepRowMaker(const JobSource& source, const Filter& filter, std::vector<std::size_t> columns)
      : filter_(filter), columns_(std::move(columns)) {
    FieldSet needs = filter.needs();
    fills_ = source.PrepareEnrichers(needs);
  }

  bool IsSelected(const Job& stored) const {
    if (filter_.SelectsAll()) return true;
    if (!ShareIn(stored, filter_.window)) return false;
    Job job = stored;
    TextPool texts;
    for (const Enricher::Fill& fill : fills_) fill(job, texts);
    return filter_.Passes(job);
  }

  Row RowOf(const StepOfJob& step, Zone& zone) const {
    Row row;
    row.reserve(columns_.size());
    for (const std::size_t column : columns_) row.push_back(ReadCell(StepColumns()[column], step, zone));
    return row;
  }

 private:
  const Filter& filter_;
  std::vector<std::size_t> columns_;
  std::vector<Enricher::Fill> fills_;
};

// One segment's steps: a page for each of its parts, and several for an id whose steps are streamed.
class StepPages : public std::enable_shared_from_this<StepPages> {
 public:
  StepPages(const Archive& archive, SegmentKey key, std::shared_ptr<const StepRowMaker> maker)
      : maker_(std::move(maker)),
        zone_(archive.zone()),
        page_size_(archive.segment_weight() / 2),
        derivation_(archive, archive.manifest().segments.at(key)) {}

  RowPage Page(std::size_t part, std::size_t first_step) {
    RowPage page;
    if (part == parts_.size()) return page;
    std::size_t next_step = 0;
    if (parts_[part].is_streamed) {
      next_step = AddStreamed(part, first_step, page.rows);
    } else {
      AddWhole(parts_[part].ids, page.rows);
    }
    const std::size_t next_part = next_step > 0 ? part : part + 1;
    if (next_part < parts_.size())
      page.next = std::bind_front(&StepPages::Page, shared_from_this(), next_part, next_step);
    return page;
  }

 private:
  void AddWhole(const PlaceSpan& ids, std::vector<Row>& rows) {
    derivation_.ObserveWhole(ids, [&](const Job& job, std::span<const Run* const> runs) {
      if (!maker_->IsSelected(job)) return;
      std::int64_t attempt = 1;
      for (const Run* run : runs) {
        for (const Record* step : StepsInOrder(*run)) rows.push_back(maker_->RowOf({job, attempt, *step}, zone_));
        attempt = AttemptAfter(*run, attempt);
      }
    });
  }

  // Returns where the next page starts, or 0 after the last.
  std::size_t AddStreamed(std::size_t part, std::size_t first, std::vector<Row>& rows) {
    if (!streamed_ || streamed_part_ != part) Open(part);
    if (selected_.empty()) return 0;
    const std::size_t end = std::min(first + page_size_, streamed_->step_count());
    streamed_->VisitSteps(first, end, [&](const StepOfJob& step) {
      if (selected_.contains(&step.job)) rows.push_back(maker_->RowOf(step, zone_));
    });
    return end < streamed_->step_count() ? end : 0;
  }

  void Open(std::size_t part) {
    streamed_part_ = part;
    streamed_ = derivation_.Stream(parts_[part].ids.first.id());
    selected_.clear();
    for (const StreamedId::JobWithRuns& one : streamed_->jobs()) {
      if (maker_->IsSelected(one.job)) selected_.insert(&one.job);
    }
  }

  const std::shared_ptr<const StepRowMaker> maker_;
  Zone zone_;
  const std::size_t page_size_;
  Derivation derivation_;
  const std::vector<Derivation::Part> parts_ = derivation_.Parts();

  // The id that was streamed last.
  std::size_t streamed_part_ = 0;
  std::unique_ptr<StreamedId> streamed_;
  std::set<const Job*> selected_;
};

}  // namespace

Relation StepsRelation(const JobSource& source, const Filter& filter) {
  Relation relation{.name = "steps", .segments = source.SegmentsFor(filter)};
  for (const StepColumn& column : StepColumns()) relation.headings.push_back(column.heading);
  relation.prepare = [&](const std::vector<std::size_t>& columns) {
    return [&source, maker = std::make_shared<StepRowMaker>(source, filter, columns)](SegmentKey key) {
      return std::make_shared<StepPages>(source.archive(), key, maker)->Page(0, 0);
    };
  };
  return relation;
}

}  // namespace effarchive
