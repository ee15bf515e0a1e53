// For the commands that read inputs.
#pragma once

#include "cli/command.h"
#include "ingest/ingest.h"
#include "settings/settings_file.h"

namespace effarchive {

OptionGroup InputOptions();
IngestOptions IngestOptionsOf(const Arguments& arguments, const SettingsFile& settings, const Zone& archive_zone);

IngestSummary IngestWithProgress(Archive& archive, std::span<const std::string> names, const IngestOptions& options);

// Warns of what was skipped, set aside or lacking.
void TellAboutInputs(const IngestSummary& summary);

}  // namespace effarchive
