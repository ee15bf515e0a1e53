#pragma once

#include <string_view>

#include "model/record.h"

namespace effarchive {

// Snakemake's Slurm plugin names all jobs by their run's UUID, with `rule_NAME_wildcards_...` as the comment. Such a
// job becomes `rule_NAME (UUID)`. Nothing else of a comment is kept, since it may hold secrets.
void NameByWorkflowRule(std::string_view comment, TextPool& texts, Record& job);

}  // namespace effarchive
