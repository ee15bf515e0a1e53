#pragma once

namespace effarchive {

// Asks that the memory which this thread allocates next lie in huge pages. Records wait in tens of megabytes, where
// looking up small pages costs 4% of an ingest. Only a thread's first call does anything.
void PreferHugePages();

}  // namespace effarchive
