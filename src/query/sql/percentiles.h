#pragma once

struct sqlite3;

namespace effarchive {

// Adds median(X) and percentile(X, P), with P from 0 to 100, as later versions of SQLite have them. Returns a status.
int AddPercentileFunctions(sqlite3* connection);

}  // namespace effarchive
