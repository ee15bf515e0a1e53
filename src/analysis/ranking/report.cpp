#include "analysis/ranking/report.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "base/error.h"
#include "base/strings.h"
#include "query/scan/sorting.h"

namespace effarchive {
namespace {

constexpr std::string_view kChangeColumns =
    "previous_core_hours,core_hours_change,previous_gpu_hours,gpu_hours_change,previous_cpu_eff,cpu_eff_change,"
    "previous_mem_eff,mem_eff_change,previous_idle_core_hours,idle_core_hours_change";
constexpr std::string_view kFairChangeColumns = "previous_reclaimable_core_hours,reclaimable_core_hours_change";
constexpr std::string_view kWasteChangeColumns = "previous_wasted_hours,wasted_hours_change";

bool IsAmong(const GroupColumn& column, std::string_view names) {
  return std::ranges::count(SplitList(names), column.heading.name) > 0;
}

bool Has(const GroupColumns& columns, const GroupColumn& wanted) {
  return std::ranges::any_of(columns, [&](const GroupColumn& column) { return IsAmong(column, wanted.heading.name); });
}

GroupColumns PresetColumns(const ReportRequest& asked, bool is_fair) {
  std::vector<std::string_view> names;
  for (const GroupKey* key : asked.keys) names.emplace_back(key->heading().name);
  if (is_fair && asked.is_for_reading) {
    names.emplace_back("rank,held_hours,allocated,cpu_eff,mem_eff,gpu_eff,wasted_hours,wasted_share");
    names.emplace_back(asked.compares ? "core_hours_change,cpu_eff_change,wasted_hours_change,remark"
                                      : "wasted_cost,lost_core_hours,wait_median_s,remark");
  } else {
    names.push_back(kUsualColumns.names);
    if (is_fair) names.push_back(kFairColumns.names);
    if (HasKey(asked.keys, GroupKey::Kind::kArray)) names.push_back(kArrayColumns.names);
    if (HasKey(asked.keys, GroupKey::Kind::kNode)) names.push_back(kNodeColumns.names);
    if (asked.compares) names.push_back(kChangeColumns);
    if (asked.compares && is_fair) names.push_back(kFairChangeColumns);
    if (is_fair) names.push_back(kWasteColumns.names);
    if (asked.compares && is_fair) names.push_back(kWasteChangeColumns);
  }
  return FindGroupColumns(fmt::to_string(fmt::join(names, ",")), asked.keys);
}

// On a narrow terminal, an array's own columns outlast the usual ones, and those of series that are not there go first.
void SetDropOrders(const AnalysedArchive& archive, const GroupKeys& keys, GroupColumns& columns) {
  for (GroupColumn& column : columns) {
    const bool is_usual = IsAmong(column, kUsualColumns.names) || IsAmong(column, kFairColumns.names) ||
                          IsAmong(column, kWasteColumns.names);
    const bool yields =
        is_usual ? HasKey(keys, GroupKey::Kind::kArray)
                 : column.needs.node_use && !IsAmong(column, "held_cpus") && archive.nodes.catalogue().size() == 0;
    if (yields && column.heading.drop_order > 0) column.heading.drop_order += 10;
  }
}

// Scripts count on months being ranked as any other groups are.
bool FollowsKeys(const ReportRequest& asked) {
  GroupKeys keys = asked.keys;
  if (!asked.is_for_people || asked.top != SIZE_MAX) std::erase(keys, FindGroupKeys("month").front());
  return HasOwnOrder(keys);
}

RankingRequest PlanRanking(const AnalysedArchive& archive, const ReportRequest& asked) {
  RankingRequest request{asked.title,   asked.keys, FindGroupColumns(asked.columns.value_or(""), asked.keys),
                         asked.is_fair, {},         asked.top};
  GroupColumns named = request.columns;
  if (asked.sort) {
    const SortOrder order(*asked.sort);
    const GroupColumn& column = named.emplace_back(FindGroupColumn(order.column, asked.keys));
    const auto key = std::ranges::find(asked.keys, column.heading.name, [](auto* one) { return one->heading().name; });
    const bool has_labels = key != asked.keys.end() && !(*key)->labels.empty();
    request.order = {has_labels ? ColumnOfKeyOrder(asked.keys, {*key}) : column, order.Descends(column.heading.unit)};
  } else if (FollowsKeys(asked)) {
    request.order = {ColumnOfKeyOrder(asked.keys, asked.keys), false};
  }
  for (const GroupColumn& column : named) {
    for (const std::string_view names :
         {kFairColumns.names, kFairChangeColumns, kWasteColumns.names, kWasteChangeColumns})
      request.is_fair |= IsAmong(column, names);
    if (column.kind == GroupColumn::Kind::kChange && !asked.compares)
      throw Error(fmt::format("{} compares two periods", column.heading.name), "add --compare previous");
  }
  if (!asked.columns) request.columns = PresetColumns(asked, request.is_fair);
  if (!asked.columns && asked.sort && !Has(request.columns, named.back()))
    request.columns.insert(request.columns.end() - IsAmong(request.columns.back(), "remark"), named.back());
  SetDropOrders(archive, asked.keys, request.columns);
  request.previous = asked.compares;
  return request;
}

// Leaves out the optional columns that no row fills, in a table that is short enough to look through first.
class WithoutBlankColumns : public TableCollector {
 public:
  WithoutBlankColumns(const GroupColumns& columns, TableSink& sink) : columns_(columns), sink_(sink) {}

  void Add(std::span<const Cell> row) override {
    if (is_long_) return sink_.Add(row);
    TableCollector::Add(row);
    is_long_ = table.rows.size() > kMostRowsForPeople;
    if (!is_long_) return;
    sink_.Begin(table.title, table.headings);
    for (const Row& held : table.rows) sink_.Add(held);
  }

  void End(std::span<const Cell> total) override {
    if (is_long_) return sink_.End(total);
    TableCollector::End(total);
    std::vector<std::string_view> kept;
    for (std::size_t i = 0; i < columns_.size(); ++i) {
      const bool is_optional = columns_[i].heading.drop_order > 0 || columns_[i].kind == GroupColumn::Kind::kNoTotal;
      const auto is_filled = [i](const Row& row) { return IsKnown(row[i]) && row[i] != Cell(""); };
      if (!is_optional || std::ranges::any_of(table.rows, is_filled)) kept.emplace_back(columns_[i].heading.name);
    }
    SelectColumns(table, kept);
    sink_.Write(table);
  }

 private:
  const GroupColumns& columns_;
  TableSink& sink_;
  bool is_long_ = false;
};

}  // namespace

Report WriteReport(const AnalysedArchive& archive, const Filter& filter, const ReportRequest& asked, TableSink& sink) {
  const RankingRequest request = PlanRanking(archive, asked);
  WithoutBlankColumns tidied(request.columns, sink);
  const Ranking ranking =
      Rank(archive, filter, request, request.is_fair && asked.is_for_reading && !asked.columns ? tidied : sink);
  const Group& total = ranking.total;
  Report report{request.is_fair, total.RestsOnEstimate(), total.HasJobs()};
  if (!report.has_jobs) return report;

  for (const GroupColumn& column : FindGroupColumns("core_hours,cpu_eff,mem_eff")) {
    if (Has(request.columns, column) && !IsKnown(column.read(total)))
      report.unknown_figures.push_back(column.heading.name);
  }
  for (std::size_t i = 0; i < asked.keys.size(); ++i) {
    if (!ranking.known_keys[i]) report.unknown_figures.push_back(asked.keys[i]->heading().name);
  }
  return report;
}

}  // namespace effarchive
