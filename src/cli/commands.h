#pragma once

#include <span>

#include "cli/command.h"

namespace effarchive {

// In the order of --help, each with the options that all share.
std::span<const Command> Commands();

}  // namespace effarchive
