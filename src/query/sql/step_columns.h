// The one table of a step's columns, for SQL, export and a job's page.
#pragma once

#include <span>

#include "base/zone.h"
#include "model/job.h"
#include "model/rules/runs.h"
#include "result/table.h"

namespace effarchive {

struct StepColumn {
  Heading heading;
  Cell (*read)(const StepOfJob& of);  // A stamp is in seconds since the epoch.
};

std::span<const StepColumn> StepColumns();

// The cell as a table holds it, with a stamp in wall time.
Cell ReadCell(const StepColumn& column, const StepOfJob& step, Zone& zone);

}  // namespace effarchive
