#pragma once

#include "query/scan/job_detail.h"
#include "result/document.h"

namespace effarchive {

// One job: who and when, its efficiencies as bars, its attempts and its steps. People are shown `most_rows` of each.
// Without that bound the page has them all, and makes their rows when it is written, so `detail` must outlast it.
Document JobPage(const JobDetail& detail, Zone zone, Number most_rows);

// "These are the first 100 of 5,000 steps", and how to get the rest.
Paragraph NoteOfRest(std::int64_t shown, std::int64_t all, std::string_view noun);

}  // namespace effarchive
