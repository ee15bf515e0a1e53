#include "query/scan/listing.h"

#include <algorithm>
#include <memory>

namespace effarchive {
namespace {

// Keeps the first rows by their last cell, which is there only to sort by.
class TopRows {
 public:
  TopRows(bool descends, std::size_t top) : descends_(descends), top_(top) {}

  void Add(Row row) {
    rows_.push_back(std::move(row));
    if (rows_.size() > 1024 && rows_.size() / 2 > top_) Trim();
  }

  std::vector<Row> Take() {
    Trim();
    for (Row& row : rows_) row.pop_back();
    return std::move(rows_);
  }

 private:
  void Trim() {
    std::ranges::stable_sort(rows_,
                             [&](const Row& a, const Row& b) { return ComesBefore(a.back(), b.back(), descends_); });
    rows_.resize(std::min(rows_.size(), top_));
  }

  bool descends_;
  std::size_t top_;
  std::vector<Row> rows_;
};

}  // namespace

std::int64_t ListJobs(const JobSource& source, const Filter& filter, const Listing& listing, TableSink& sink) {
  std::vector<Heading> headings;
  for (const JobColumn* column : listing.columns) headings.push_back(column->heading);
  std::vector<const JobColumn*> read = listing.columns;
  std::optional<TopRows> sorted;
  bool is_by_position = false;
  if (listing.order) {
    read.push_back(&FindJobColumn(listing.order->column));
    sorted.emplace(listing.order->Descends(read.back()->heading.unit), listing.top);
    is_by_position = read.back()->heading.name == "job_id";  // As text, 10 would come before 9.
  }
  FieldSet fields;
  for (const JobColumn* column : read) fields |= column->needs;

  std::size_t selected = 0;
  const auto take = [&](Row& row) {
    if (is_by_position) row.back() = static_cast<std::int64_t>(selected);
    if (sorted) {
      sorted->Add(std::move(row));
    } else if (selected < listing.top) {
      sink.Add(row);
    }
    ++selected;
  };
  sink.Begin("", headings);
  source.ScanInOrder(filter, fields, [&] {
    const auto rows = std::make_shared<std::vector<Row>>();
    auto visit = [&read, rows, zone = source.zone()](std::span<const Job* const> jobs) mutable {
      for (const Job* job : jobs) {
        Row& row = rows->emplace_back();
        row.reserve(read.size());
        for (const JobColumn* column : read) row.push_back(ReadCell(*column, *job, zone));
      }
    };
    return JobSource::OrderedVisitor{std::move(visit), [&take, rows] { std::ranges::for_each(*rows, take); }};
  });
  for (const Row& row : sorted ? sorted->Take() : std::vector<Row>()) sink.Add(row);
  sink.End({});
  return static_cast<std::int64_t>(selected);
}

}  // namespace effarchive
