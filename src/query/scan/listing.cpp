#include "query/scan/listing.h"

#include <cmath>
#include <memory>
#include <numeric>

#include "base/parallel.h"
#include "query/group/grouping.h"
#include "query/scan/sorted_rows.h"

namespace effarchive {
namespace {

// Where the listing adds rows, it takes one job at a time.
void ReadRows(const Listing& listing, std::span<const Job* const> jobs, CellReader& cells, Row& rows) {
  cells.ReadRows(listing.columns, jobs, rows);
  if (listing.add_rows) listing.add_rows(*jobs.front(), rows);
}

void WriteRows(const Listing& listing, std::span<const Cell> cells, auto& sink) {
  for (; !cells.empty(); cells = cells.subspan(listing.columns.size())) sink.Add(cells.first(listing.columns.size()));
}

std::int64_t ListAll(const JobSource& source, const Filter& filter, const Listing& listing, FieldSet fields,
                     TableSink& sink) {
  std::atomic<std::int64_t> selected = 0;
  source.ScanInOrder(filter, fields, [&] {
    const std::shared_ptr<TableSink::Batch> batch = sink.NewBatch();
    auto visit = [&, batch, cells = source.cells(), rows = Row()](std::span<const Job* const> jobs) mutable {
      selected += std::ssize(jobs);
      for (const std::size_t count = listing.add_rows ? 1 : jobs.size(); !jobs.empty(); jobs = jobs.subspan(count)) {
        ReadRows(listing, jobs.first(count), cells, rows);
        WriteRows(listing, rows, *batch);
      }
    };
    return JobSource::OrderedVisitor{std::move(visit), [batch] { batch->Flush(); }};
  });
  return selected;
}

// Finds the first jobs in some order. A job's place is its segment's and then its own within that, which is by id.
class JobSorter {
 public:
  using MakeRow = std::function<Row(std::size_t segment, const Job& job, CellReader& cells)>;

  JobSorter(const JobSource& source, const Filter& filter, const Listing& listing)
      : source_(source), filter_(filter), top_(listing.top), segments_(source.SegmentsFor(filter)) {
    if (!listing.order) return;
    column_ = &FindJobColumn(listing.order->column);
    descends_ = listing.order->Descends(column_->heading.unit);
    if (column_ == &FindJobColumn("job_id")) column_ = nullptr;  // As text, 10 would come before 9.
  }

  // Where few jobs are wanted, a scan for the order alone shows which segments have them.
  void NarrowSegments() {
    if (top_ >= segments_.size() / 2) return;
    std::set<SegmentKey> wanted;
    Sort(
        {}, [](std::size_t segment, const Job&, CellReader&) { return Row{static_cast<std::int64_t>(segment)}; },
        [&](const Row& row) { wanted.insert(segments_[std::get<std::int64_t>(row.front())]); });
    segments_.assign(wanted.begin(), wanted.end());
  }

  void Sort(FieldSet fields, const MakeRow& make_row, const std::function<void(Row&)>& take) {
    const auto scan = source_.PrepareScan(filter_, fields | (column_ ? column_->needs : FieldSet()));
    SortedRows rows(top_, source_.work_memory());
    ForEachIndexInParallel(segments_.size(), [&](std::size_t segment) {
      CellReader cells = source_.cells();
      auto place = static_cast<std::int64_t>(segment << 32);
      std::vector<double> numbers;
      Real refused;  // No job that comes after this value is wanted.
      scan(segments_[segment], [&](std::span<const Job* const> jobs) {
        const bool has_numbers = ReadNumbers(jobs, place, numbers);
        for (std::size_t i = 0; i < jobs.size(); ++i, ++place) {
          if (refused && !(descends_ ? numbers[i] >= *refused : numbers[i] <= *refused)) continue;
          const SortKey key = SortKey().Add(column_ ? cells.Read(*column_, *jobs[i]) : place, descends_).Add(place);
          const bool is_wanted = rows.Add(key, [&] { return make_row(segment, *jobs[i], cells); });
          if (!is_wanted && has_numbers && !std::isnan(numbers[i])) refused = numbers[i];
        }
      });
      if (place > static_cast<std::int64_t>(segment << 32)) has_jobs_ = true;
    });
    rows.Drain(take);
  }

  bool has_jobs() const { return has_jobs_; }

 private:
  // False where no number gives the order. A stamp sorts by the wall time that is shown, which the clocks can set back.
  bool ReadNumbers(std::span<const Job* const> jobs, std::int64_t first_place, std::vector<double>& numbers) const {
    numbers.resize(jobs.size());
    if (column_ && (!column_->read_numbers || column_->heading.unit == Unit::kStamp)) return false;
    if (column_) column_->read_numbers(jobs, numbers.data());
    if (!column_) std::iota(numbers.begin(), numbers.end(), static_cast<double>(first_place));
    return true;
  }

  const JobSource& source_;
  const Filter& filter_;
  std::size_t top_;
  std::vector<SegmentKey> segments_;
  const JobColumn* column_ = nullptr;
  bool descends_ = false;
  std::atomic<bool> has_jobs_ = false;
};

// As a report has it. Empty unless a column adds up to a report's.
Row TotalOfListing(const JobSource& source, const Filter& filter, const Listing& listing) {
  Tally all;
  for (const JobColumn* column : listing.columns)
    all.needs.sums |= column->part_of_measure ? MeasureId(*column->part_of_measure).bit() : 0;
  if (all.needs.sums == 0) return {};
  for (const auto& [key, some] : GroupJobs(source, filter, {}, all.needs.Fields(), all)) all += some;
  Row total;
  for (const JobColumn* column : listing.columns)
    total.push_back(column->part_of_measure ? ToCell(all.totals.AmountOf(MeasureId(*column->part_of_measure)))
                    : total.empty()         ? "Total"
                                            : "");
  return total;
}

}  // namespace

bool ListJobs(const JobSource& source, const Filter& filter, const Listing& listing, TableSink& sink) {
  std::vector<Heading> headings;
  FieldSet fields = listing.more_fields;
  for (const JobColumn* column : listing.columns) {
    headings.push_back(column->heading);
    fields |= column->needs;
  }
  JobSorter sorter(source, filter, listing);
  sink.Begin(listing.title, headings);
  bool has_jobs = false;
  if (!listing.order && listing.top == SIZE_MAX) {
    has_jobs = ListAll(source, filter, listing, fields, sink) > 0;
  } else {
    const auto make_row = [&](std::size_t /*segment*/, const Job& job, CellReader& cells) {
      Row row;
      ReadRows(listing, std::array{&job}, cells, row);
      return row;
    };
    sorter.NarrowSegments();
    sorter.Sort(fields, make_row, [&](const Row& row) { WriteRows(listing, row, sink); });
    has_jobs = sorter.has_jobs();
  }
  sink.End(TotalOfListing(source, filter, listing));
  return has_jobs;
}

}  // namespace effarchive
