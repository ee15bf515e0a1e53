// Shows a Relation to SQLite as a virtual table. A query decodes only the columns that it names, and a join on job_id
// only the segments that hold its jobs, each once.
#pragma once

#include <exception>
#include <string>

#include "query/sql/relations.h"

struct sqlite3;

namespace effarchive {

// `("job_id" TEXT, "cpus" INTEGER, ...)`. Stamps are ISO text, and durations REAL.
std::string SqlColumnsOf(const Relation& relation);

// Makes the relation a table of its own name. An exception cannot pass through SQLite, so one that reading throws is
// kept in `failure`. Both must outlast the connection. Returns SQLite's status.
int AddSqlTable(sqlite3* connection, const Relation& relation, std::exception_ptr& failure);

}  // namespace effarchive
