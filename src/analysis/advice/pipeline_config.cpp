#include "analysis/advice/pipeline_config.h"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <mutex>

#include "base/strings.h"
#include "model/stage.h"

namespace effarchive {
namespace {

// Unknown where it was not measured.
struct StageRequest {
  Number cpus, mebibytes, minutes;
};

bool IsWordByte(char c) { return IsLetter(c) || IsDigit(c) || c == '_'; }

// A regular expression, inside Groovy's single quotes, that matches this process alone. In a scheduler's name for it,
// each colon has become an underscore.
std::string SelectorOf(std::string_view stage) {
  const bool is_of_scheduler = Consume(stage, kNextflowPrefix);
  std::string selector;
  for (const char byte : stage) {
    const bool is_plain = IsWordByte(byte) || byte == ':' || byte < 0;
    selector += byte == '_' && is_of_scheduler ? "[_:]"
                : is_plain                     ? std::string(1, byte)
                                               : fmt::format(R"(\\x{:02x})", static_cast<int>(byte));
  }
  return selector;
}

std::string NextflowConfig(const std::map<std::string, StageRequest>& stages) {
  std::string text = R"(// From `effarchive advise`. Use it with: nextflow run ... -c THIS_FILE
process {
    // A task that is killed is tried again, with more memory and time.
    errorStrategy = { task.exitStatus in ((130..145) + 104) ? 'retry' : 'finish' }
    maxRetries = 2
)";
  for (const auto& [stage, request] : stages) {
    text += fmt::format("\n    withName: '{}' {{\n", SelectorOf(stage));
    if (request.cpus) text += fmt::format("        cpus = {}\n", *request.cpus);
    if (request.mebibytes) text += fmt::format("        memory = {{ {}.MB * task.attempt }}\n", *request.mebibytes);
    if (request.minutes) text += fmt::format("        time = {{ {}.min * task.attempt }}\n", *request.minutes);
    text += "    }\n";
  }
  return text + "}\n";
}

// As lists, which Snakemake 7 takes too.
std::string SnakemakeProfile(const std::map<std::string, StageRequest>& stages) {
  std::string threads, resources;
  for (const auto& [rule, request] : stages) {
    if (request.cpus) threads += fmt::format("  - \"{}={}\"\n", rule, *request.cpus);
    if (request.mebibytes) resources += fmt::format("  - \"{}:mem_mb={}\"\n", rule, *request.mebibytes);
    if (request.minutes) resources += fmt::format("  - \"{}:runtime={}\"\n", rule, *request.minutes);
  }
  return fmt::format(
      "# From `effarchive advise`. Save it as FOLDER/config.yaml, and use it with: snakemake --profile "
      "FOLDER\n{}{}{}{}",
      threads.empty() ? "" : "set-threads:\n", threads, resources.empty() ? "" : "set-resources:\n", resources);
}

}  // namespace

PipelineConfig AdviseOnPipeline(const AdviceRequest& request, std::string_view format) {
  std::map<std::string, StageRequest> stages;
  std::mutex mutex;
  Advise(request, [&](const WorkloadAdvice& advice, const SortKey& /*order*/) {
    const Request& to = advice.sized.request;
    const std::lock_guard lock(mutex);
    StageRequest& most = stages[std::string(TextOf(advice.key[3]))];
    if (advice.sized.has_cpus) most.cpus = std::max(most.cpus, to.cpus.Or(advice.sized.cpus_without_request));
    if (advice.sized.has_memory) most.mebibytes = std::max(most.mebibytes, (to.mem_bytes + kMiB - 1) / kMiB);
    if (advice.sized.has_time) most.minutes = std::max(most.minutes, (to.time_limit_s + kMinute - 1) / kMinute);
  });
  const bool is_for_nextflow = format == kPipelineFormats.front();
  PipelineConfig config;
  std::erase_if(stages, [&](const auto& entry) {
    const auto& [stage, most] = entry;
    const bool can_be_named =
        !stage.empty() && !Contains(stage, "#") && (is_for_nextflow || std::ranges::all_of(stage, IsWordByte));
    const bool is_left_out = !can_be_named || !(most.cpus || most.mebibytes || most.minutes);
    if (is_left_out) config.left_out.push_back(stage);
    return is_left_out;
  });
  config.stages = std::ssize(stages);
  config.text = is_for_nextflow ? NextflowConfig(stages) : SnakemakeProfile(stages);
  return config;
}

}  // namespace effarchive
