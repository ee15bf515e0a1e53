// How each budget stands at the end of a review's period.
#pragma once

#include "analysis/ranking/group.h"
#include "analysis/review/context.h"

namespace effarchive {

struct BudgetStatus {
  enum class Pace : std::uint8_t { kLasts, kRunsOutEarly, kUsedUp };
  static constexpr double kWastefulPercent = 40;

  std::string account;  // As the jobs spell it.
  Budget::Resource resource = Budget::Resource::kCores;
  std::int64_t first_day = 0, last_day = 0;
  double hours = 0, time_share = 0;
  Real used_hours, hours_per_day, projected_share, efficiency, wasted_share;
  Number runs_out;  // Unknown if it is used up already, has ended, or would last for years.
  Pace pace = Pace::kLasts;
  Group::Standing standing = Group::Standing::kUnjudged;  // Of the jobs that have spent it.
  std::string note;
  Cell contact;

  bool IsOfGpus() const { return resource == Budget::Resource::kGpus; }
  std::string_view Unit() const { return IsOfGpus() ? "GPU-hours" : "core-hours"; }
  bool IsWasteful() const { return standing == Group::Standing::kRanked && wasted_share >= kWastefulPercent; }
  bool WastesLittle() const { return standing >= Group::Standing::kMostlyWellUsed; }
  bool HasAlert() const { return pace != Pace::kLasts || IsWasteful(); }
};

class BudgetCounter {
  // The part of each budget that has passed, by its account in lower case and its position in the file.
  using Windows = std::map<std::string, std::map<std::size_t, Window>>;

  // What the jobs of one account used of each of its budgets.
  struct Spending {
    const Windows* all_windows;
    const std::map<std::size_t, Window>* windows = nullptr;
    std::map<std::size_t, Totals> totals, totals_with_gpus;

    void Add(const Job& job, const Share& whole);
    void operator+=(const Spending& other);
  };

 public:
  explicit BudgetCounter(const Review& review);

  // Its scan must reach back to the start of the earliest budget.
  JobConsumer* consumer() { return &spending_; }
  // Those with an alert come first.
  std::vector<BudgetStatus> Finish();

 private:
  const Review& review_;
  Windows windows_;
  Grouping<Spending> spending_;
};

}  // namespace effarchive
