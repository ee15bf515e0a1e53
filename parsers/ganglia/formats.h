// Exports of Ganglia's round-robin databases. Each is read whole, and gives series of samples, never a job.
#pragma once

#include "parsers/parser.h"

namespace effarchive {

extern const Format kRrdDumpFormat;      // rrdtool dump
extern const Format kXportXmlFormat;     // rrdtool xport
extern const Format kXportJsonFormat;    // rrdtool xport --json
extern const Format kRrdFetchFormat;     // rrdtool fetch
extern const Format kGangliaCsvFormat;   // ganglia-web's CSV button
extern const Format kGangliaJsonFormat;  // ganglia-web's JSON button

}  // namespace effarchive
