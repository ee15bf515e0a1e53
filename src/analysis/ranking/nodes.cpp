#include "analysis/ranking/nodes.h"

#include <algorithm>
#include <set>
#include <unordered_map>

#include "analysis/ranking/report.h"
#include "base/parallel.h"
#include "query/nodes/job_parts.h"
#include "query/nodes/join.h"
#include "query/nodes/stays.h"
#include "query/scan/sorting.h"

namespace effarchive {
namespace {

struct NodeTotals : GroupTotals {
  // By the node's number in the catalogue. There are several only where clusters share a host's name.
  std::map<std::optional<std::size_t>, std::vector<Window>> stays;

  NodeTotals& operator+=(const NodeTotals& other) {
    GroupTotals::operator+=(other);
    for (const auto& [node, more] : other.stays) std::ranges::copy(more, std::back_inserter(stays[node]));
    return *this;
  }
};

// What the jobs of one group of the other keys come to, as a whole and on each host.
struct TotalsByHost {
  const SeriesCatalogue* catalogue;
  Window window;
  GroupTotals whole;
  std::unordered_map<std::string, NodeTotals> hosts;

  void Add(const Job& job, const Share& share) {
    whole.Add(job, share);
    std::set<const NodeTotals*> counted;
    ForEachPartOnNode(job, [&](const std::string& host, const Job& part) {
      const std::optional<Share> share_of_part = ShareIn(part, window);
      if (!share_of_part) return;
      NodeTotals& node = hosts[host];
      node.Add(part, *share_of_part);
      if (job.runs && !counted.insert(&node).second) --node.totals.jobs;  // Requeued onto the same node.
      const Window stay = StayOf(OnlyRunOf(part)).Within(window);
      if (stay.Seconds() > 0 && !host.empty()) node.stays[catalogue->Find(host, job.cluster.view())].push_back(stay);
    });
  }
  TotalsByHost& operator+=(const TotalsByHost& other) {
    whole += other.whole;
    for (const auto& [host, node] : other.hosts) hosts[host] += node;
    return *this;
  }
};

void AppendNodeHeadings(bool has_series, std::vector<Heading>& headings) {
  using enum Unit;
  const int if_unmeasured = has_series ? 0 : 10;
  headings.insert(headings.end(), {{"held_cpus", "CPUs held", kNumber, Ideal::kNone, 1},
                                   {"busy_cpus", "CPUs busy", kNumber, Ideal::kNone, 1 + if_unmeasured},
                                   {"avg_node_load", "Load", kNumber, Ideal::kNone, 2 + if_unmeasured},
                                   {"node_gpu_use", "GPUs busy", kPercent, Ideal::kHigh, 5 + if_unmeasured},
                                   {"node_coverage", "Sampled", kPercent, Ideal::kNone, 2 + if_unmeasured}});
}

// Means over the time in which the node ran any of the row's jobs.
void AppendNodeCells(const NodeTotals& node, const NodeJoin& join, Row& row) {
  std::int64_t held_s = 0;
  Activity activity;
  for (const auto& [series, stays] : node.stays) {
    held_s += SecondsOf(SpansOfOnly(stays, stays));
    if (series) activity += join.ActivityOfOnly(*series, stays);
  }
  const auto mean = [&](const SampleSum& measure) { return measure.SpeaksFor(held_s) ? measure.Mean() : std::nullopt; };
  const Real busy = mean(activity.busy), cpus = activity.cpus.Mean();
  SampleSum gpu_use;
  for (const GpuActivity& gpu : activity.gpus) gpu_use += gpu.use;
  const bool has_gpus = gpu_use.SpeaksFor(held_s * std::ssize(activity.gpus));
  row.insert(row.end(), {held_s > 0 ? ToCell(node.totals.core_ms.In(1000 * static_cast<double>(held_s))) : Cell(),
                         busy && cpus ? Cell(*busy / 100 * *cpus) : Cell(), ToCell(mean(activity.load)),
                         has_gpus ? ToCell(gpu_use.Mean()) : Cell(),
                         ToCell(Percent(Number(activity.CoveredSeconds()).IfPositive(), held_s))});
}

void AppendReportCells(const GroupTotals& group, Row& row) {
  for (const ReportColumn& column : ReportColumns()) row.push_back(column.read(group));
}

// The months of the window in which the archive has jobs.
std::vector<Window> MonthsWithJobs(const JobSource& source, Window window) {
  std::vector<Window> months;
  const Manifest& manifest = source.archive().manifest();
  const Number first = manifest.FirstMoment(), last = manifest.LastMoment();
  if (!first) return months;
  Zone zone = source.zone();
  const Window span = window.Within({*first, *last + 1});
  for (std::int64_t moment = span.since; moment < span.until; moment = std::max(moment + 1, months.back().until)) {
    months.push_back(MonthAround(zone.ToWall(moment), zone).Within(window));
  }
  return months;
}

// Adds the jobs of the filter's window, which is within one month if that is a key.
void AddNodeGroups(const JobSource& source, const Filter& filter, std::span<const GroupKey* const> keys,
                   const SeriesCatalogue& catalogue, std::map<Row, NodeTotals>& groups, GroupTotals& all) {
  // Grouping by `all` in the node's place leaves a cell for it.
  std::vector<const GroupKey*> other_keys(keys.begin(), keys.end());
  const auto place = std::ranges::find(keys, GroupKey::Kind::kNode, &GroupKey::kind) - keys.begin();
  other_keys[place] = FindGroupKeys("all").front();
  const FieldSet fields = GroupTotals::Fields() | JobPartFields() | WindowFields() | &Job::cluster;
  for (auto& [cells, group] : GroupJobs(source, filter, other_keys, fields, TotalsByHost{&catalogue, filter.window})) {
    all += group.whole;
    for (auto& [host, node] : group.hosts) {
      Row key = cells;
      key[place] = ToCell(std::string_view(host));
      groups.emplace(std::move(key), std::move(node));
    }
  }
}

}  // namespace

Table ReportByNode(const JobSource& source, const Filter& filter, std::span<const GroupKey* const> keys) {
  const NodeJoin join(source.archive());
  const bool has_months = std::ranges::count(keys, GroupKey::Kind::kMonth, &GroupKey::kind) > 0;
  std::map<Row, NodeTotals> groups;
  GroupTotals all;
  Filter narrowed = filter;
  for (const Window window : has_months ? MonthsWithJobs(source, filter.window) : std::vector{filter.window}) {
    narrowed.window = window;
    AddNodeGroups(source, narrowed, keys, join.catalogue(), groups, all);
  }

  Table table;
  for (const GroupKey* key : keys) table.headings.push_back(key->heading);
  for (const ReportColumn& column : ReportColumns()) table.headings.push_back(column.heading);
  AppendNodeHeadings(join.catalogue().size() > 0, table.headings);
  for (const auto& [cells, node] : groups) table.rows.push_back(cells);
  ForEachInParallel(table.rows, [&](Row& row) {
    const NodeTotals& node = groups.at(row);
    AppendReportCells(node, row);
    AppendNodeCells(node, join, row);
  });
  if (table.rows.size() >= 2) {
    table.total.resize(keys.size());
    table.total.front() = "Total";
    AppendReportCells(all, table.total);
    table.total.resize(table.headings.size());
    if (has_months) table.total[FindHeading(table.headings, "jobs")] = Cell();
  }
  SortTable(table, SortOrder("idle_core_hours"));
  return table;
}

}  // namespace effarchive
