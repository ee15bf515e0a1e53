#include "query/group/histogram.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <limits>

namespace effarchive {

namespace {

// By jobs, interpolated as spreadsheets do. By hours, the first value at which that share of them is reached.
Real QuantileOfSorted(const ColumnValues& values, double fraction) {
  const auto& known = values.known;
  if (known.empty()) return std::nullopt;
  if (values.weight == Weight::kJobs && values.column->heading.unit != Unit::kCode) {
    const double rank = fraction * static_cast<double>(known.size() - 1);
    const auto below = static_cast<std::size_t>(rank);
    return std::lerp(known[below].value, known[std::min(below + 1, known.size() - 1)].value, rank - std::floor(rank));
  }
  const auto weight_of = [&](const auto& one) { return values.weight == Weight::kJobs ? Number(1) : one.weight_ms; };
  Sum all;
  for (const auto& one : known) all += weight_of(one);
  Sum reached;
  for (const auto& one : known) {
    reached += weight_of(one);
    if (reached.PercentOf(all) >= 100 * fraction - 1e-9) return one.value;
  }
  return std::nullopt;
}

// A percentage keeps all its tens, so that its histograms all look alike.
std::vector<Bin> FilledBins(Unit unit, const std::map<Row, ColumnValues>& groups) {
  double lowest = std::numeric_limits<double>::max();
  double highest = -lowest;
  for (const auto& [key, values] : groups) {
    if (values.known.empty()) continue;
    lowest = std::min(lowest, values.known.front().value);
    highest = std::max(highest, values.known.back().value);
  }
  if (unit == Unit::kPercent) return BinsFor(unit, 0, 0);
  if (lowest > highest) return {};
  const std::vector<Bin> bins = BinsFor(unit, lowest, highest);
  if (unit != Unit::kCode) return {bins.begin() + FindBin(bins, lowest), bins.begin() + FindBin(bins, highest) + 1};

  std::map<std::size_t, Bin> filled;
  for (const auto& [key, values] : groups) {
    for (const auto& one : values.known) {
      const std::size_t bin = FindBin(bins, one.value);
      filled.try_emplace(bin, bins[bin]);
    }
  }
  std::vector<Bin> codes;
  codes.reserve(filled.size());
  for (const auto& [position, bin] : filled) codes.push_back(bin);
  return codes;
}

}  // namespace

Weight ParseWeight(std::string_view name) {
  const auto* found =
      std::ranges::find_if(kWeightNames, [&](std::string_view known) { return IsSameColumnName(known, name); });
  if (found == kWeightNames.end()) throw UnknownName("weight", name, kWeightNames);
  return static_cast<Weight>(found - kWeightNames.begin());
}

Heading HeadingOf(Weight weight) {
  if (weight == Weight::kJobs) return {"jobs", "Jobs", Unit::kCount};
  return FindJobColumn(kWeightNames.at(static_cast<std::size_t>(weight))).heading;
}

Real Histograms::AmountOf(const Histogram::Bar& bar) const {
  return weight == Weight::kJobs || bar.jobs == 0 ? static_cast<double>(bar.jobs) : bar.weight_ms.Hours();
}

HistogramMaker::HistogramMaker(const JobSource& source, Window window, GroupKeys keys, const JobColumn& column,
                               Weight weight)
    : Grouping(source, {std::move(keys), window, column.needs | &Job::gpus}, {&column, weight, source.zone()}) {
  if (!column.IsNumeric()) {
    throw Error(fmt::format("{} is not a number, so it has no histogram", column.heading.name),
                "to count jobs by a text, use `effarchive report --by`");
  }
}

Histograms HistogramMaker::Finish() {
  auto groups = TakeAll();
  std::erase_if(groups, [](const auto& group) { return group.second.known.empty() && group.second.unknown.jobs == 0; });
  for (auto& [key, values] : groups) std::ranges::sort(values.known, {}, &ColumnValues::Weighted::value);

  Histograms histograms{empty().column->heading, empty().weight, FilledBins(empty().column->heading.unit, groups)};
  for (const auto& [key, values] : groups) {
    Histogram histogram{std::vector<Histogram::Bar>(histograms.bins.size()), values.unknown,
                        QuantileOfSorted(values, 0.5), QuantileOfSorted(values, 0.95)};
    for (const auto& one : values.known) {
      Histogram::Bar& bar = histogram.bars[FindBin(histograms.bins, one.value)];
      ++bar.jobs;
      bar.weight_ms += one.weight_ms;
    }
    histograms.groups.emplace(key, std::move(histogram));
  }
  return histograms;
}

}  // namespace effarchive
