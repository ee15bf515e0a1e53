#include "parsers/ganglia/samples.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <limits>

#include "base/error.h"
#include "base/quantity.h"
#include "base/strings.h"
#include "parsers/text/splitters.h"

namespace effarchive {

std::optional<double> ParseSample(std::string_view text) {
  text = Trim(text);
  if (const Real value = ParseReal(text)) return value;
  if (Contains(text, ",")) {
    std::string with_point(text);
    std::ranges::replace(with_point, ',', '.');
    return ParseReal(with_point);
  }
  Consume(text, "-");
  constexpr std::array kGaps{"", "nan", "inf", "null", "U", "NA", "N/A", "#N/A"};
  const bool is_gap = std::ranges::any_of(kGaps, [&](std::string_view gap) { return EqualsIgnoringCase(text, gap); });
  return is_gap ? Real(std::numeric_limits<double>::quiet_NaN()) : std::nullopt;
}

void CheckSeriesCount(std::size_t count) {
  if (count <= kMaxSeriesInExport) return;
  throw Error(fmt::format("it has over {} columns or unbroken runs of rows, which is the limit",
                          FormatCount(kMaxSeriesInExport)),
              "export fewer hosts or metrics to a file, at one step");
}

void SampleTable::AddRow(Number stamp, std::span<const std::string_view> cells, std::string_view where,
                         RecordSink& sink) {
  constexpr std::int64_t kLatestStamp = 10'000'000'000;
  if (stamp <= 0 || stamp >= kLatestStamp) {
    return sink.Reject(where, "the row's time should be like 1741053360 or 2025-03-04T01:56:00+01:00");
  }
  if (cells.size() != columns_) {
    return sink.Reject(where, fmt::format("the row should have {} values, but has {}", columns_, cells.size()));
  }
  const std::size_t first_sample = samples_.size();
  for (const std::string_view cell : cells) {
    const std::optional<double> sample = ParseSample(cell);
    if (!sample) return sink.Reject(where, "a sample should be a number or NaN");
    samples_.push_back(*sample);
  }
  rows_.push_back({*stamp, first_sample});
}

void SampleTable::Deliver(std::span<const std::optional<SeriesName>> names, RecordSink& sink) {
  if (rows_.empty()) return;
  if (!std::ranges::is_sorted(rows_, {}, &Row::stamp)) std::ranges::stable_sort(rows_, {}, &Row::stamp);
  const auto is_repeat = [](const Row& row, const Row& next) { return next.stamp == row.stamp; };
  rows_.erase(std::unique(rows_.begin(), rows_.end(), is_repeat), rows_.end());
  step_s_ = step_s_.Or(ShortestInterval());
  if (!step_s_) return sink.Warn("a single row does not show what span of time it covers, and is left out");

  const auto is_break = [&](const Row& row, const Row& next) { return next.stamp - row.stamp != step_s_; };
  std::size_t runs = 0;
  for (std::span<const Row> rest = rows_; !rest.empty();) {
    CheckSeriesCount(++runs * columns_);
    const auto last = std::ranges::adjacent_find(rest, is_break);
    const std::span<const Row> run(rest.begin(), last == rest.end() ? last : last + 1);
    for (std::size_t column = 0; column < names.size(); ++column) {
      if (const std::optional<SeriesName>& name = names[column]) DeliverRun(run, column, *name, sink);
    }
    rest = rest.subspan(run.size());
  }
}

Number SampleTable::ShortestInterval() const {
  Number shortest;
  for (std::size_t i = 1; i < rows_.size(); ++i) shortest = MinKnown(shortest, rows_[i].stamp - rows_[i - 1].stamp);
  return shortest;
}

void SampleTable::DeliverRun(std::span<const Row> run, std::size_t column, const SeriesName& name,
                             RecordSink& sink) const {
  const auto sample_of = [&](const Row& row) { return samples_[row.first_sample + column]; };
  while (!run.empty() && std::isnan(sample_of(run.front()))) run = run.subspan(1);
  while (!run.empty() && std::isnan(sample_of(run.back()))) run = run.first(run.size() - 1);
  if (run.empty()) return;

  Series series{.host = name.host, .metric = name.metric, .start = run.front().stamp - *step_s_, .step_s = *step_s_};
  series.samples.reserve(run.size());
  for (const Row& row : run) series.samples.push_back(sample_of(row) * name.scale);
  sink.Accept(std::move(series));
}

std::unique_ptr<Splitter> OpenExport(const InputHead& head, Reach reach, ReadExport read) {
  const auto wait_for_all = [](std::string_view text) -> std::size_t {
    if (text.size() < kMaxDocumentSize) return 0;
    throw Error(fmt::format("it is over {}, which is the limit for one export", FormatBytes(kMaxDocumentSize)),
                "export a shorter time, or fewer hosts or metrics, to each file");
  };
  const auto parse = [read, namer = SeriesNamer(head), options = head.options](std::string_view text, bool /*is_last*/,
                                                                               RecordSink& sink) {
    read(text, namer, options, sink);
  };
  reach.needs_its_start = true;
  return SplitBetweenRecords(std::move(reach), wait_for_all, parse);
}

}  // namespace effarchive
