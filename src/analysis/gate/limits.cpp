#include "analysis/gate/limits.h"

#include <fmt/format.h>

#include <algorithm>

#include "base/error.h"
#include "base/strings.h"
#include "query/filter/condition.h"

namespace effarchive {
namespace {

constexpr double kUsualRelativeFloor = 0.15;

struct LimitParts {
  std::string_view stage, metric, amount;
};

// A stage's name may hold both signs, so the text is cut from its end.
LimitParts SplitLimit(std::string_view text) {
  const auto take_after_last = [&](char sign) {
    const std::size_t at = text.rfind(sign);
    const std::string_view tail = at == std::string_view::npos ? text : text.substr(at + 1);
    text = text.substr(0, at == std::string_view::npos ? 0 : at);
    return Trim(tail);
  };
  const std::string_view amount = take_after_last('=');
  const std::string_view metric = take_after_last(':');
  return {Trim(text), metric, amount};
}

}  // namespace

Maximum::Maximum(std::string_view text) {
  const LimitParts parts = SplitLimit(text);
  const auto unreadable = [&] {
    return Error(fmt::format("cannot read the maximum '{}'", text),
                 "maximums look like core_hours=500, elapsed_s=12h or align:mem_peak_bytes=16G");
  };
  if (parts.metric.empty()) throw unreadable();
  if (!parts.stage.empty()) stage = parts.stage;
  metric = FindGateMetric(parts.metric);
  value = ParseQuantity(parts.amount, kGateMetrics[metric].unit).value_or(-1);
  if (value < 0) throw unreadable();
}

void Floors::Set(std::string_view text) {
  const LimitParts parts = SplitLimit(text);
  const bool is_relative = parts.amount.ends_with('%');
  Setting setting{std::string(parts.stage), std::nullopt, is_relative ? &Floor::relative : &Floor::absolute, -1};
  if (!parts.metric.empty() && parts.metric != "all") setting.metric = FindGateMetric(parts.metric);
  if (is_relative) {
    setting.value = ParseQuantity(parts.amount, Unit::kPercent).value_or(-1) / 100;
  } else if (setting.metric) {
    setting.value = ParseQuantity(parts.amount, kGateMetrics[*setting.metric].unit).value_or(-1);
  }
  if (setting.value < 0) {
    throw Error(fmt::format("cannot read the tolerance '{}'", text),
                "tolerances look like 20%, cpu_s=10%, align:all=30% or align:mem_peak_bytes=2G");
  }
  settings_.insert(std::ranges::upper_bound(settings_, setting.Precedence(), {}, &Setting::Precedence), setting);
}

Floor Floors::Of(std::string_view stage, std::size_t metric) const {
  Floor floor{kUsualRelativeFloor, kGateMetrics[metric].absolute_floor};
  for (const Setting& setting : settings_) {
    if ((setting.stage.empty() || setting.stage == stage) && setting.metric.value_or(metric) == metric) {
      floor.*setting.part = setting.value;
    }
  }
  return floor;
}

std::vector<std::string> Floors::NamedStages() const {
  std::vector<std::string> stages;
  for (const Setting& setting : settings_) {
    if (!setting.stage.empty()) stages.push_back(setting.stage);
  }
  return stages;
}

}  // namespace effarchive
