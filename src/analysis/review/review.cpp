#include "analysis/review/review.h"

#include <fmt/format.h>

#include <set>

#include "analysis/review/sections.h"
#include "base/calendar.h"

namespace effarchive {
namespace {

Document Compose(const Review& review, const Figures& figures) {
  const std::string of_account = figures.account.empty() ? "" : " of " + figures.account;
  Document document{.title = review.TitleOf("Allocation review" + of_account),
                    .subtitle = review.DescribeScope(figures.overall())};
  const auto add = [&](const char* name, const char* title, const auto& make) {
    if (Blocks blocks = make(review, figures); !blocks.empty())
      document.sections.push_back({name, title, std::move(blocks)});
  };
  add("summary", "Summary", SummarySection);
  add("budgets", "Budgets", BudgetsSection);
  add("accounts", "Accounts", AccountsSection);
  add("departments", "Departments", DepartmentsSection);
  add("users", "Users", UsersSection);
  add("members", "Users by account", MembersSection);
  add("findings", "Findings", FindingsSection);
  add("advice", "What to change", AdviceSection);
  add("worst_jobs", "Worst jobs", WorstJobsSection);
  add("clusters", "Clusters", ClustersSection);
  add("partitions", "Partitions", PartitionsSection);
  add("tenants", "Use of partitions", TenantsSection);
  add("capacity", "Capacity", [](const Review&, const Figures& all) { return all.capacity.blocks; });
  add("losses", "Losses and waits", LossesSection);
  add("arrays", "Arrays", ArraysSection);
  add("gpus", "GPUs", GpusSection);
  add("trend", "Trend", TrendSection);
  add("histograms", "Histograms", HistogramsSection);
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
