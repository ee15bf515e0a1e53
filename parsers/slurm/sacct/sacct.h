#pragma once

#include "parsers/parser.h"

namespace effarchive {

// Every text form of sacct: delimited or a table, with its headers or with `--fields`.
extern const Format kSacctFormat;

}  // namespace effarchive
