#include "query/scan/listing.h"

#include <memory>

#include "base/parallel.h"
#include "query/scan/sorted_rows.h"

namespace effarchive {
namespace {

Row ReadRow(const Listing& listing, const Job& job, CellReader& cells) {
  Row row;
  row.reserve(listing.columns.size());
  for (const JobColumn* column : listing.columns) row.push_back(cells.Read(*column, job));
  if (listing.add_rows) listing.add_rows(job, row);
  return row;
}

void WriteRows(const Listing& listing, std::span<const Cell> cells, TableSink& sink) {
  for (; !cells.empty(); cells = cells.subspan(listing.columns.size())) sink.Add(cells.first(listing.columns.size()));
}

std::int64_t ListInOrderOfId(const JobSource& source, const Filter& filter, const Listing& listing, FieldSet fields,
                             TableSink& sink) {
  struct Part {
    std::vector<Row> rows;
    std::size_t selected = 0;
  };
  std::atomic<std::size_t> selected = 0;
  source.ScanInOrder(filter, fields, [&] {
    const auto part = std::make_shared<Part>();
    const std::size_t most = listing.top - std::min<std::size_t>(listing.top, selected);
    auto visit = [&listing, part, most, cells = source.cells()](std::span<const Job* const> jobs) mutable {
      part->selected += jobs.size();
      for (const Job* job : jobs.first(std::min(jobs.size(), most - part->rows.size())))
        part->rows.push_back(ReadRow(listing, *job, cells));
    };
    const auto finish = [&, part] {
      for (std::size_t i = 0; i < part->rows.size() && selected + i < listing.top; ++i)
        WriteRows(listing, part->rows[i], sink);
      selected += part->selected;
    };
    return JobSource::OrderedVisitor{std::move(visit), finish};
  });
  return static_cast<std::int64_t>(selected);
}

std::int64_t ListSorted(const JobSource& source, const Filter& filter, const Listing& listing, const SortOrder& order,
                        FieldSet fields, TableSink& sink) {
  const JobColumn& column = FindJobColumn(order.column);
  const bool descends = order.Descends(column.heading.unit);
  const bool is_by_place = &column == &FindJobColumn("job_id");  // As text, 10 would come before 9.
  const auto scan = source.PrepareScan(filter, fields | column.needs);
  const std::vector<SegmentKey> segments = source.SegmentsFor(filter);
  SortedRows rows(listing.top);
  std::atomic<std::int64_t> selected = 0;
  ForEachIndexInParallel(segments.size(), [&](std::size_t segment) {
    CellReader cells = source.cells();
    auto place = static_cast<std::int64_t>(segment << 32);
    scan(segments[segment], [&](std::span<const Job* const> jobs) {
      selected += std::ssize(jobs);
      for (const Job* job : jobs) {
        ++place;
        rows.Add(SortKey().Add(is_by_place ? place : cells.Read(column, *job), descends).Add(place),
                 [&] { return ReadRow(listing, *job, cells); });
      }
    });
  });
  rows.Drain([&](const Row& row) { WriteRows(listing, row, sink); });
  return selected;
}

}  // namespace

std::int64_t ListJobs(const JobSource& source, const Filter& filter, const Listing& listing, TableSink& sink) {
  std::vector<Heading> headings;
  FieldSet fields = listing.more_fields;
  for (const JobColumn* column : listing.columns) {
    headings.push_back(column->heading);
    fields |= column->needs;
  }
  if (listing.order) FindJobColumn(listing.order->column);  // Before anything is written.
  sink.Begin("", headings);
  const std::int64_t selected = listing.order ? ListSorted(source, filter, listing, *listing.order, fields, sink)
                                              : ListInOrderOfId(source, filter, listing, fields, sink);
  sink.End({});
  return selected;
}

}  // namespace effarchive
