#include "analysis/advice/replay.h"

namespace effarchive {
namespace {

// Adds what was held before, less what would be held now, if both are known.
void AddFreed(Real& freed, Real held, double hours, Real advised, double advised_hours) {
  if (held && advised) freed = freed.value_or(0) + *held * hours - *advised * advised_hours;
}

}  // namespace

Replay ReplayRequest(const SizedRequest& request, std::span<const PastRun> runs) {
  Replay replay;
  if (!request.mem_bytes && !request.time_limit_s) return replay;
  for (const PastRun& run : runs) {
    if (run.state != State::kCompleted) continue;
    ++replay.runs;
    const double seconds = SecondsOn(request.cpus, run);
    if ((request.mem_bytes && run.mem_needed_bytes > request.mem_bytes) ||
        (request.time_limit_s && seconds > static_cast<double>(*request.time_limit_s))) {
      ++replay.killed;
      continue;
    }
    const double hours = Divide(run.elapsed_s, kHour).value_or(0), new_hours = seconds / kHour;
    AddFreed(replay.freed_core_hours, Divide(run.shape.cpus, 1), hours, Divide(request.cpus, 1), new_hours);
    AddFreed(replay.freed_gib_hours, Divide(run.mem_alloc_bytes, kGiB), hours, Divide(request.mem_bytes, kGiB),
             new_hours);
  }
  return replay;
}

Replay BackTest(std::span<const PastRun> runs, std::size_t least_runs) {
  const std::size_t earlier = 3 * runs.size() / 4;
  return ReplayRequest(SizeRequest(runs.first(earlier), least_runs), runs.subspan(earlier));
}

}  // namespace effarchive
