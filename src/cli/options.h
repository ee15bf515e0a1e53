// The options that several commands share, and what they come to.
#pragma once

#include "archive/store/archive.h"
#include "cli/command.h"
#include "query/filter/filter.h"
#include "query/group/keys.h"
#include "reports/writer.h"
#include "settings/settings_file.h"

namespace effarchive {

OptionGroup CommonOptions();
std::string ArchiveFileOf(const Arguments& arguments);
ArchiveOptions ArchiveOptionsOf(const Arguments& arguments, const SettingsFile& settings);

OptionGroup FilterOptions();
Filter FilterOf(const Arguments& arguments, const Zone& zone);
Window WindowOf(const Arguments& arguments, Zone zone);
// Of an option that may be repeated, and may list several between commas.
std::vector<std::string> NamesOf(const Arguments& arguments, std::string_view option);

// `own_formats` are those that only some commands have.
OptionGroup OutputOptions(const std::vector<std::string_view>& own_formats = {});
Destination DestinationOf(const Arguments& arguments);
// The same, whatever --format says.
Destination DestinationOf(const Arguments& arguments, const OutputFormat& format);

// For a command whose -o names something else.
Destination StandardOutputOf(const Arguments& arguments);

// The operands, each of which may list several between commas.
std::vector<std::string> IdsOf(const Arguments& arguments);

Option StageOption();
Option CompareOption();
std::optional<Window> ComparedPeriodOf(const Arguments& arguments, const GroupKeys& keys, Window own, Zone zone);

// From --config, EFFARCHIVE_CONFIG, or the site's standard path.
SettingsFile SettingsOf(const Arguments& arguments);

}  // namespace effarchive
