#include "analysis/ranking/ranking.h"

#include "query/group/grouping.h"
#include "query/group/subtotal_groups.h"

namespace effarchive {
namespace {

class Ranker {
 public:
  Ranker(const AnalysedArchive& archive, const Filter& filter, const RankingRequest& request)
      : archive_(archive), filter_(filter), request_(request), columns_(request.columns) {
    if (request.order) columns_.push_back(request.order->column);
    needs_ = NeedsOf(columns_) | (request.is_fair ? kNeedsOfRank : Needs{SetOf({"idle_core_ms"})});
    result_.total.needs = {needs_.sums, needs_.parts & (Needs::kUsers | Needs::kWaits)};
    result_.known_keys.resize(request.keys.size());
  }

  Ranking Run() {
    // A rank is a place in the usual order, so that must come first.
    const bool sorts_twice =
        request_.order && std::ranges::count(columns_, GroupColumn::Kind::kRank, &GroupColumn::kind) > 0;
    SortedRows rows(sorts_twice ? SIZE_MAX : request_.top);
    ForEachGroup([&](const Group& group) {
      SortKey key;
      if (request_.order && !sorts_twice) key.Add(request_.order->column.Read(group), request_.order->descends);
      rows.Add(std::move(group.AddOrder(request_.is_fair, key)), [&] { return RowOf(columns_, group); });
    });

    SortedRows reordered(request_.top);
    std::int64_t place = 0;
    rows.Drain([&](Row& row) {
      ++place;
      for (std::size_t i = 0; i < columns_.size(); ++i) {
        if (columns_[i].kind == GroupColumn::Kind::kRank && IsKnown(row[i])) row[i] = place;
      }
      if (!sorts_twice) return Show(row);
      reordered.Add(SortKey().Add(row.back(), request_.order->descends).Add(place), [&] { return std::move(row); });
    });
    reordered.Drain([&](Row& row) { Show(row); });

    for (const GroupColumn& column : request_.columns) result_.table.headings.push_back(column.heading);
    result_.total.Finish(archive_);
    if (groups_ > 1) result_.table.total = TotalRowOf(request_.columns, result_.total, request_.keys);
    return std::move(result_);
  }

 private:
  void Show(Row& row) {
    row.resize(request_.columns.size());
    result_.table.rows.push_back(std::move(row));
  }

  void ForEachGroup(const std::function<void(const Group&)>& take) {
    // The nodes' groups do not add up to whole jobs, and a comparison needs its total before its rows.
    const bool has_own_total = request_.previous || HasKey(request_.keys, GroupKey::Kind::kNode);
    const auto finish = [&](GroupId&& id, Group&& group) {
      if (request_.previous && !result_.total.HasJobs()) return;
      group.id = std::move(id);
      group.all_previous = result_.total.previous.get();
      group.Finish(archive_, request_.keys, filter_.window);
      take(group);
      const std::lock_guard lock(mutex_);
      ++groups_;
      for (std::size_t i = 0; i < request_.keys.size(); ++i)
        result_.known_keys[i] = result_.known_keys[i] || IsKnown(group.id.cells[i]);
      if (!has_own_total) result_.total += group;
    };
    if (auto subtotals = GroupSubtotals(archive_.source, filter_, request_.keys, needs_)) {
      for (auto& [cells, tally] : *subtotals) finish({cells}, {std::move(tally)});
      return;
    }

    GroupingPlan plan{request_.keys, filter_.window, needs_.Fields(), request_.previous, /*can_part_by_node=*/true};
    Grouping groups(archive_.source, plan, Group{{needs_}});
    std::erase_if(plan.keys,
                  [](auto* key) { return key->kind != GroupKey::Kind::kArray && key->kind != GroupKey::Kind::kMonth; });
    Grouping totals(archive_.source, plan, result_.total);
    Filter both_periods = filter_;
    if (request_.previous) both_periods.window.since = request_.previous->since;
    archive_.source.Feed(
        both_periods, has_own_total ? std::vector<JobConsumer*>{&groups, &totals} : std::vector<JobConsumer*>{&groups});
    totals.ForEach([&](GroupId&&, Group&& part) {
      const std::lock_guard lock(mutex_);
      result_.total += part;
    });
    groups.ForEach(finish);
  }

  const AnalysedArchive& archive_;
  const Filter& filter_;
  const RankingRequest& request_;
  GroupColumns columns_;  // With the one to sort by.
  Needs needs_;
  std::mutex mutex_;
  std::size_t groups_ = 0;
  Ranking result_;
};

}  // namespace

Ranking Rank(const AnalysedArchive& archive, const Filter& filter, const RankingRequest& request) {
  return Ranker(archive, filter, request).Run();
}

}  // namespace effarchive
