#pragma once

#include "analysis/analysed_archive.h"
#include "cli/command.h"
#include "cli/job_origin.h"
#include "query/scan/job_detail.h"
#include "reports/writer.h"
#include "system/stall.h"

namespace effarchive {

// What every command that reads jobs starts from: the jobs and the filter that the options name.
struct JobReader : JobOrigin, AnalysedArchive {
  explicit JobReader(const Arguments& arguments, JobWish wish = {});
  JobReader(const Arguments& arguments, const SettingsFile& settings_file, JobWish wish);

  // Throws an Error if the id names no selected job. It names one exactly, unless the caller `takes_any`.
  JobDetail FindJob(const std::string& id, bool takes_any = false);

  // The window, with an open end where the archive's jobs end. Without a window, it is an Error about `purpose`.
  Window PeriodFor(std::string_view purpose) const;

  // "2025-11", "since 2025-11-03"; empty for all time.
  std::string NameOfWindow() const { return DescribeWindow(filter.window, archive.zone()); }
  // Without a window, a page names the days that the archive covers, since it is passed on without its command.
  std::string PeriodIn(const OutputFormat& format) const;
  // "Findings by waste, 2025-11".
  std::string TitleFor(const OutputFormat& format, std::string_view title) const;

  // The usual keys, the levels of the tree of accounts, and the attributes that the settings name.
  GroupKeys FindKeys(std::string_view comma_separated) const;
  std::span<const GroupKey> SiteKeys() const;

  // Says on standard error what a reader of the result should know: why nothing was selected, and what of the archive
  // could not be counted. `is_by_time` is for a result that places jobs in time without a window.
  void TellCaveats(bool is_empty, bool is_by_time = false) const;
  void WarnOfUnknownNames() const;
  // In the window, and in the one that it is compared with.
  void WarnOfMissingDays(Window compared) const;

  Filter filter;

 private:
  GroupKey stage_key_;  // As --stage has it.
  mutable std::optional<std::vector<GroupKey>> site_keys_;
  StallWatch stall_watch_{[this] { archive.LetWritersIn(); }};
};

}  // namespace effarchive
