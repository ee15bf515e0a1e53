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
    total_.needs = {needs_.sums, needs_.parts & (Needs::kUsers | Needs::kWaits | Needs::kPartitions)};
    // A rank is a place in the usual order, so that must come first.
    sorts_twice_ = request.order && std::ranges::count(columns_, GroupColumn::Kind::kRank, &GroupColumn::kind) > 0;
    rows_.emplace(sorts_twice_ ? SIZE_MAX : request.top, archive.source.work_memory());
  }

  Ranking Run(TableSink& sink) {
    if (needs_.node_use) node_uses_.emplace(archive_.source, archive_.nodes, filter_, request_.keys);
    if (auto subtotals = GroupSubtotals(archive_.source, filter_, request_.keys, needs_)) {
      for (auto& [cells, tally] : *subtotals) Take({cells}, {std::move(tally)});
    } else {
      Scan();
    }
    Ranking ranking{.known_keys = std::vector<bool>(request_.keys.size())};
    std::size_t groups = 0;
    for (const Taken& taken : taken_) {
      groups += taken.groups;
      total_ += taken.total;
      for (std::size_t i = 0; i < request_.keys.size(); ++i)
        ranking.known_keys[i] = ranking.known_keys[i] || (taken.known_keys >> i & 1) != 0;
    }
    total_.Finish(archive_, {}, filter_.window);
    WriteRows(sink);
    sink.End(groups > 1 ? TotalRowOf(request_.columns, total_, request_.keys) : Row());
    ranking.total = std::move(total_);
    return ranking;
  }

 private:
  // What one thread has seen of the finished groups.
  struct Taken {
    Group total;
    std::size_t groups = 0;
    std::uint64_t known_keys = 0;  // A bit for each.
  };

  // The nodes' groups do not add up to whole jobs, and a comparison needs its total before its rows.
  bool HasOwnTotal() const { return request_.previous || needs_.total || HasKey(request_.keys, GroupKey::Kind::kNode); }

  void Scan() {
    GroupingPlan plan = needs_.Plan(request_.keys, filter_.window);
    plan.previous = request_.previous;
    plan.can_part_by_node = true;
    Grouping groups(archive_.source, plan, Group{{needs_}});
    std::erase_if(plan.keys,
                  [](auto* key) { return key->kind != GroupKey::Kind::kArray && key->kind != GroupKey::Kind::kTime; });
    Grouping totals(archive_.source, plan, total_);
    std::vector<JobConsumer*> consumers{&groups};
    if (HasOwnTotal()) consumers.push_back(&totals);
    if (!request_.previous && !needs_.total) groups.HandOverEarly(std::bind_front(&Ranker::Take, this));

    Filter both_periods = filter_;
    if (request_.previous) both_periods.window = filter_.window.Joined(*request_.previous);
    archive_.source.Feed(both_periods, consumers);
    std::mutex mutex;
    totals.ForEach([&](GroupId&&, Group&& part) {
      const std::lock_guard lock(mutex);
      total_ += part;
    });
    if (!request_.previous || total_.HasJobs()) groups.ForEach(std::bind_front(&Ranker::Take, this));
  }

  void Take(GroupId&& id, Group&& group) {
    group.id = std::move(id);
    group.all_previous = total_.previous.get();
    group.all = &total_;
    if (node_uses_) group.nodes = node_uses_->Of(group.id, group.totals["core_ms"]);
    group.Finish(archive_, request_.keys, filter_.window);
    SortKey key;
    if (request_.order && !sorts_twice_) key.Add(request_.order->column.Read(group), request_.order->descends);
    rows_->Add(group.AddOrder(request_.is_fair, key), [&] { return RowOf(columns_, group); });

    Taken& taken = taken_.local();
    ++taken.groups;
    for (std::size_t i = 0; i < request_.keys.size(); ++i)
      taken.known_keys |= std::uint64_t{IsKnown(group.id.cells[i])} << i;
    taken.total.needs = total_.needs;
    if (!HasOwnTotal()) taken.total += group;
  }

  void WriteRows(TableSink& sink) {
    std::vector<Heading> headings;
    for (const GroupColumn& column : request_.columns) headings.push_back(column.heading);
    sink.Begin(request_.title, headings);
    const auto show = [&](const Row& row) { sink.Add(std::span(row).first(headings.size())); };
    SortedRows reordered(request_.top, archive_.source.work_memory());
    std::int64_t place = 0;
    rows_->Drain([&](Row& row) {
      ++place;
      for (std::size_t i = 0; i < columns_.size(); ++i) {
        if (columns_[i].kind == GroupColumn::Kind::kRank && IsKnown(row[i])) row[i] = place;
      }
      if (!sorts_twice_) return show(row);
      reordered.Add(SortKey().Add(row.back(), request_.order->descends).Add(place), [&] { return row; });
    });
    reordered.Drain(show);
  }

  const AnalysedArchive& archive_;
  const Filter& filter_;
  const RankingRequest& request_;
  GroupColumns columns_;  // With the one to sort by.
  Needs needs_;
  bool sorts_twice_;
  std::optional<NodeUses> node_uses_;
  std::optional<SortedRows> rows_;
  tbb::enumerable_thread_specific<Taken> taken_;
  Group total_;
};

}  // namespace

Ranking Rank(const AnalysedArchive& archive, const Filter& filter, const RankingRequest& request, TableSink& sink) {
  return Ranker(archive, filter, request).Run(sink);
}

}  // namespace effarchive
