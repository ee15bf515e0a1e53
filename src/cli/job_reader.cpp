#include "cli/job_reader.h"

#include <fmt/format.h>

#include "analysis/pages/archive_info.h"
#include "base/calendar.h"
#include "base/quantity.h"
#include "cli/console.h"
#include "cli/options.h"

namespace effarchive {

JobReader::JobReader(const Arguments& arguments) : JobReader(arguments, SettingsOf(arguments)) {}

JobReader::JobReader(const Arguments& arguments, const SettingsFile& settings_file,
                     const std::optional<ArchiveOptions>& other)
    : AnalysedArchive(other ? *other : ArchiveOptionsOf(arguments, settings_file), settings_file),
      filter(FilterOf(arguments, archive.zone())) {}

void JobReader::WarnOfUnknownNames() const {
  for (const std::string& name : UnknownNames()) {
    Warn(fmt::format("the settings name {}, which no job of the archive has", name));
  }
}

std::string JobReader::TitleWithWindow(std::string_view title) const {
  return filter.window.IsAllTime() ? std::string(title) : fmt::format("{}, {}", title, NameOfWindow());
}

void JobReader::TellCaveats(bool is_empty, bool is_by_time) const {
  const Manifest& manifest = archive.manifest();
  if (is_empty) {
    Zone zone = archive.zone();
    const std::string window = NameOfWindow();
    const Number first = manifest.FirstMoment(), last = manifest.LastMoment();
    const std::string period =
        first ? fmt::format(", from {} to {}", FormatDay(zone.ToWall(*first)), FormatDay(zone.ToWall(*last))) : "";
    Tell("note",
         fmt::format("no jobs match{}; the archive holds {}{}", window.empty() ? "" : fmt::format(" ({})", window),
                     Plural(manifest.CountJobs(), "job"), period));
  }
  const std::int64_t undated = manifest.CountUndatedJobs();
  if (undated > 0 && (is_by_time || !filter.window.IsAllTime())) {
    Warn(
        fmt::format("left out {}: a job without Submit, Start or End is in no window", Plural(undated, "undated job")));
  }
  if (manifest.rejected_lines > 0) {
    Warn(fmt::format("ingest set aside {} that it could not read; `effarchive info` says which",
                     Plural(manifest.rejected_lines, "line")));
  }
  for (const std::string& doubt : DescribeDoubts({.ambiguous_records = manifest.SumDoubts().ambiguous_records}))
    Warn(doubt);
}

}  // namespace effarchive
