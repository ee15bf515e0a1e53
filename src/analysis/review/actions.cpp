#include "analysis/review/actions.h"

#include <fmt/format.h>

#include <algorithm>

#include "analysis/review/tables.h"

namespace effarchive {
namespace {

class ActionList {
 public:
  explicit ActionList(const Figures& figures) : figures_(figures) {}

  Facts Make() {
    AddTopAccounts();
    AddLargest("idle_gpus", "Idle GPUs", "idle_gpu_hours", "GPU-hours sat idle");
    AddLargest("losses", "Lost work", "lost_core_hours", "core-hours went to jobs that failed or were killed");
    AddBudgets("budgets_wasteful", "Short and wasteful", ", wasteful", "Advise before granting more");
    AddBudgets("budgets_efficient", "Short and efficient", ", efficient", "More hours would be well used");
    AddFullPartitions();
    return std::move(actions_);
  }

 private:
  static constexpr std::size_t kMostNamed = 3;

  void Add(const char* name, const char* title, std::string sentence) {
    actions_.facts.push_back({{name, title}, std::move(sentence)});
  }

  static std::string NameFew(std::span<const std::string> all) {
    const auto named = all.first(std::min(kMostNamed, all.size()));
    return fmt::format("{}{}", fmt::join(named, "; "),
                       all.size() > named.size() ? fmt::format("; and {} more", all.size() - named.size()) : "");
  }

  void AddTopAccounts() {
    const Table& accounts = figures_.accounts;
    std::vector<std::string> named;
    double hours = 0;
    for (const Row& row : accounts.rows) {
      if (named.size() == kMostNamed || !IsKnown(CellIn(accounts, row, "rank")) || !IsKnown(row.front())) continue;
      const Real own = FigureIn(accounts, row, "reclaimable_core_hours");
      const std::string_view note = TextOf(CellIn(accounts, row, "note"));
      hours += own.value_or(0);
      named.push_back(fmt::format("{} ({} core-hours{}{})", TextOf(row.front()), Quoted(Unit::kHours, own),
                                  note.empty() ? "" : ", ", note));
    }
    if (hours == 0) return;
    const double share = 100 * hours / AsReal(figures_.Overall("reclaimable_core_hours")).value_or(hours);
    Add("top_accounts", "Most to win back",
        fmt::format("{}: {:.0f}% of all that is reclaimable.", NameFew(named), share));
  }

  void AddLargest(const char* name, const char* title, std::string_view column, std::string_view what) {
    const Real all = AsReal(figures_.Overall(column));
    if (all < 1) return;
    const Table& accounts = figures_.accounts;
    const auto figure_of = [&](const Row& row) { return FigureIn(accounts, row, column); };
    const auto largest = std::ranges::max_element(accounts.rows, {}, figure_of);
    const bool has_culprit = accounts.rows.size() > 1 && IsKnown(largest->front());
    Add(name, title,
        fmt::format("{} {}{}.", Quoted(Unit::kHours, all), what,
                    has_culprit ? fmt::format(", {} of them in {}", Quoted(Unit::kHours, figure_of(*largest)),
                                              TextOf(largest->front()))
                                : ""));
  }

  void AddBudgets(const char* name, const char* title, std::string_view alert_end, std::string_view advice) {
    const Table& budgets = figures_.budgets;
    std::vector<std::string> named;
    for (const Row& row : budgets.rows) {
      if (!TextOf(CellIn(budgets, row, "alert")).ends_with(alert_end)) continue;
      const Real day = FigureIn(budgets, row, "runs_out");
      named.push_back(fmt::format("{} ({} {}, {} reclaimable)", TextOf(row.front()),
                                  TextOf(CellIn(budgets, row, "resource")),
                                  day ? "run out on " + Quoted(Unit::kDate, day) : "used up",
                                  Quoted(Unit::kPercent, FigureIn(budgets, row, "wasted_share"))));
    }
    if (!named.empty()) Add(name, title, fmt::format("{}: {}.", advice, NameFew(named)));
  }

  void AddFullPartitions() {
    constexpr double kFullPercent = 85;
    const Table& partitions = figures_.partitions;
    std::vector<std::string> named;
    for (const Row& row : partitions.rows) {
      const Real allocated =
          std::max(FigureIn(partitions, row, "allocated"), FigureIn(partitions, row, "gpus_allocated"));
      if (allocated < kFullPercent) continue;
      named.push_back(fmt::format("{} ({} allocated, median wait {})", TextOf(CellIn(partitions, row, "partition")),
                                  Quoted(Unit::kPercent, allocated),
                                  Quoted(Unit::kSeconds, FigureIn(partitions, row, "wait_median_s"))));
    }
    if (!named.empty()) Add("full_partitions", "Nearly full", NameFew(named) + ".");
  }

  const Figures& figures_;
  Facts actions_{.title = "To act on"};
};

}  // namespace

Facts ThingsToActOn(const Figures& figures) { return ActionList(figures).Make(); }

}  // namespace effarchive
