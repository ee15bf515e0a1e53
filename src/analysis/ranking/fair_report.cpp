#include "analysis/ranking/fair_report.h"

#include <algorithm>
#include <ctime>

#include "analysis/ranking/fair_columns.h"
#include "query/filter/moments.h"
#include "query/scan/sorting.h"

namespace effarchive {
namespace {

bool HasKeyOfKind(std::span<const GroupKey* const> keys, GroupKey::Kind kind) {
  return std::ranges::count(keys, kind, &GroupKey::kind) > 0;
}

// Makes the rows of one report.
class FairRows {
 public:
  FairRows(const Site& site, std::span<const GroupKey* const> keys, Window window, Zone zone)
      : keys_(keys), window_(window), zone_(std::move(zone)), table_(EmptyFairReport(keys)) {
    all_.site = &site;
    // Capacity is counted while there is an archive to count against, and never in the future.
    if (window_.since == -Window::kOpen) window_.since = site.span().since;
    if (window_.until == Window::kOpen) window_.until = site.span().until;
    window_.until = std::min(window_.until, std::max<std::int64_t>(std::time(nullptr), site.span().until));
  }

  void Add(Row row, FairTotals& sums) {
    all_ += sums;
    AppendFigures(sums, WindowHours(row), row);
    if (sums.spread) sums.spread->AppendCells(row);
    table_.rows.push_back(std::move(row));
  }

  Table Finish() {
    for (const char* column : {"core_hours", "idle_core_hours", "reclaimable_core_hours", "rank"}) {
      SortTable(table_, SortOrder(column));
    }
    const std::size_t rank = FindHeading(table_.headings, "rank");
    std::int64_t place = 0;
    for (Row& row : table_.rows) {
      if (IsKnown(row[rank])) row[rank] = ++place;
    }
    if (table_.rows.size() > 1) AddTotal();
    return std::move(table_);
  }

 private:
  static void AppendFigures(FairTotals& sums, Real window_hours, Row& row) {
    std::ranges::sort(sums.waits_s);
    for (const ReportColumn& column : ReportColumns()) row.push_back(column.read(sums));
    for (const FairColumn& column : FairColumns()) row.push_back(column.read({sums, window_hours}));
  }

  // Partitions may share nodes, so nothing else has a capacity, not even their total.
  Real WindowHours(const Row& key_cells) {
    Window window = window_;
    bool is_of_partition = false;
    for (std::size_t i = 0; i < keys_.size(); ++i) {
      is_of_partition |= keys_[i]->heading.name == "partition";
      if (keys_[i]->kind == GroupKey::Kind::kMonth) window = window.Within(ParseMonth(TextOf(key_cells[i]), zone_));
    }
    return is_of_partition ? Divide(Number(window.until - window.since).IfPositive(), kHour) : std::nullopt;
  }

  void AddTotal() {
    Row& total = table_.total;
    total.resize(keys_.size());
    total.front() = "Total";
    AppendFigures(all_, std::nullopt, total);
    total.resize(table_.headings.size());
    for (const char* column : {"rank", "note"}) total[FindHeading(table_.headings, column)] = Cell();
    // A job counts in each month that it touches.
    if (!HasKeyOfKind(keys_, GroupKey::Kind::kMonth)) return;
    for (const char* column : {"jobs", "wait_median_s", "wait_p95_s"})
      total[FindHeading(table_.headings, column)] = Cell();
  }

  std::span<const GroupKey* const> keys_;
  Window window_;
  Zone zone_;
  Table table_;
  FairTotals all_;
};

}  // namespace

Table EmptyFairReport(std::span<const GroupKey* const> keys) {
  Table table;
  for (const GroupKey* key : keys) table.headings.push_back(key->heading);
  for (const ReportColumn& column : ReportColumns()) table.headings.push_back(column.heading);
  for (const FairColumn& column : FairColumns()) table.headings.push_back(column.heading);
  if (HasKeyOfKind(keys, GroupKey::Kind::kArray)) ArraySpread::AppendHeadings(table.headings);
  return table;
}

std::map<Cell, Table> FairReportsPer(const GroupKey& scope, const JobSource& source, const Site& site,
                                     const Filter& filter, std::span<const GroupKey* const> keys) {
  std::vector<const GroupKey*> scope_and_keys{&scope};
  scope_and_keys.insert(scope_and_keys.end(), keys.begin(), keys.end());
  FairTotals empty;
  empty.site = &site;
  if (HasKeyOfKind(keys, GroupKey::Kind::kArray)) empty.spread.emplace();
  auto groups = GroupJobs(source, filter, scope_and_keys, FairTotals::Fields(), empty);

  std::map<Cell, Table> reports;
  for (auto group = groups.begin(); group != groups.end();) {
    const Cell value = group->first.front();
    FairRows rows(site, keys, filter.window, source.zone());
    for (; group != groups.end() && group->first.front() == value; group = groups.erase(group)) {
      rows.Add(Row(group->first.begin() + 1, group->first.end()), group->second);
    }
    reports[value] = rows.Finish();
  }
  return reports;
}

Table FairReport(const JobSource& source, const Site& site, const Filter& filter,
                 std::span<const GroupKey* const> keys) {
  auto reports = FairReportsPer(*FindGroupKeys("all").front(), source, site, filter, keys);
  return reports.empty() ? EmptyFairReport(keys) : std::move(reports.begin()->second);
}

}  // namespace effarchive
