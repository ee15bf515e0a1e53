#include "analysis/advice/replay.h"

namespace effarchive {
namespace {

bool WouldKill(const Request& request, const PastRun& run) {
  return OrNan(BytesOn(request, run)) > OrNan(request.mem_bytes) || run.least_gpus > request.gpus.Or(0) ||
         SecondsOn(request, run) > OrNan(request.time_limit_s);
}

}  // namespace

Replay ReplayRequest(const SizedRequest& sized, const Worth& worth, std::span<const PastRun> runs) {
  Replay replay;
  if (!sized.has_memory && !sized.has_time) return replay;
  const Request& request = sized.request;
  for (const PastRun& run : runs) {
    if (!run.is_complete || run.ran_out_of_memory) continue;
    ++replay.runs;
    // A session is cut a little after its limit, and that is no kill.
    if (WouldKill(request, run) && !(run.sat_idle && request.time_limit_s >= run.request.time_limit_s)) {
      ++replay.killed;
      continue;
    }
    const double hours = OrNan(run.elapsed_s, kHour), new_hours = SecondsOn(request, run) / kHour;
    const auto add = [&](Real& freed, double before, double after) {
      if (before + after >= 0) freed = freed.value_or(0) + before * hours - after * new_hours;
    };
    add(replay.freed_hours, HeldBy(run.request, worth), HeldBy(request, worth));
    if (sized.has_cpus) add(replay.freed_core_hours, OrNan(run.request.cpus), OrNan(request.cpus));
    if (sized.has_memory)
      add(replay.freed_gib_hours, OrNan(run.request.mem_bytes, kGiB), OrNan(request.mem_bytes, kGiB));
    add(replay.freed_gpu_hours, OrNan(run.request.gpus), OrNan(request.gpus));
  }
  return replay;
}

Replay BackTest(PresentRun present, std::span<const PastRun> runs, std::size_t least_runs) {
  const std::size_t earlier = 3 * runs.size() / 4;
  if (earlier == 0) return {};
  static_cast<PastRun&>(present) = runs[earlier - 1];
  return ReplayRequest(SizeRequest(present, runs.first(earlier), least_runs), present.worth, runs.subspan(earlier));
}

}  // namespace effarchive
