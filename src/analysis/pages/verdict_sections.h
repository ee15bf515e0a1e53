// A verdict in words: what a job's page opens with.
#pragma once

#include "analysis/analysed_archive.h"
#include "result/document.h"

namespace effarchive {

// The verdict in a sentence, the lines to change, and a note on each finding. For programs it has the figures too.
std::vector<Section> VerdictSections(const Job& job, const AnalysedArchive& archive, bool is_for_programs);

// How the waste was worked out.
Section ExplainWaste(const Job& job, const Judge& judge);

// The same for the tasks of an array together, which `filter` selects.
std::vector<Section> ArraySections(const AnalysedArchive& archive, const Filter& filter);

}  // namespace effarchive
