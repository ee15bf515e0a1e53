#pragma once

#include <span>

#include "cli/command.h"

namespace effarchive {

// Each is defined in the file of its name.
Command IngestCommand();
Command ReportCommand();
Command JobsCommand();
Command JobCommand();
Command HistCommand();
Command ReviewCommand();
Command FindingsCommand();
Command AdviseCommand();
Command BaselineCommand();
Command CheckCommand();
Command InfoCommand();
Command SqlCommand();
Command ExportCommand();
Command VerifyCommand();
Command MergeCommand();
Command ForgetCommand();

// In the order of --help, each with the options that all share.
std::span<const Command> Commands();

}  // namespace effarchive
