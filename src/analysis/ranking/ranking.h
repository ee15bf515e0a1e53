// The one engine behind every ranking: it adds up what the columns need, and puts the groups in order.
#pragma once

#include "analysis/ranking/group_columns.h"

namespace effarchive {

struct RankingRequest {
  struct Order {
    GroupColumn column;
    bool descends;
  };

  std::string title;
  GroupKeys keys;
  GroupColumns columns;
  bool is_fair = false;        // Which usual order it has: see Group::AddOrder.
  std::optional<Order> order;  // Ties keep the usual order.
  std::size_t top = SIZE_MAX;
  std::optional<Window> previous;  // Groups that had jobs only then have a row too.
};

struct Ranking {
  Group total;                   // Of all groups, whatever `top` is.
  std::vector<bool> known_keys;  // For each key, whether any group has it.
};

Ranking Rank(const AnalysedArchive& archive, const Filter& filter, const RankingRequest& request, TableSink& sink);

}  // namespace effarchive
