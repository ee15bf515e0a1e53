#include <fmt/format.h>

#include "analysis/review/sections.h"
#include "analysis/review/tables.h"
#include "base/quantity.h"

namespace effarchive {

Section FindingsSection(const Review& review, const Figures& figures) {
  constexpr std::size_t kMostFindings = 200;
  if (figures.findings.rows.empty()) return {};
  Table table = Columns(figures.findings, "user,workload,finding,jobs,cost_hours,hours,unit,worst_job,advice");
  HeadingIn(table, "cost_hours").has_bar = true;
  const Thresholds& weights = review.archive.examiner.thresholds();
  std::string explanation = fmt::format(
      "What is wrong with each workload, and what to change; the advice is about the worst job. In a cost, {} GiB "
      "beyond the share of a job's own cores count as a core, and a GPU as {}. Costs can overlap, so there is no "
      "total.",
      weights.gib_per_core, weights.cores_per_gpu);
  if (table.rows.size() > kMostFindings) {
    explanation +=
        fmt::format(" These are the {} costliest, of {}.", kMostFindings, FormatCount(std::ssize(table.rows)));
    table.rows.resize(kMostFindings);
  }
  return {"findings", "Findings", {Note(std::move(explanation)), std::move(table)}};
}

}  // namespace effarchive
