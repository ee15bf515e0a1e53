#pragma once

#include "query/scan/scan.h"
#include "query/scan/sorting.h"

namespace effarchive {

struct Listing {
  std::vector<const JobColumn*> columns;
  std::optional<SortOrder> order;  // By any job column, listed or not. Ties, and an unsorted listing, go by id.
  std::size_t top = SIZE_MAX;
  // For a listing with several rows for each job: appends the cells of those below the job's own. It may be called on
  // any thread, and reads `more_fields`.
  std::function<void(const Job& job, Row& cells)> add_rows;
  FieldSet more_fields;
  std::string title;
};

// One row for each selected job, whole, whatever share of it is in the window. Returns whether any was selected.
bool ListJobs(const JobSource& source, const Filter& filter, const Listing& listing, TableSink& sink);

}  // namespace effarchive
