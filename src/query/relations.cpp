#include "query/relations.h"

#include <tbb/parallel_pipeline.h>
#include <tbb/task_arena.h>

#include <numeric>

#include "model/columns.h"

namespace effarchive {

Relation JobsRelation(const JobSource& source, const Filter& filter) {
  Relation relation{.name = "jobs", .partitions = source.PartitionsFor(filter)};
  for (const JobColumn& column : JobColumns()) relation.headings.push_back(column.heading);
  relation.prepare = [&](const std::vector<std::size_t>& columns) -> Relation::Reader {
    FieldSet fields;
    for (const std::size_t column : columns) fields |= JobColumns()[column].needs;
    return [&source, columns, scan = source.PrepareScan(filter, fields)](PartitionKey key) {
      std::vector<Row> rows;
      Zone zone = source.zone();
      scan(key, [&](std::span<const Job* const> jobs) {
        for (const Job* job : jobs) {
          Row& row = rows.emplace_back();
          row.reserve(columns.size());
          for (const std::size_t column : columns) row.push_back(ReadCell(JobColumns()[column], *job, zone));
        }
      });
      return rows;
    };
  };
  return relation;
}

void WriteRelation(const Relation& relation, TableSink& sink) {
  using Rows = std::vector<Row>;
  std::vector<std::size_t> columns(relation.headings.size());
  std::iota(columns.begin(), columns.end(), 0);
  const Relation::Reader read = relation.prepare(columns);

  auto next = relation.partitions.begin();
  const auto choose = [&](tbb::flow_control& flow) {
    if (next != relation.partitions.end()) return *next++;
    flow.stop();
    return PartitionKey();
  };
  const auto write = [&](const Rows& rows) {
    for (const Row& row : rows) sink.Add(row);
  };
  sink.Begin(relation.name, relation.headings);
  tbb::parallel_pipeline(tbb::this_task_arena::max_concurrency() + 1,
                         tbb::make_filter<void, PartitionKey>(tbb::filter_mode::serial_in_order, choose) &
                             tbb::make_filter<PartitionKey, Rows>(tbb::filter_mode::parallel, read) &
                             tbb::make_filter<Rows, void>(tbb::filter_mode::serial_in_order, write));
  sink.End({});
}

}  // namespace effarchive
