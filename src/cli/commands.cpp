#include "cli/commands.h"

#include "cli/options.h"

namespace effarchive {

// Every command, in the order of --help. Each is made by a function in the file of its name, in commands/.
#define EFFARCHIVE_COMMANDS                                                                                           \
  IngestCommand, ReportCommand, JobsCommand, JobCommand, HistCommand, ReviewCommand, BudgetsCommand, CapacityCommand, \
      FindingsCommand, AdviseCommand, LettersCommand, ProcessesCommand, BaselineCommand, CheckCommand, InfoCommand,   \
      SqlCommand, ExportCommand, VerifyCommand, MergeCommand, ForgetCommand

using MakeCommand = Command();
MakeCommand EFFARCHIVE_COMMANDS;

std::span<const Command> Commands() {
  static const std::vector<Command> commands = [] {
    std::vector<Command> all;
    for (MakeCommand* make : {EFFARCHIVE_COMMANDS}) all.emplace_back(make()).option_groups.push_back(CommonOptions());
    return all;
  }();
  return commands;
}

}  // namespace effarchive
