#pragma once

#include "analysis/findings/examiner.h"
#include "analysis/verdict/site.h"
#include "archive/store/archive.h"
#include "cli/command.h"
#include "query/nodes/join.h"
#include "query/scan/scan.h"
#include "settings/settings_file.h"
#include "settings/site.h"
#include "system/stall.h"

namespace effarchive {

// What every command that reads jobs starts from.
struct JobReader {
  explicit JobReader(const Arguments& arguments);
  // From another archive than the one that the options name, unless `other_archive` is empty.
  JobReader(const Arguments& arguments, const SettingsFile& settings_file, const std::filesystem::path& other_archive);

  // "2025-11", "since 2025-11-03"; empty for all time.
  std::string NameOfWindow() const;
  // "Findings by cost, 2025-11".
  std::string TitleWithWindow(std::string_view title) const;

  // Says on standard error what a reader of the result should know: why nothing was selected, and what of the archive
  // could not be counted. `is_by_time` is for a result that places jobs in time without a window.
  void TellCaveats(bool is_empty, bool is_by_time = false) const;

  // Worked out on first use, since it reads every job.
  const Site& site() const;
  // Of those in the settings, where a misspelt one would silently do nothing. It calls site().
  void WarnOfUnknownPartitions() const;

  SettingsFile settings;
  Archive archive;
  NodeJoin nodes{archive};
  JobSource source;
  JobSource context;  // The jobs that others are judged against, for estimates and for series of failures.
  Filter filter;
  Examiner examiner;

 private:
  SiteSettings site_settings_ = SiteSettingsOf(settings);
  mutable std::optional<Site> site_;
  StallWatch stall_watch_{[this] { archive.LetWritersIn(); }};
};

}  // namespace effarchive
