#pragma once

namespace effarchive {

// Asks that the memory which this thread allocates next lie in huge pages. Small ones cost 4% of an ingest, and a fifth
// of a histogram. Only a thread's first call does anything.
void PreferHugePages();

}  // namespace effarchive
