#include "analysis/gate/baseline_file.h"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <simdjson.h>

#include <algorithm>
#include <filesystem>

#include "base/error.h"
#include "base/unicode.h"

namespace effarchive {
namespace {

constexpr std::string_view kBaselineFormat = "effarchive baseline";
constexpr std::int64_t kBaselineVersion = 2;
constexpr std::string_view kFirstSuffix = ".first", kCountsFromSuffix = ".counts_from";
constexpr const char* kRecordHint = "record one with `effarchive baseline RUN... -o footprint.json`";

// `first` and `counts_from` are left out where they follow from the values.
std::string FormatStage(const StageBaseline& stage, std::string_view margin) {
  std::vector<std::string> lines;
  for (std::size_t i = 0; i < kGateMetrics.size(); ++i) {
    const MetricHistory& history = stage[i];
    if (std::ranges::none_of(history.values, &Real::has_value)) continue;
    std::vector<std::string> values(history.values.size());
    std::ranges::transform(history.values, values.begin(),
                           [](Real value) { return value ? fmt::to_string(*value) : "null"; });
    const std::string start = fmt::format(R"({}  "{})", margin, kGateMetrics[i].name);
    lines.push_back(fmt::format(R"({}": [{}])", start, fmt::join(values, ", ")));
    if (history.first != history.Counted())
      lines.push_back(fmt::format(R"({}{}": [{}])", start, kFirstSuffix, fmt::join(history.first, ", ")));
    if (history.counts_from > 0)
      lines.push_back(fmt::format(R"({}{}": {})", start, kCountsFromSuffix, history.counts_from));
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

std::vector<Real> ParseValues(simdjson::simdjson_result<simdjson::dom::element> part, const std::string& place) {
  std::vector<Real> values;
  for (simdjson::dom::element item : BaselinePart<simdjson::dom::array>(part, place)) {
    values.push_back(item.is_null() ? Real() : item.is_number() ? double(item) : -1);
    if (values.back().value_or(0) < 0)
      throw Error(fmt::format("'{}' must be a number of zero or more for each run", place));
  }
  return values;
}

// Version 1 has the values in ascending order. The outermost are put first, so that --keep leaves the most usual.
std::vector<Real> WithOutermostFirst(std::vector<Real> values, std::size_t runs) {
  std::ranges::sort(values);
  std::vector<Real> ordered(runs - std::min(runs, values.size()));
  for (std::size_t i = 0; i < values.size(); ++i)
    ordered.push_back(values[i % 2 == 0 ? i / 2 : values.size() - 1 - i / 2]);
  return ordered;
}

StageBaseline ParseStage(simdjson::dom::object metrics, std::string_view name, std::size_t runs, std::int64_t version) {
  StageBaseline stage;
  for (MetricHistory& history : stage) history.values.resize(runs);
  for (const simdjson::dom::key_value_pair metric : metrics) {
    if (metric.key.ends_with(kFirstSuffix) || metric.key.ends_with(kCountsFromSuffix)) continue;
    const std::string key(metric.key), place = fmt::format("{}: {}", name, key);
    MetricHistory& history = stage[FindGateMetric(key)];
    history.values = ParseValues(metrics[key], place);
    if (version == 1) history.values = WithOutermostFirst(history.values, runs);
    if (const auto from = metrics[key + std::string(kCountsFromSuffix)]; !from.error())
      history.counts_from = BaselinePart<std::uint64_t>(from, place);
    if (history.values.size() != runs || history.counts_from >= runs ||
        std::ranges::none_of(history.values, &Real::has_value))
      throw Error(fmt::format("'{}' must be a number of zero or more for each run", place));
    const auto first = metrics[key + std::string(kFirstSuffix)];
    history.first = first.error() ? history.Counted() : MetricHistory{ParseValues(first, place)}.Counted();
  }
  if (std::ranges::none_of(stage[FindGateMetric("jobs")].values, &Real::has_value))
    throw Error(fmt::format("'{}' has no count of jobs", name));
  return stage;
}

std::vector<BaselineRun> ParseRuns(simdjson::dom::element root, std::int64_t version) {
  constexpr std::size_t kLongestHistory = 100'000;
  const auto count = BaselinePart<std::uint64_t>(root["runs"], "runs");
  if (count == 0 || count > kLongestHistory) throw Error(fmt::format("'runs' must be from 1 to {}", kLongestHistory));
  if (version == 1) return std::vector<BaselineRun>(count);
  std::vector<BaselineRun> runs;
  for (simdjson::dom::element run : BaselinePart<simdjson::dom::array>(root["history"], "history")) {
    const auto text = [&](const char* name) { return std::string(BaselinePart<std::string_view>(run[name], name)); };
    runs.push_back({text("label"), text("date"), text("fingerprint")});
  }
  if (runs.size() != count) throw Error("'history' must have a line for each run");
  return runs;
}

// Version 1 has every sum, so one that it lacks was lost in an edit or a merge.
void RequireSums(const StageBaseline& stage, std::string_view name, MetricSet metrics) {
  for (std::size_t i = 0; i < kGateMetrics.size(); ++i) {
    if (metrics[i] && kGateMetrics[i].kind == GateMetric::Kind::kSum && stage[i].first.empty()) {
      throw Error(fmt::format("'{}' has no {}", name, kGateMetrics[i].name));
    }
  }
}

Baseline ParseBaseline(simdjson::dom::element root, std::int64_t version) {
  using simdjson::dom::object;
  Baseline baseline{.naming = {std::string(BaselinePart<std::string_view>(root["stage_pattern"], "stage_pattern")),
                               version == 1 || BaselinePart<std::int64_t>(root["stage_rules"], "stage_rules") == 1},
                    .metrics = {},
                    .runs = ParseRuns(root, version)};
  for (simdjson::dom::element metric : BaselinePart<simdjson::dom::array>(root["metrics"], "metrics")) {
    baseline.metrics.set(FindGateMetric(metric.is_string() ? std::string_view(metric) : ""));
  }
  baseline.total = ParseStage(BaselinePart<object>(root["total"], "total"), "total", baseline.runs.size(), version);
  if (version == 1) RequireSums(baseline.total, "total", baseline.metrics);
  for (const simdjson::dom::key_value_pair stage : BaselinePart<object>(root["stages"], "stages")) {
    const object metrics =
        stage.value.is_object() ? object(stage.value) : throw Error(fmt::format("'{}' is no object", stage.key));
    const auto [entry, is_new] =
        baseline.stages.emplace(stage.key, ParseStage(metrics, stage.key, baseline.runs.size(), version));
    if (!is_new) throw Error(fmt::format("the stage '{}' is there twice", stage.key));
    if (version == 1) RequireSums(entry->second, stage.key, baseline.metrics);
  }
  if (baseline.stages.empty() || baseline.metrics.none()) throw Error("it has no stages or no metrics");
  return baseline;
}

}  // namespace

std::string FormatBaseline(const Baseline& baseline) {
  std::vector<std::string> metrics, history, stages;
  for (std::size_t i = 0; i < kGateMetrics.size(); ++i) {
    if (baseline.metrics[i]) metrics.push_back(JsonString(kGateMetrics[i].name));
  }
  history.reserve(baseline.runs.size());
  for (const BaselineRun& run : baseline.runs) {
    history.push_back(fmt::format(R"(    {{"label": {}, "date": {}, "fingerprint": {}}})", JsonString(run.label),
                                  JsonString(run.date), JsonString(run.fingerprint)));
  }
  stages.reserve(baseline.stages.size());
  for (const auto& [name, stage] : baseline.stages) {
    stages.push_back(fmt::format("    {}: {}", JsonString(name), FormatStage(stage, "    ")));
  }
  return fmt::format(R"({{
  "format": "{}",
  "version": {},
  "stage_pattern": {},
  "stage_rules": {},
  "metrics": [{}],
  "runs": {},
  "history": [
{}
  ],
  "total": {},
  "stages": {{
{}
  }}
}}
)",
                     kBaselineFormat, kBaselineVersion, JsonString(baseline.naming.pattern),
                     baseline.naming.is_of_version_1 ? 1 : 2, fmt::join(metrics, ", "), baseline.runs.size(),
                     fmt::join(history, ",\n"), FormatStage(baseline.total, "  "), fmt::join(stages, ",\n"));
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
    return ParseBaseline(root, version);
  } catch (const Error& error) {
    throw refusal(error.what());
  }
}

}  // namespace effarchive
