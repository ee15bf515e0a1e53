#include "query/sql/relations.h"

#include <numeric>

#include "base/parallel.h"
#include "model/columns.h"

namespace effarchive {

void ForEachPage(RowPage page, const std::function<void(std::span<const Row>)>& visit) {
  for (;; page = page.next()) {
    visit(std::exchange(page.rows, {}));
    if (!page.next) return;
  }
}

Relation JobsRelation(const JobSource& source, const Filter& filter) {
  Relation relation{.name = "jobs", .segments = source.SegmentsFor(filter)};
  for (const JobColumn& column : JobColumns()) relation.headings.push_back(column.heading);
  relation.prepare = [&](const std::vector<std::size_t>& columns) -> Relation::Reader {
    FieldSet fields;
    for (const std::size_t column : columns) fields |= JobColumns()[column].needs;
    return [&source, columns, scan = source.PrepareScan(filter, fields)](SegmentKey key) {
      std::vector<Row> rows;
      Zone zone = source.zone();
      scan(key, [&](std::span<const Job* const> jobs) {
        for (const Job* job : jobs) {
          Row& row = rows.emplace_back();
          row.reserve(columns.size());
          for (const std::size_t column : columns) row.push_back(ReadCell(JobColumns()[column], *job, zone));
        }
      });
      return RowPage{std::move(rows)};
    };
  };
  return relation;
}

void WriteRelation(const Relation& relation, TableSink& sink) {
  std::vector<std::size_t> columns(relation.headings.size());
  std::iota(columns.begin(), columns.end(), 0);
  const Relation::Reader read = relation.prepare(columns);

  sink.Begin(relation.name, relation.headings);
  MapInOrder(relation.segments, ThreadCount() + 1, read, [&](RowPage page) {
    ForEachPage(std::move(page), [&](std::span<const Row> rows) {
      for (const Row& row : rows) sink.Add(row);
    });
  });
  sink.End({});
}

}  // namespace effarchive
