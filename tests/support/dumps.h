// Random sacct rows with all that makes order matter: repeats, snapshots, requeues, reused and raw ids, ranges.
#pragma once

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cstdint>
#include <ostream>
#include <random>
#include <string>
#include <vector>

namespace effarchive::testing {

struct DumpRow {
  bool has_shown_id;
  std::string text;

  friend std::ostream& operator<<(std::ostream& out, const DumpRow& row) { return out << row.text; }
};

// The rows of one job. `below(n)` draws a number from 0 to n - 1.
std::vector<DumpRow> RowsOfAJob(const auto& below) {
  const auto draw_cluster = [&] { return std::array{"c2", "c1", "c1", "c1"}[below(4)]; };
  std::vector<DumpRow> rows;
  const int number = 1 + below(8) * 2500 + below(3);
  const int task = below(2) ? below(4) : -1;
  const int raw = task < 0 ? number : 30000 + number * 4 + task;
  const std::string id = task < 0 ? fmt::to_string(number) : fmt::format("{}_{}", number, task);
  const std::string owner = fmt::format("{}|u{}|a{}", draw_cluster(), below(3), below(2));
  const std::int64_t submit = 1735689600 + std::int64_t{below(6)} * 5'000'000 + below(2) * 4000;
  const auto add = [&](std::string_view step, std::string_view state, int elapsed, int cpu_s) {
    const bool has_shown_id = below(5) > 0;
    const std::string end = state == "RUNNING" ? "Unknown" : fmt::to_string(submit + 10 + elapsed);
    rows.push_back(
        {has_shown_id, fmt::format("{}{}{}|{}|{}|{}|{}|{}|{}|cpu={},mem=4G|{}:00:00.000|{}K\n",
                                   has_shown_id ? fmt::format("{}{}|", id, step) : "", raw, step, owner, state, submit,
                                   submit + 10, end, elapsed, 1 + below(4), cpu_s, step.empty() ? 0 : below(99999))});
  };
  const int elapsed = below(3) ? below(3000) : below(4'000'000);
  add("", std::array{"COMPLETED", "FAILED", "REQUEUED", "RESIZING", "RUNNING"}[below(5)], elapsed, below(9));
  for (const char* step : {".batch", ".0", ".1"}) {
    if (below(2)) add(step, below(6) ? "COMPLETED" : "RUNNING", elapsed, below(9));
  }
  if (below(8) == 0) {
    rows.push_back({true, fmt::format("{0}_[{1}-9]|{0}|{2}|PENDING|{3}|Unknown|Unknown|0||00:00:00|\n", number,
                                      below(5), owner, submit)});
  }
  return rows;
}

inline std::vector<DumpRow> RandomRows(std::uint32_t seed, int jobs) {
  std::mt19937 random(seed);
  const auto below = [&](int limit) { return static_cast<int>(random() % limit); };
  std::vector<DumpRow> rows;
  for (int job = 0; job < jobs; ++job) std::ranges::copy(RowsOfAJob(below), std::back_inserter(rows));
  return rows;
}

inline std::string DumpOf(const std::vector<DumpRow>& rows) {
  std::string dump;
  for (std::size_t i = 0; i < rows.size(); ++i) {
    if (i == 0 || rows[i].has_shown_id != rows[i - 1].has_shown_id) {
      dump.append(rows[i].has_shown_id ? "JobID|" : "");
      dump.append("JobIDRaw|Cluster|User|Account|State|Submit|Start|End|ElapsedRaw|AllocTRES|TotalCPU|MaxRSS\n");
    }
    dump += rows[i].text;
  }
  return dump;
}

}  // namespace effarchive::testing
