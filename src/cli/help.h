#pragma once

#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "cli/command.h"

namespace effarchive {

std::string ProgramHelp();
std::string CommandHelp(const Command& command);

// Terms with their meanings, set in two columns under a title.
using Glossary = std::vector<std::pair<std::string, std::string_view>>;
std::string FormatGlossary(std::string_view title, const Glossary& entries);

}  // namespace effarchive
