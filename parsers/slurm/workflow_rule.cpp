#include "parsers/slurm/workflow_rule.h"

#include <fmt/format.h>

#include "base/strings.h"
#include "model/workload.h"

namespace effarchive {

void NameByWorkflowRule(std::string_view comment, TextPool& texts, Record& job) {
  if (!comment.starts_with("rule_") || !EndsWithUuid(job.name.view())) return;
  const std::string_view rule = comment.substr(0, comment.find("_wildcards_"));
  if (std::ranges::all_of(rule, [](char c) { return IsLetter(c) || IsDigit(c) || c == '_'; })) {
    job.name = texts.Intern(fmt::format("{} ({})", rule, job.name.view()));
  }
}

}  // namespace effarchive
