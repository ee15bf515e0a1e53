#include "ingest/ingest.h"

#include <mutex>

#include "archive/series/series.h"
#include "archive/write/segment_router.h"
#include "base/parallel.h"
#include "ingest/input_queue.h"
#include "system/huge_pages.h"

namespace effarchive {
namespace {

constexpr int kMostPiecesInBatch = 64;
constexpr std::size_t kEnoughForBatch = 64;

}  // namespace

IngestSummary Ingest(Archive& archive, std::span<const std::string> names, IngestOptions options,
                     const std::function<void(const IngestProgress&)>& on_progress) {
  for (const std::string& name : names) {
    if (std::error_code ignored; std::filesystem::is_directory(name, ignored))
      options.parse.folders.push_back(std::filesystem::path(name) / "");
  }
  InputAccounts accounts(archive, options);
  InputQueue queue(ListInputs(names, archive.file()), archive, options, accounts);
  SegmentRouter router(archive, options.memory_bytes, static_cast<int>(ThreadCount()));
  SeriesWriter series(archive);

  std::mutex routing;
  const auto route = [&](std::unique_ptr<RecordBatch> batch) {
    const std::lock_guard lock(routing);
    if (on_progress) on_progress(queue.Progress());
    return router.Route(std::move(batch));
  };
  // A piece is read, cut and parsed by one thread, so that its text stays in that core's cache.
  RepeatInParallel([&] {
    PreferHugePages();
    auto batch = std::make_unique<RecordBatch>();
    std::optional<ParsedPiece> parsed;
    // A batch costs more than a small log does, so several share one.
    for (int pieces = 0; pieces < kMostPiecesInBatch && batch->records.size() < kEnoughForBatch; ++pieces) {
      if (parsed = queue.TakePiece(*batch); !parsed) break;
      series.Add(parsed->series, options.cluster, parsed->input);
    }
    if (batch->records.capacity() > 2 * batch->records.size()) batch->records.shrink_to_fit();
    for (SegmentRouter::Bucket& bucket : route(std::move(batch))) router.Deliver(std::move(bucket));
    return parsed.has_value();
  });

  series.Flush();
  IngestSummary summary = accounts.Finish();
  router.Finish();
  return summary;
}

}  // namespace effarchive
