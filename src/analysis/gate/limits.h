// What users write to say how much is too much. These throw an Error for what they cannot read.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "analysis/gate/metrics.h"

namespace effarchive {

// What the whole run is called, where a stage can be named.
inline constexpr std::string_view kWholeRun = "total";

// `[STAGE:]METRIC=VALUE`: `core_hours=500`, `align:mem_peak_bytes=16G`.
struct Maximum {
  explicit Maximum(std::string_view text);

  std::string stage{kWholeRun};
  std::size_t metric = 0;
  double value = 0;
};

// The least tolerance, however steady the baseline's runs were.
struct Floor {
  double relative, absolute;
};

class Floors {
 public:
  // `[[STAGE:]METRIC=]AMOUNT`, where the metric may be `all`: `20%`, `cpu_s=10%`, `align:mem_peak_bytes=2G`.
  // A percentage sets the relative floor, and any other amount the absolute one.
  void Set(std::string_view text);

  // A setting for the stage beats one for all stages, and then one for the metric beats one for all metrics.
  Floor Of(std::string_view stage, std::size_t metric) const;
  std::vector<std::string> NamedStages() const;

 private:
  struct Setting {
    std::string stage;
    std::optional<std::size_t> metric;
    double Floor::*part;
    double value;

    int Precedence() const { return (stage.empty() ? 0 : 2) + (metric ? 1 : 0); }
  };
  std::vector<Setting> settings_;  // In order of precedence.
};

}  // namespace effarchive
