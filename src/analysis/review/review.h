// The allocation review of one period, as a document that every format can render.
#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "analysis/analysed_archive.h"
#include "analysis/letters/log.h"
#include "model/budget.h"
#include "result/document.h"

namespace effarchive {

struct ReviewRequest {
  Filter filter;  // Its window is the period, and has both ends.
  // Those that `filter` chooses, if it does. A day without jobs of these clusters has no data.
  std::vector<std::string> clusters, partitions;
  std::string site_name, remarks;
  std::string selection;  // The other filters, in words.
  std::vector<Budget> budgets;
  std::vector<LoggedWorkload> letters;
  // If there is one, people and job names are replaced. Under one key a name always gets the same pseudonym, so that
  // reviews can be compared; whoever knows the key can test a guess at a name.
  std::optional<std::string> pseudonym_key;
};

Document ReviewOfSite(const AnalysedArchive& archive, const ReviewRequest& request);

// Gives `take` a review of each account that has jobs in the period or a budget, made of that account's jobs alone.
// It is called on several threads at once.
void ReviewEachAccount(const AnalysedArchive& archive, const ReviewRequest& request,
                       const std::function<void(const std::string& account, const Document& review)>& take);

}  // namespace effarchive
