// What all exports come to: rows of samples under named columns.
#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <string_view>
#include <vector>

#include "parsers/ganglia/naming.h"
#include "parsers/parser.h"
#include "parsers/text/splitters.h"

namespace effarchive {

// A number, with a decimal point or comma; NaN for a gap (`NaN`, `-nan`, `null`, `N/A`, nothing). Nothing for other
// text.
std::optional<double> ParseSample(std::string_view text);

// An export has a series for each column and each unbroken run of rows. Throws an Error if they are too many to hold.
inline constexpr std::size_t kMaxSeriesInExport = 100'000;
void CheckSeriesCount(std::size_t count);

// The stamp of an xport's first row. That is its `start`, but in rrdtool 1.5.0 to 1.7.0 the row only begins there.
constexpr Number FirstXportStamp(Number start, Number end, Number step_s, Number rows) {
  return end && start + rows * step_s == end ? start + step_s : start;
}

class SampleTable {
 public:
  // Where the export states no step, it is the shortest time between two rows.
  explicit SampleTable(std::size_t columns, Number step_s = {}) : columns_(columns), step_s_(step_s) {}

  // The stamp is the end of the interval that the row averages. A row that cannot be read is rejected at `where`.
  void AddRow(Number stamp, std::span<const std::string_view> cells, std::string_view where, RecordSink& sink);

  // Gives the sink a series for each named column and each unbroken run of rows, less the gaps at its ends.
  void Deliver(std::span<const std::optional<SeriesName>> names, RecordSink& sink);

 private:
  struct Row {
    std::int64_t stamp;
    std::size_t first_sample;
  };

  Number ShortestInterval() const;
  void DeliverRun(std::span<const Row> run, std::size_t column, const SeriesName& name, RecordSink& sink) const;

  std::size_t columns_;
  Number step_s_;
  std::vector<Row> rows_;
  std::vector<double> samples_;
};

using ReadExport = void (*)(std::string_view text, const SeriesNamer& namer, const ParseOptions&, RecordSink& sink);
// An export is read in one piece.
std::unique_ptr<Splitter> OpenExport(const InputHead& head, Reach reach, ReadExport read);

}  // namespace effarchive
