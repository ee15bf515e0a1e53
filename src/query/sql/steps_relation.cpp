// Steps are not stored with the jobs, so each segment's are united afresh from its records.

#include "archive/records.h"
#include "query/sql/relations.h"
#include "query/sql/step_columns.h"

namespace effarchive {
namespace {

class StepReader {
 public:
  StepReader(const JobSource& source, const Filter& filter, std::vector<std::size_t> columns)
      : source_(source), filter_(filter), columns_(std::move(columns)) {
    FieldSet needs = filter.needs();
    fills_ = source.PrepareEnrichers(needs);
  }

  std::vector<Row> operator()(SegmentKey key) const {
    std::vector<Row> rows;
    Zone zone = source_.zone();
    RecordBatch batch;
    DeriveSegment(source_.archive(), key, batch, [&](const Job& job, std::span<const Run* const> runs) {
      if (!filter_.SelectsAll() && !IsSelected(job, batch.texts)) return;
      std::int64_t attempt = 1;
      for (const Run* run : runs) {
        for (const Record* step : StepsInOrder(*run)) rows.push_back(RowOf({job, attempt, *step}, zone));
        if (run->united->state != State::kResizing) ++attempt;
      }
    });
    return rows;
  }

 private:
  bool IsSelected(Job job, TextPool& texts) const {
    if (!ShareIn(job, filter_.window)) return false;
    for (const Enricher::Fill& fill : fills_) fill(job, texts);
    return filter_.Passes(job);
  }

  Row RowOf(const StepOfJob& step, Zone& zone) const {
    Row row;
    row.reserve(columns_.size());
    for (const std::size_t column : columns_) row.push_back(ReadCell(StepColumns()[column], step, zone));
    return row;
  }

  const JobSource& source_;
  const Filter& filter_;
  std::vector<std::size_t> columns_;
  std::vector<Enricher::Fill> fills_;
};

}  // namespace

Relation StepsRelation(const JobSource& source, const Filter& filter) {
  Relation relation{.name = "steps", .segments = source.SegmentsFor(filter)};
  for (const StepColumn& column : StepColumns()) relation.headings.push_back(column.heading);
  relation.prepare = [&](const std::vector<std::size_t>& columns) { return StepReader(source, filter, columns); };
  return relation;
}

}  // namespace effarchive
