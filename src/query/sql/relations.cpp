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
    std::vector<const JobColumn*> chosen;
    for (const std::size_t column : columns) fields |= chosen.emplace_back(&JobColumns()[column])->needs;
    return [&source, chosen, scan = source.PrepareScan(filter, fields)](SegmentKey key) {
      std::vector<Row> rows;
      CellReader reader = source.cells();
      std::vector<Cell> cells;
      scan(key, [&](std::span<const Job* const> jobs) {
        reader.ReadRows(chosen, jobs, cells);
        for (std::size_t i = 0; i < jobs.size(); ++i)
          rows.emplace_back(cells.begin() + i * chosen.size(), cells.begin() + (i + 1) * chosen.size());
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
  struct Started {
    std::unique_ptr<TableSink::Batch> first_page;
    std::function<RowPage()> next;
  };
  const auto start = [&](SegmentKey key) {
    RowPage page = read(key);
    Started started{sink.NewBatch(), std::move(page.next)};
    for (const Row& row : page.rows) started.first_page->Add(row);
    return started;
  };
  MapInOrder(relation.segments, ThreadCount() + 1, start, [&](const Started& started) {
    started.first_page->Flush();
    ForEachPage({.next = started.next}, [&](std::span<const Row> rows) {
      for (const Row& row : rows) sink.Add(row);
    });
  });
  sink.End({});
}

}  // namespace effarchive
