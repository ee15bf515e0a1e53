#include "query/group/stages.h"

#include <boost/regex.hpp>

#include "base/strings.h"
#include "base/unicode.h"
#include "model/stage.h"
#include "model/workload.h"
#include "query/filter/condition.h"

namespace effarchive {
namespace {

// Empty without a match.
std::string CaptureStage(const std::string& text, const boost::regex& pattern) {
  boost::smatch match;
  if (!boost::regex_search(text, match, pattern)) return {};
  const auto group = std::find_if(match.begin() + 1, match.end(), [](const auto& part) { return part.matched; });
  return group == match.end() ? match.str() : group->str();
}

bool WasFoldedInVersion1(const Job& job) {
  const std::string_view name = job.name.view();
  const bool is_untagged = name.starts_with(kNextflowPrefix) && !Contains(name, "(") && IsDigit(name.back());
  return (is_untagged || name.starts_with("snakejob_")) && !Contains(job.output.view(), "slurm_logs/");
}

}  // namespace

GroupKey StageKey(const StageNaming& naming) {
  std::optional<boost::regex> compiled;
  if (!naming.pattern.empty()) {
    CompileSearch(naming.pattern);  // For its message about a malformed one.
    compiled.emplace(naming.pattern);
  }
  const auto stage_of = [compiled, folds = naming.is_of_version_1](const Job& job) {
    std::string stage = compiled ? CaptureStage(job.name.str(), *compiled) : "";
    if (stage.empty()) stage = folds && WasFoldedInVersion1(job) ? WorkloadOf(job.name.view()) : StageOf(job);
    return ValidUtf8(std::move(stage));  // So that it comes back from a baseline's JSON.
  };
  return {{FindJobColumn("stage").heading, "", kStageFields, stage_of}, nullptr, [stage_of](const Job& job) {
            return Hash(stage_of(job));
          }};
}

}  // namespace effarchive
