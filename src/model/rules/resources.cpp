#include "model/rules/resources.h"

#include <algorithm>
#include <string>

namespace effarchive {
namespace {

// A source without the allocation has the request.
std::string_view HeldResources(const Record& run) { return run.alloc_tres.Or(run.req_tres).view(); }

// Calls `visit` with what follows `prefix` in each item of the list that starts so.
void ForEachResource(std::string_view list, std::string_view prefix, auto visit) {
  while (!list.empty()) {
    if (std::string_view item = TakeUntil(list, ','); Consume(item, prefix)) visit(item);
  }
}

// A slice is named for its size, as in `1g.10gb` and `a100_3g.20gb`, unless the site calls it `a100-mig`.
bool NamesMigSlice(std::string_view type) {
  const std::string name = Lowercase(type);
  for (std::string_view rest = name; !rest.empty();) {
    if (!TakeDigits(rest) || !Consume(rest, "g")) {
      rest.remove_prefix(rest.empty() ? 0 : 1);
      continue;
    }
    std::string_view memory = rest.substr(rest.find_first_of("._-") == 0 ? 1 : 0);
    if (TakeDigits(memory) && memory.starts_with('g')) return true;
  }
  return Contains(name, "mig");
}

// Slurm measures nothing on a MIG slice, and under MPS the server's process does the work. Either way it prints zero.
bool HidesGpuUse(const Record& record) {
  bool hides = Contains(HeldResources(record), "gres/mps");
  ForEachResource(HeldResources(record), "gres/gpu:", [&](std::string_view item) { hides |= NamesMigSlice(item); });
  return hides;
}

}  // namespace

Text GpuType(const Run& run, TextPool& texts) {
  std::string types;
  const auto read = [&](const Record& record) {
    ForEachResource(record.alloc_tres.view(), "gres/gpu:", [&](std::string_view item) {
      types.append(types.empty() ? "" : "+").append(TakeUntil(item, '='));
    });
  };
  read(*run.united);
  for (const Record* record : run.records) {
    if (types.empty() && record != run.united) read(*record);
  }
  return texts.Intern(types);
}

std::string_view GpuShareOf(const Run& run) {
  const Record& record = *run.united;
  if (!record.start && record.elapsed_s.OrZero() == 0) return {};
  for (const std::string_view resource : {"gres/shard", "gres/mps"}) {
    bool is_held = false;
    ForEachResource(HeldResources(record), resource, [&](std::string_view rest) {
      is_held |= (rest.starts_with('=') || rest.starts_with(':')) && !rest.ends_with("=0");
    });
    if (is_held) return resource.substr(resource.find('/') + 1);
  }
  return record.gpus == 0 && GpuPeakMilli(run) > 0 ? "shared" : "";
}

Number PeakPerGpu(const Record& record, const Record& run) {
  const Number sum = record.sum_gpu_peak_milli;
  if (!sum || (sum == 0 && run.gpus == 0 && !HasRareResources(run.alloc_tres))) return {};
  if (sum == 0 && (HidesGpuUse(record) || HidesGpuUse(run))) return {};
  if (const Number gpus = record.gpus.IfPositive().Or(run.gpus.IfPositive())) return sum / gpus;
  if (!run.gpus) return record.IsStep() ? Number() : sum;  // A summary may leave the GPUs uncounted.
  // A share is of one GPU on each node.
  const bool has_share = sum > 0 || Contains(HeldResources(run), "gres/shard");
  return has_share ? sum / record.nodes.IfPositive().Or(1) : Number();
}

Number GpuPeakMilli(const Run& run) { return run.totals.gpu_peak_milli.Or(PeakPerGpu(*run.united, *run.united)); }

// sacct's ConsumedEnergy is this item of AllocTRES, which it may round.
Number EnergyJoules(const Record& run) {
  Number joules;
  ForEachResource(run.alloc_tres.view(), "energy=", [&](std::string_view value) { joules = ParseInteger(value); });
  return joules.IfPositive().Or(run.energy_joules);
}

}  // namespace effarchive
