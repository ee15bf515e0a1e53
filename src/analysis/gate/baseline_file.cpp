#include "analysis/gate/baseline_file.h"

#include <fmt/format.h>
#include <simdjson.h>

#include <algorithm>
#include <filesystem>

#include "base/error.h"
#include "base/unicode.h"

namespace effarchive {
namespace {

constexpr std::string_view kBaselineFormat = "effarchive baseline";
constexpr std::int64_t kBaselineVersion = 1;
constexpr const char* kRecordHint = "record one with `effarchive baseline RUN... -o footprint.json`";

std::string FormatStage(const StageBaseline& stage, std::string_view margin) {
  std::vector<std::string> lines;
  for (std::size_t i = 0; i < kGateMetrics.size(); ++i) {
    if (stage[i].empty()) continue;
    lines.push_back(fmt::format(R"({}  "{}": [{}])", margin, kGateMetrics[i].name, fmt::join(stage[i], ", ")));
  }
  return fmt::format("{{\n{}\n{}}}", fmt::join(lines, ",\n"), margin);
}

// Says which part is wrong, which the library does not.
template <class Type>
Type BaselinePart(simdjson::simdjson_result<simdjson::dom::element> part, std::string_view what) {
  Type value{};
  if (part.get(value) != simdjson::SUCCESS) throw Error(fmt::format("'{}' is missing or of the wrong type", what));
  return value;
}

StageBaseline ParseStage(simdjson::dom::object metrics, std::string_view name, std::size_t runs) {
  StageBaseline stage;
  for (const simdjson::dom::key_value_pair metric : metrics) {
    const std::string place = fmt::format("{}: {}", name, metric.key);
    std::vector<double>& values = stage[FindGateMetric(metric.key)];
    for (simdjson::dom::element item : BaselinePart<simdjson::dom::array>(metrics[metric.key], place)) {
      values.push_back(item.is_number() ? double(item) : -1);
    }
    std::ranges::sort(values);
    if (values.empty() || values.size() > runs || values.front() < 0) {
      throw Error(fmt::format("'{}' must be a number of zero or more for each run", place));
    }
  }
  if (stage[FindGateMetric("jobs")].empty()) throw Error(fmt::format("'{}' has no count of jobs", name));
  return stage;
}

// A metric that was lost in an edit or a merge would silently go unchecked.
void RequireSums(const StageBaseline& stage, std::string_view name, MetricSet metrics) {
  for (std::size_t i = 0; i < kGateMetrics.size(); ++i) {
    if (metrics[i] && kGateMetrics[i].kind == GateMetric::Kind::kSum && stage[i].empty()) {
      throw Error(fmt::format("'{}' has no {}", name, kGateMetrics[i].name));
    }
  }
}

Baseline ParseBaseline(simdjson::dom::element root) {
  using simdjson::dom::object;
  Baseline baseline{
      .stage_pattern = std::string(BaselinePart<std::string_view>(root["stage_pattern"], "stage_pattern")),
      .metrics = {},
      .runs = BaselinePart<std::uint64_t>(root["runs"], "runs")};
  for (simdjson::dom::element metric : BaselinePart<simdjson::dom::array>(root["metrics"], "metrics")) {
    baseline.metrics.set(FindGateMetric(metric.is_string() ? std::string_view(metric) : ""));
  }
  baseline.total = ParseStage(BaselinePart<object>(root["total"], "total"), "total", baseline.runs);
  RequireSums(baseline.total, "total", baseline.metrics);
  for (const simdjson::dom::key_value_pair stage : BaselinePart<object>(root["stages"], "stages")) {
    const object metrics =
        stage.value.is_object() ? object(stage.value) : throw Error(fmt::format("'{}' is no object", stage.key));
    const auto [entry, is_new] = baseline.stages.emplace(stage.key, ParseStage(metrics, stage.key, baseline.runs));
    if (!is_new) throw Error(fmt::format("the stage '{}' is there twice", stage.key));
    RequireSums(entry->second, stage.key, baseline.metrics);
  }
  if (baseline.stages.empty() || baseline.metrics.none()) throw Error("it has no stages or no metrics");
  return baseline;
}

}  // namespace

std::string FormatBaseline(const Baseline& baseline) {
  std::vector<std::string> metrics, stages;
  for (std::size_t i = 0; i < kGateMetrics.size(); ++i) {
    if (baseline.metrics[i]) metrics.push_back(JsonString(kGateMetrics[i].name));
  }
  stages.reserve(baseline.stages.size());
  for (const auto& [name, stage] : baseline.stages) {
    stages.push_back(fmt::format("    {}: {}", JsonString(name), FormatStage(stage, "    ")));
  }
  return fmt::format(R"({{
  "format": "{}",
  "version": {},
  "stage_pattern": {},
  "metrics": [{}],
  "runs": {},
  "total": {},
  "stages": {{
{}
  }}
}}
)",
                     kBaselineFormat, kBaselineVersion, JsonString(baseline.stage_pattern), fmt::join(metrics, ", "),
                     baseline.runs, FormatStage(baseline.total, "  "), fmt::join(stages, ",\n"));
}

Baseline ReadBaselineFile(const std::string& file, ReadFor purpose) {
  if (!std::filesystem::exists(file)) throw Error(fmt::format("there is no baseline at {}", file), kRecordHint);
  const auto refusal = [&](std::string_view reason) {
    return Error(fmt::format("{} is not a valid baseline: {}", file, reason), kRecordHint);
  };
  std::string text = ReadSmallFile(file, /*most_mebibytes=*/64, purpose);
  if (text.starts_with("\uFEFF")) text.erase(0, 3);

  simdjson::dom::parser parser;
  simdjson::dom::element root;
  if (const simdjson::error_code error = parser.parse(text).get(root)) {
    throw refusal(fmt::format("it cannot be read as JSON ({})", simdjson::error_message(error)));
  }
  std::string_view format;
  std::int64_t version = 0;
  if (root["format"].get(format) || format != kBaselineFormat || root["version"].get(version) || version < 1) {
    throw refusal("`effarchive baseline` did not write it");
  }
  if (version > kBaselineVersion) {
    throw Error(fmt::format("{} is of version {}, newer than the version {} that this program reads", file, version,
                            kBaselineVersion),
                "upgrade effarchive, or record the baseline again with this one");
  }
  try {
    return ParseBaseline(root);
  } catch (const Error& error) {
    throw refusal(error.what());
  }
}

}  // namespace effarchive
