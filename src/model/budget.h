#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace effarchive {

// An account's award of one resource for one period. It covers the accounts below that one too.
struct Budget {
  enum class Resource : std::uint8_t { kCores, kGpus, kServiceUnits };
  struct TopUp {
    std::int64_t start = 0;
    double hours = 0;

    friend bool operator==(const TopUp&, const TopUp&) = default;
  };

  std::string account;
  Resource resource = Resource::kCores;
  double hours = 0;                 // Or service units.
  std::int64_t start = 0, end = 0;  // Wall time: the midnights before its first day and after its last.
  std::string contact;
  std::string cluster;  // Empty for all.
  std::vector<TopUp> top_ups;

  friend bool operator==(const Budget&, const Budget&) = default;
};

struct BudgetUnit {
  std::string_view column;  // Of a report.
  std::string_view words;
};

constexpr BudgetUnit UnitOf(Budget::Resource resource) {
  constexpr auto kUnits = std::to_array<BudgetUnit>(
      {{"core_hours", "core-hours"}, {"gpu_hours", "GPU-hours"}, {"service_units", "service units"}});
  return kUnits.at(static_cast<std::size_t>(resource));
}

}  // namespace effarchive
