// The archive as two plain tables, `jobs` and `steps`, for SQL and for export.
#pragma once

#include <functional>
#include <span>
#include <string>
#include <vector>

#include "query/scan/scan.h"
#include "result/table.h"

namespace effarchive {

// Some of a segment's rows. Most have one page, but a job's steps can be too many for that.
struct RowPage {
  std::vector<Row> rows;
  std::function<RowPage()> next;  // Empty for the last. For one thread at a time.
};
// Each page is let go before the next is made.
void ForEachPage(RowPage page, const std::function<void(std::span<const Row>)>& visit);

struct Relation {
  // A segment's rows, in order of id, with the cells that were asked for. It may be called on any thread.
  using Reader = std::function<RowPage(SegmentKey key)>;

  std::string name;
  std::vector<Heading> headings;  // The first is job_id.
  std::vector<SegmentKey> segments;
  // Takes the positions of some of the headings.
  std::function<Reader(const std::vector<std::size_t>& columns)> prepare;
};

// They hold the jobs that the filter selects and those jobs' steps, and last as long as both arguments.
Relation JobsRelation(const JobSource& source, const Filter& filter);
Relation StepsRelation(const JobSource& source, const Filter& filter);

// Every row and column.
void WriteRelation(const Relation& relation, TableSink& sink);

}  // namespace effarchive
