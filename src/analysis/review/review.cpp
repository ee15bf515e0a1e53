#include "analysis/review/review.h"

#include <fmt/format.h>

#include <array>

#include "analysis/review/sections.h"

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
