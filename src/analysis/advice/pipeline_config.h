// Advice as a file that a workflow manager loads.
#pragma once

#include <array>
#include <string>
#include <string_view>

#include "analysis/advice/advice.h"

namespace effarchive {

inline constexpr auto kPipelineFormats = std::to_array<std::string_view>({"nextflow", "snakemake"});

struct PipelineConfig {
  std::string text;
  std::int64_t stages = 0;
  std::vector<std::string> left_out;  // Stages that the format cannot name, or that nothing measured.
};

// The request's first further key is the stage. Where several users or partitions ran one, it gets the most of each.
PipelineConfig AdviseOnPipeline(const AdviceRequest& request, std::string_view format);

}  // namespace effarchive
