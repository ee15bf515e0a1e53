#include "ingest/ingest.h"

#include <tbb/global_control.h>
#include <tbb/parallel_pipeline.h>

#include "archive/series.h"
#include "ingest/huge_pages.h"
#include "ingest/input_queue.h"
#include "ingest/partition_router.h"

namespace effarchive {

IngestSummary Ingest(Archive& archive, std::span<const std::string> names, const IngestOptions& options,
                     const std::function<void(const IngestProgress&)>& on_progress) {
  using Batch = std::shared_ptr<const RecordBatch>;
  using Parcels = std::vector<PartitionRouter::Parcel>;
  const auto threads = tbb::global_control::active_value(tbb::global_control::max_allowed_parallelism);
  InputQueue queue(ListInputs(names, archive.file()), archive, options);
  PartitionRouter router(archive, options.memory_bytes * std::max<std::size_t>(threads, 8) / 8,
                         static_cast<int>(threads));
  SeriesWriter series(archive);

  // A piece is read, cut and parsed by one thread, so that its text stays in that core's cache.
  const auto parse = [&](tbb::flow_control& flow) -> Batch {
    PreferHugePages();
    std::optional<Harvest> harvest = queue.TakePiece();
    if (!harvest) {
      flow.stop();
      return nullptr;
    }
    series.Add(harvest->series, options.cluster, harvest->input);
    return router.Track(std::move(harvest->batch));
  };
  const auto route = [&](const Batch& batch) {
    if (on_progress) on_progress(queue.Progress());
    return router.Route(batch);
  };
  const auto store = [&](Parcels parcels) {
    for (PartitionRouter::Parcel& parcel : parcels) router.Deliver(std::move(parcel));
  };
  tbb::parallel_pipeline(2 * threads,
                         tbb::make_filter<void, Batch>(tbb::filter_mode::parallel, parse) &
                             tbb::make_filter<Batch, Parcels>(tbb::filter_mode::serial_out_of_order, route) &
                             tbb::make_filter<Parcels, void>(tbb::filter_mode::parallel, store));

  IngestSummary summary = queue.Summarise();
  router.Finish();
  for (const NodeListing& listing : summary.node_listings) WriteNodeListing(archive, listing);
  AppendToLedger(archive, summary.read);
  return summary;
}

}  // namespace effarchive
