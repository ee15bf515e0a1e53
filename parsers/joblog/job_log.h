// Files in which summaries of jobs stand among any other text: jobs' logs, mailboxes, saved terminal sessions.
#pragma once

#include "parsers/parser.h"

namespace effarchive {

// A long file that is read whole: one with a summary near its start, which may hold thousands, or one with a footer
// that is longer than its tail.
extern const Format kSummariesFormat;
// Any other file that is surely a log or holds a summary. A long one is read at its ends only.
extern const Format kJobLogFormat;
// The same for a file that only its name suggests is a log, which every other format is offered first.
extern const Format kLikelyJobLogFormat;

}  // namespace effarchive
