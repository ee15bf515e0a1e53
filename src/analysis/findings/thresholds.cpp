#include "analysis/findings/thresholds.h"

#include <fmt/format.h>

#include "analysis/findings/rules.h"
#include "base/strings.h"
#include "query/filter/condition.h"

namespace effarchive {
namespace {

double ReadThreshold(const SettingsFile& file, const SettingsFile::Path& key, Unit unit, double usual) {
  const bool is_text = file.IsText(key);
  const Real value =
      is_text ? ParseQuantity(file.GetText(key).value_or(""), unit) : file.GetNumber(key).value_or(usual);
  if (!(value >= 0.0)) throw file.Wrong(key, R"(zero or more, as a number or with its unit: 75, "5m", "2G")");
  return value.value_or(0);
}

}  // namespace

Thresholds::Thresholds(const SettingsFile& settings) {
  std::vector<std::string_view> keys{"disabled", "min_elapsed_s", "gib_per_core", "cores_per_gpu"};
  for (const FindingRule& rule : FindingRules()) {
    std::vector<std::string_view> names;
    for (const auto& [name, unit, usual] : rule.test.thresholds) {
      if (name.empty() || Contains(name, ".")) continue;
      of_rules[fmt::format("{}.{}", rule.id, name)] = ReadThreshold(settings, {"findings", rule.id, name}, unit, usual);
      names.push_back(name);
    }
    settings.AllowOnly({"findings", rule.id}, names);
    keys.push_back(rule.id);
  }
  min_elapsed_s = ReadThreshold(settings, {"findings", "min_elapsed_s"}, Unit::kSeconds, min_elapsed_s);
  settings.AllowOnly({"findings"}, keys);
  disabled = settings.GetTexts({"findings", "disabled"});
  for (const std::string& id : disabled) FindFindingRule(id);
}

}  // namespace effarchive
