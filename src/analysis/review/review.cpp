#include "analysis/review/review.h"

#include <fmt/format.h>

#include <array>

#include "analysis/review/pseudonyms.h"
#include "analysis/review/sections.h"
#include "base/parallel.h"

namespace effarchive {
namespace {

constexpr std::array kReviewSections{
    // clang-format off
    SummarySection,
    AccountsSection,
    DepartmentsSection,
    UsersSection,
    MembersSection,
    PartitionsSection,
    FindingsSection,
    LossesSection,
    ArraysSection,
    GpusSection,
    BudgetsSection,
    TrendSection,
    HistogramsSection,
    WorstJobsSection,
    StuckJobsSection,
    MethodSection,
    // clang-format on
};

Document Compose(const Review& review, const Figures& figures) {
  const std::string of_account = figures.account.empty() ? "" : " of " + figures.account;
  Document document{.title = fmt::format("Allocation review{}, {}", of_account, review.period_name),
                    .subtitle = review.DescribeScope(figures)};
  for (const auto make : kReviewSections) {
    Section section = make(review, figures);
    if (!section.blocks.empty()) document.sections.push_back(std::move(section));
  }
  if (review.request.pseudonym_key) ApplyPseudonyms(*review.request.pseudonym_key, document);
  return document;
}

}  // namespace

Document ReviewOfSite(const JobSource& source, const Site& site, const ReviewRequest& request) {
  const Review review(source, site, request, /*per_account=*/false);
  return Compose(review, GatherFigures(review).front());
}

void ReviewEachAccount(const JobSource& source, const Site& site, const ReviewRequest& request,
                       const std::function<void(const std::string& account, const Document& review)>& take) {
  const Review review(source, site, request, /*per_account=*/true);
  ForEachInParallel(GatherFigures(review),
                    [&](const Figures& figures) { take(figures.account, Compose(review, figures)); });
}

}  // namespace effarchive
