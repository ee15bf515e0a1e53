#pragma once

#include "analysis/analysed_archive.h"
#include "cli/command.h"
#include "cli/job_origin.h"
#include "query/scan/job_detail.h"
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
  // "Findings by cost, 2025-11".
  std::string TitleWithWindow(std::string_view title) const;

  // Says on standard error what a reader of the result should know: why nothing was selected, and what of the archive
  // could not be counted. `is_by_time` is for a result that places jobs in time without a window.
  void TellCaveats(bool is_empty, bool is_by_time = false) const;
  void WarnOfUnknownNames() const;

  Filter filter;

 private:
  StallWatch stall_watch_{[this] { archive.LetWritersIn(); }};
};

}  // namespace effarchive
