#include "cli/commands.h"

#include "cli/options.h"

namespace effarchive {

std::span<const Command> Commands() {
  static const std::vector<Command> commands = [] {
    std::vector<Command> all{
        // clang-format off
        IngestCommand(),
        ReportCommand(),
        JobsCommand(),
        JobCommand(),
        HistCommand(),
        ReviewCommand(),
        FindingsCommand(),
        AdviseCommand(),
        BaselineCommand(),
        CheckCommand(),
        InfoCommand(),
        SqlCommand(),
        ExportCommand(),
        VerifyCommand(),
        MergeCommand(),
        ForgetCommand(),
        // clang-format on
    };
    for (Command& command : all) command.option_groups.push_back(CommonOptions());
    return all;
  }();
  return commands;
}

}  // namespace effarchive
