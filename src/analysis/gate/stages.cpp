#include "analysis/gate/stages.h"

#include <algorithm>
#include <boost/regex.hpp>

#include "base/unicode.h"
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

// A workload would fold the digits of a process or a rule, and make one stage of STEP1 and STEP2.
std::string UsualStage(const Job& job) {
  static const boost::regex kOfName(
      R"(^(nf-[^(]+?)[ _]*\(|^snakejob\.(.+)\.\d+\.sh$|^(nf-[^(]*[^(\d_])$|^rule_(.+) \()");
  // Snakemake's Slurm plugin gives every job of a run the same name, and has a folder of logs for each rule.
  static const boost::regex kOfLog(R"(slurm_logs/(?:rule|group)_([^/]+)/)");
  for (std::string stage :
       {CaptureStage(job.output.str(), kOfLog), CaptureStage(job.name.str(), kOfName), WorkloadOf(job.name.view())}) {
    if (!stage.empty()) return stage;
  }
  return "(no name)";
}

}  // namespace

StageNamer MakeStageNamer(const std::string& pattern) {
  std::optional<boost::regex> compiled;
  if (!pattern.empty()) {
    CompileSearch(pattern);  // For its message about a malformed one.
    compiled.emplace(pattern);
  }
  return [compiled](const Job& job) {
    const std::string stage = compiled ? CaptureStage(job.name.str(), *compiled) : "";
    return ValidUtf8(stage.empty() ? UsualStage(job) : stage);  // So that it comes back from a baseline's JSON.
  };
}

}  // namespace effarchive
