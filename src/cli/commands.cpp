#include "cli/commands.h"

#include "cli/options.h"

namespace effarchive {

// Every command, in the order of --help. Each is made by a function in the file of its name, in commands/.
#define EFFARCHIVE_FOR_RESEARCHERS JobCommand, JobsCommand, AdviseCommand, ProcessesCommand
#define EFFARCHIVE_FOR_STAFF                                                                                  \
  IngestCommand, ReportCommand, HistCommand, FindingsCommand, ReviewCommand, BudgetsCommand, CapacityCommand, \
      LettersCommand
#define EFFARCHIVE_FOR_PIPELINES BaselineCommand, CheckCommand
#define EFFARCHIVE_FOR_ARCHIVES InfoCommand, SqlCommand, ExportCommand, VerifyCommand, MergeCommand, ForgetCommand

using MakeCommand = Command();
MakeCommand EFFARCHIVE_FOR_RESEARCHERS, EFFARCHIVE_FOR_STAFF, EFFARCHIVE_FOR_PIPELINES, EFFARCHIVE_FOR_ARCHIVES;

std::span<const Command> Commands() {
  static const std::vector<Command> commands = [] {
    std::vector<Command> all;
    const auto add = [&](std::string_view readers, std::initializer_list<MakeCommand*> makers) {
      for (MakeCommand* make : makers) {
        all.emplace_back(make()).readers = readers;
        all.back().option_groups.push_back(CommonOptions());
      }
    };
    add("For a researcher", {EFFARCHIVE_FOR_RESEARCHERS});
    add("For a centre's staff", {EFFARCHIVE_FOR_STAFF});
    add("For a pipeline's owner", {EFFARCHIVE_FOR_PIPELINES});
    add("To look after an archive", {EFFARCHIVE_FOR_ARCHIVES});
    return all;
  }();
  return commands;
}

}  // namespace effarchive
