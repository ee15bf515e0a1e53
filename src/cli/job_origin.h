// Where a command's jobs come from: the archive, or else a temporary one of --read's files and the scheduler's answers.
#pragma once

#include <optional>

#include "archive/store/archive.h"
#include "cli/command.h"
#include "ingest/ingest.h"
#include "reports/temporary_folder.h"
#include "settings/settings_file.h"

namespace effarchive {

// --read, and --live for the commands that can ask the scheduler.
OptionGroup SourceOptions();
OptionGroup LiveSourceOptions();

struct JobWish {
  std::vector<std::string> inputs;  // Beside those of --read.
  bool can_ask = false;             // The scheduler, also unbidden where there is no archive.
  std::vector<std::string> ids;
};

class JobOrigin {
 public:
  JobOrigin(const Arguments& arguments, const SettingsFile& settings, JobWish wish);

  const ArchiveOptions& archive_options() const { return options_; }
  bool is_archive() const { return !folder_; }
  // For messages: the archive's path, "the inputs" or "the scheduler's answer".
  const std::string& origin_name() const { return name_; }
  // Whose jobs the scheduler was asked for, since it may have given others' too.
  const std::vector<std::string>& users_asked_for() const { return users_; }
  bool saw_cached_tasks() const { return saw_cached_tasks_; }

 private:
  void Read(Archive& archive, const std::vector<std::string>& inputs, const IngestOptions& options);
  std::vector<std::string> Ask(const Arguments& arguments, const Archive& so_far, const JobWish& wish);

  ArchiveOptions options_;
  std::optional<TemporaryFolder> folder_;
  std::string name_;
  std::vector<std::string> users_;
  bool saw_cached_tasks_ = false;
};

}  // namespace effarchive
