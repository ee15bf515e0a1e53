#pragma once

#include "analysis/findings/thresholds.h"
#include "settings/settings_file.h"

namespace effarchive {

// The defaults, changed by the [findings] table and by a [findings.ID] table for each rule.
Thresholds ThresholdsOf(const SettingsFile& settings);

}  // namespace effarchive
