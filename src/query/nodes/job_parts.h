#pragma once

#include <functional>

#include "model/job.h"

namespace effarchive {

// Calls `visit` for each run and each of its hosts, with a job of that one run and that node's part of what was held
// and used. The parts are as jobstats measured them, else equal. Its node_list is the host, kept in `hosts`; a run that
// names no host is whole, under no name.
void ForEachPartOnNode(const Job& job, TextPool& hosts, const std::function<void(const Job& part)>& visit);
// The hosts of those parts.
std::string HostListOfParts(const Job& job, const RunShare& run);
// What they read, beside the fields that it parts.
FieldSet JobPartFields();

}  // namespace effarchive
