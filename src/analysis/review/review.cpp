#include "analysis/review/review.h"

#include <fmt/format.h>

#include <set>

#include "analysis/review/sections.h"
#include "base/calendar.h"

namespace effarchive {
namespace {

std::string DescribeScope(const Review& review, const Figures& figures) {
  std::set<std::string_view> clusters;
  for (const PartitionProfile* partition : figures.overall().partitions) clusters.insert(partition->cluster);
  clusters.erase("");
  const DaySpan days = review.DaysIn(review.period);
  std::vector<std::string> parts;
  if (!clusters.empty()) parts.push_back(fmt::to_string(fmt::join(clusters, ", ")));
  parts.push_back(
      fmt::format("{} to {} ({})", FormatDay(days.first), FormatDay(days.last), review.source.zone().name()));
  if (!review.request.selection.empty()) parts.push_back("only " + review.request.selection);
  return fmt::to_string(fmt::join(parts, " · "));
}

Document Compose(const Review& review, const Figures& figures) {
  const std::string of_account = figures.account.empty() ? "" : " of " + figures.account;
  Document document{.title = fmt::format("Allocation review{}, {}", of_account, review.period_name),
                    .subtitle = DescribeScope(review, figures)};
  const auto add = [&](const char* name, const char* title, const auto& make) {
    if (Blocks blocks = make(review, figures); !blocks.empty())
      document.sections.push_back({name, title, std::move(blocks)});
  };
  add("summary", "Summary", SummarySection);
  add("accounts", "Accounts", AccountsSection);
  add("departments", "Departments", DepartmentsSection);
  add("users", "Users", UsersSection);
  add("members", "Users by account", MembersSection);
  add("partitions", "Partitions", PartitionsSection);
  add("findings", "Findings", FindingsSection);
  add("losses", "Losses and waits", LossesSection);
  add("arrays", "Arrays", ArraysSection);
  add("gpus", "GPUs", GpusSection);
  add("budgets", "Budgets", BudgetsSection);
  add("trend", "Trend", TrendSection);
  add("histograms", "Histograms", HistogramsSection);
  add("worst_jobs", "Worst jobs", WorstJobsSection);
  add("stuck_jobs", "Stuck jobs", StuckJobsSection);
  add("method", "Data and method", MethodSection);
  return document;
}

}  // namespace

Document ReviewOfSite(const AnalysedArchive& archive, const ReviewRequest& request) {
  const Review review(archive, request, /*per_account=*/false);
  Document document;
  GatherFigures(review, [&](const Figures& figures) { document = Compose(review, figures); });
  return document;
}

void ReviewEachAccount(const AnalysedArchive& archive, const ReviewRequest& request,
                       const std::function<void(const std::string& account, const Document& review)>& take) {
  const Review review(archive, request, /*per_account=*/true);
  GatherFigures(review, [&](const Figures& figures) { take(figures.account, Compose(review, figures)); });
}

}  // namespace effarchive
