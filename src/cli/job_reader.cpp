#include "cli/job_reader.h"

#include <fmt/format.h>

#include <ctime>

#include "analysis/pages/archive_info.h"
#include "base/calendar.h"
#include "base/quantity.h"
#include "base/strings.h"
#include "cli/console.h"
#include "cli/options.h"
#include "parsers/site/sheet.h"
#include "query/group/stages.h"
#include "query/scan/data_days.h"
#include "system/small_file.h"

namespace effarchive {

JobReader::JobReader(const Arguments& arguments, JobWish wish)
    : JobReader(arguments, SettingsOf(arguments), std::move(wish)) {}

JobReader::JobReader(const Arguments& arguments, const SettingsFile& settings_file, JobWish wish)
    : JobOrigin(arguments, settings_file, std::move(wish)),
      AnalysedArchive(archive_options(), settings_file),
      filter(FilterOf(arguments, archive.zone())),
      stage_key_(StageKey({arguments.Get("stage").value_or("")})) {
  if (!users_asked_for().empty()) filter.RequireAnyOf(&Job::user, users_asked_for());
  window_of_parts = filter.window;
  if (!arguments.Has("department")) return;
  filter.Require(
      {&Job::account, &Job::cluster}, [&tree = accounts(), names = NamesOf(arguments, "department")](const Job& job) {
        return std::ranges::any_of(
            names, [&](const std::string& name) { return tree.IsUnder(name, job.account.view(), job.cluster.view()); });
      });
}

GroupKeys JobReader::FindKeys(std::string_view comma_separated) const {
  GroupKeys keys = FindGroupKeys(comma_separated, [this] { return SiteKeys(); });
  std::ranges::replace(keys, FindGroupKeys("stage").front(), &stage_key_);
  return keys;
}

std::span<const GroupKey> JobReader::SiteKeys() const {
  if (site_keys_) return *site_keys_;
  std::vector<GroupKey>& keys = site_keys_.emplace(accounts().LevelKeys());
  settings.AllowOnly({"attributes"}, SplitList("accounts,users"));
  for (const auto& [setting, owners] : {std::pair("accounts", "account,project"), {"users", "user,login,username"}}) {
    const std::optional<std::string> file = settings.GetFile({"attributes", setting});
    if (!file) continue;
    const std::string text = ReadSmallFile(*file, /*most_mebibytes=*/32), owner(SplitList(owners).front());
    for (GroupKey& key : BlamingPlace(
             *file, [&, names = owners] { return accounts().AttributeKeys(ParseSheet(text, names), owner); })) {
      Heading& heading = key.column.heading;
      const auto is_same = [&](const GroupKey& other) { return other.heading().name == heading.name; };
      if (std::ranges::count(GroupKeyNames(), heading.name) > 0 || std::ranges::any_of(keys, is_same))
        heading = {fmt::format("{}_{}", owner, heading.name), fmt::format("{} of the {}", heading.title, owner)};
      keys.push_back(std::move(key));
    }
  }
  return keys;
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

void JobReader::WarnOfMissingDays(Window compared) const {
  Zone zone = archive.zone();
  for (const Window window : {compared, filter.window.Within({.until = std::time(nullptr)})}) {
    if (window.since == -Window::kOpen || window.Seconds() == 0) continue;
    Filter everything;
    everything.window = window;
    if (const std::int64_t missing = CountDays(DaysWithout(DaysWithData(source, everything), DaysOf(window, zone)))) {
      Warn(fmt::format("{} has {} without data, which the changes do not allow for", DescribeWindow(window, zone),
                       Plural(missing, "day")));
    }
  }
}

std::string JobReader::PeriodIn(const OutputFormat& format) const {
  const Number first = archive.manifest().FirstMoment(), last = archive.manifest().LastMoment();
  if (!filter.window.IsAllTime() || !format.IsPage() || !first) return NameOfWindow();
  Zone zone = archive.zone();
  return fmt::format("{} to {}", FormatDay(zone.ToWall(*first)), FormatDay(zone.ToWall(*last)));
}

std::string JobReader::TitleFor(const OutputFormat& format, std::string_view title) const {
  const std::string period = PeriodIn(format);
  return fmt::format("{}{}{}", title, period.empty() ? "" : ", ", period);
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
