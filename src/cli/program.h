#pragma once

#include <string>
#include <vector>

#include "cli/command.h"

namespace effarchive {

// Runs the command that `words` name. This is the one place where a failure becomes a message.
ExitStatus RunProgram(std::vector<std::string> words);

}  // namespace effarchive
