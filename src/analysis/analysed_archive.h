#pragma once

#include "analysis/accounts/tree.h"
#include "analysis/verdict/judge.h"
#include "query/nodes/join.h"
#include "settings/site.h"

namespace effarchive {

// An archive opened for reading, whose jobs also have the fields that depend on other jobs, on nodes or on settings.
struct AnalysedArchive {
  AnalysedArchive(const ArchiveOptions& options, SettingsFile settings_file);

  // Worked out on first use, since it reads every job.
  const Site& site() const { return site_ ? *site_ : site_.emplace(context, site_settings); }
  const Judge& judge() const { return judge_ ? *judge_ : judge_.emplace(context, site(), thresholds); }
  const AccountTree& accounts() const { return accounts_ ? *accounts_ : accounts_.emplace(archive, site_settings); }

  // Such as "the partition 'x'": those that the settings name and no job has, where a misspelt one would silently do
  // nothing. It reads every job.
  std::set<std::string> UnknownNames() const;

  SettingsFile settings;
  Archive archive;
  SiteSettings site_settings = SiteSettingsOf(settings);
  NodeJoin nodes{archive};
  JobSource source{archive};
  JobSource context{archive};  // The jobs that others are judged against, for estimates and for series of failures.
  Thresholds thresholds{settings};
  Window window_of_parts;  // That of the jobs' `window_` columns.

 private:
  mutable std::optional<AccountTree> accounts_;
  mutable std::optional<Site> site_;
  mutable std::optional<Judge> judge_;
};

}  // namespace effarchive
