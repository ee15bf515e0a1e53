// What IBM Spectrum LSF and OpenLava write. See docs/lsf.md.
#pragma once

#include "parsers/parser.h"

namespace effarchive {

extern const Format kLsfAccountingFormat;  // lsb.acct

}  // namespace effarchive
