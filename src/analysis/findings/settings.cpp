#include "analysis/findings/settings.h"

#include <array>

#include "analysis/findings/rules.h"
#include "query/filter/condition.h"

namespace effarchive {
namespace {

constexpr auto kSettingsOfAllRules = std::to_array<ThresholdSetting>({
    {"min_elapsed_s", Unit::kSeconds, &Thresholds::min_elapsed_s},
    {"gib_per_core", Unit::kNumber, &Thresholds::gib_per_core},
    {"cores_per_gpu", Unit::kNumber, &Thresholds::cores_per_gpu},
});

// Reads the table at `path`, which may hold `other_keys` too.
void ReadThresholds(const SettingsFile& file, const SettingsFile::Path& path,
                    std::span<const ThresholdSetting> settings, std::vector<std::string_view> other_keys,
                    Thresholds& thresholds) {
  for (const ThresholdSetting& setting : settings) {
    other_keys.push_back(setting.name);
    SettingsFile::Path key = path;
    key.push_back(setting.name);
    const bool is_text = file.IsText(key);
    const Real value = is_text ? ParseQuantity(file.GetText(key).value_or(""), setting.unit) : file.GetNumber(key);
    if (!value && !is_text) continue;
    if (!(value >= 0.0)) throw file.Wrong(key, R"(zero or more, as a number or with its unit: 75, "5m", "2G")");
    thresholds.*setting.value = value.value_or(0);
  }
  file.AllowOnly(path, other_keys);
}

}  // namespace

Thresholds ThresholdsOf(const SettingsFile& settings) {
  Thresholds thresholds;
  if (settings.Keys({"findings"}).empty()) return thresholds;
  std::vector<std::string_view> keys{"disabled"};
  for (const FindingRule& rule : FindingRules()) {
    ReadThresholds(settings, {"findings", rule.id}, rule.settings, {}, thresholds);
    keys.push_back(rule.id);
  }
  ReadThresholds(settings, {"findings"}, kSettingsOfAllRules, keys, thresholds);
  if (thresholds.gib_per_core == 0) throw settings.Wrong({"findings", "gib_per_core"}, "more than zero");
  thresholds.disabled = settings.GetTexts({"findings", "disabled"});
  return thresholds;
}

}  // namespace effarchive
