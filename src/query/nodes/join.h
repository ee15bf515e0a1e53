// Joins the nodes' series to the jobs that ran there.
#pragma once

#include <map>
#include <mutex>
#include <span>
#include <vector>

#include "query/nodes/catalogue.h"

namespace effarchive {

// Who ran where is found one period at a time, and a node's samples of a period are read once and then dropped, both
// only when asked for. So one job costs little, and all cost no more than one pass. For any number of threads.
class NodeJoin {
 public:
  explicit NodeJoin(const Archive& archive) : archive_(archive), catalogue_(archive) {}

  const SeriesCatalogue& catalogue() const { return catalogue_; }

  struct TimeAlone {
    std::vector<Window> spans;  // In which no other job ran on the node, as far as it has samples.
    std::int64_t shared_s = 0;
    Activity activity;  // Over those spans.
  };
  // Adds what became of one job's stay.
  void AddStay(std::size_t node, Window stay, TimeAlone& alone) const;
  // For the stays of any number of jobs: what the node did while it ran none but those.
  Activity ActivityOfOnly(std::size_t node, std::span<const Window> stays) const;

 private:
  struct SoleUse {
    Window span;
    Activity activity;
  };
  struct Period {
    Window span;
    Lazy<std::vector<std::vector<Window>>> stays;  // By node, cut to the period.
    std::vector<Lazy<std::vector<SoleUse>>> sole_uses;
  };

  // Those in which the node has samples.
  std::vector<const Period*> PeriodsOf(std::size_t node, Window span) const;
  std::span<const Window> StaysOn(std::size_t node, const Period& period) const;
  std::vector<std::vector<Window>> FindStays(Window period) const;
  std::vector<SoleUse> MeasureSoleUses(std::size_t node, const Period& period) const;

  const Archive& archive_;
  SeriesCatalogue catalogue_;
  mutable std::mutex mutex_;
  mutable std::map<std::int64_t, Period> periods_;
};

}  // namespace effarchive
