// What PBS Professional and OpenPBS ("Pro") and Torque write. Each format gathers a job's attributes
// (attributes.h), and a PbsJobReader makes the record.
#pragma once

#include "parsers/parser.h"

namespace effarchive {

extern const Format kPbsAccountingFormat;  // server_priv/accounting/YYYYMMDD
extern const Format kQstatFullFormat;      // qstat -f
extern const Format kQstatDsvFormat;       // qstat -f -F dsv
extern const Format kQstatJsonFormat;      // qstat -f -F json
extern const Format kQstatXmlFormat;       // Torque's qstat -x
extern const Format kQstatTableFormat;     // qstat, qstat -a, -n, -s, -t, -w

}  // namespace effarchive
