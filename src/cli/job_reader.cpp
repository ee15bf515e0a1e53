#include "cli/job_reader.h"

#include <fmt/format.h>

#include "analysis/pages/archive_info.h"
#include "base/calendar.h"
#include "base/quantity.h"
#include "cli/console.h"
#include "cli/options.h"
#include "query/scan/data_days.h"

namespace effarchive {

JobReader::JobReader(const Arguments& arguments, JobWish wish)
    : JobReader(arguments, SettingsOf(arguments), std::move(wish)) {}

JobReader::JobReader(const Arguments& arguments, const SettingsFile& settings_file, JobWish wish)
    : JobOrigin(arguments, settings_file, std::move(wish)),
      AnalysedArchive(archive_options(), settings_file),
      filter(FilterOf(arguments, archive.zone())) {
  if (!users_asked_for().empty()) filter.RequireAnyOf(&Job::user, users_asked_for());
}

JobDetail JobReader::FindJob(const std::string& id, bool takes_any) {
  // One job must not take longer to show as the archive grows.
  Filter by_id;
  by_id.ids.emplace_back(id);
  context.NarrowToNeighbourhood(by_id);
  std::optional<JobDetail> detail = FindJobDetail(source, filter, id, takes_any);
  if (!detail) throw Error(fmt::format("there is no job {} in {}", id, origin_name()));
  return std::move(*detail);
}

Window JobReader::PeriodFor(std::string_view purpose) const {
  Window period = filter.window;
  if (period.IsAllTime())
    throw Error(fmt::format("{} needs a period", purpose), "give --month last, --month 2025-11, --quarter or --since");
  Zone zone = archive.zone();
  const DaySpan days = DaysOf(site().span(), zone);
  if (period.since == -Window::kOpen) period.since = std::min(zone.ToEpoch(days.first), period.until - kDay);
  if (period.until == Window::kOpen) period.until = std::max(zone.ToEpoch(days.last + kDay), period.since + kDay);
  return period;
}

void JobReader::WarnOfUnknownNames() const {
  if (!is_archive()) return;  // A few jobs are not expected to have them all.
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
    Tell("note", fmt::format("no jobs match{}; {} {}{}", window.empty() ? "" : fmt::format(" ({})", window),
                             is_archive() ? "the archive holds" : "what was read holds",
                             Plural(manifest.CountJobs(), "job"), period));
  }
  const std::int64_t undated = manifest.CountUndatedJobs();
  if (undated > 0 && (is_by_time || !filter.window.IsAllTime())) {
    Warn(
        fmt::format("left out {}: a job without Submit, Start or End is in no window", Plural(undated, "undated job")));
  }
  if (manifest.rejected_lines > 0 && is_archive()) {
    Warn(fmt::format("ingest set aside {} that it could not read; `effarchive info` says which",
                     Plural(manifest.rejected_lines, "line")));
  }
  for (const std::string& doubt : DescribeDoubts({.ambiguous_records = manifest.SumDoubts().ambiguous_records}))
    Warn(doubt);
}

}  // namespace effarchive
