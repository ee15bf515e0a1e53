#pragma once

#include <map>
#include <string>
#include <vector>

#include "settings/settings_file.h"

namespace effarchive {

// The defaults, changed by the settings' [findings] table and by a [findings.RULE] table for each rule.
struct Thresholds {
  explicit Thresholds(const SettingsFile& settings = SettingsFile());

  // Slurm samples usage every 30 seconds by default, so a shorter job shows little but its start-up.
  double min_elapsed_s = 60;
  std::vector<std::string> disabled;
  std::map<std::string, double> of_rules;  // By `RULE.NAME`.
};

}  // namespace effarchive
