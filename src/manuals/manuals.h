// The man page and the shells' completion, made at build time from the tables that --help reads.
#pragma once

#include <string>

namespace effarchive {

std::string ManPage();
std::string BashCompletion();
std::string ZshCompletion();

}  // namespace effarchive
