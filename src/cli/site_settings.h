#pragma once

#include "cli/settings_file.h"
#include "model/site_settings.h"

namespace effarchive {

// Reads [partitions], [departments], [ranking] and [rates]. Throws an Error for a setting that makes no sense.
SiteSettings SiteSettingsOf(const SettingsFile& file);

}  // namespace effarchive
