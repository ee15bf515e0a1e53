#include "analysis/pages/histogram_page.h"

#include <fmt/format.h>

#include <algorithm>

#include "result/readable.h"

namespace effarchive {
namespace {

double WholeAmount(const Histograms& histograms, const Histogram& histogram) {
  double whole = histograms.AmountOf(histogram.unknown).value_or(0);
  for (const Histogram::Bar& bar : histogram.bars) whole += histograms.AmountOf(bar).value_or(0);
  return whole;
}

// The jobs, the hours if they are the weight, and the share of whichever is.
void AppendAmountHeadings(Weight weight, std::vector<Heading>& headings) {
  headings.push_back(HeadingOf(Weight::kJobs));
  if (weight != Weight::kJobs) headings.push_back(HeadingOf(weight));
  headings.push_back({.name = "share", .title = "Share", .unit = Unit::kPercent, .has_bar = true});
}

void AppendAmounts(const Histograms& histograms, const Histogram::Bar& bar, double whole, Row& row) {
  const Real amount = histograms.AmountOf(bar);
  row.emplace_back(bar.jobs);
  if (histograms.weight != Weight::kJobs) row.push_back(ToCell(amount));
  row.push_back(amount && whole > 0 ? Cell(100 * *amount / whole) : Cell());
}

std::string HistogramTitle(const Histograms& histograms, const Histogram& histogram, std::string_view name) {
  const Heading& metric = histograms.metric;
  std::string subject = fmt::format("{}{}{} by {}", name, name.empty() ? "" : ": ", metric.title,
                                    histograms.weight == Weight::kJobs        ? "jobs"
                                    : histograms.weight == Weight::kCoreHours ? "core-hours"
                                                                              : "GPU-hours");
  if (!histogram.median) return subject;
  return fmt::format("{} (median {}, 95th percentile {})", subject, ReadableNumber(metric.unit, *histogram.median),
                     ReadableNumber(metric.unit, histogram.p95.value_or(0)));
}

}  // namespace

std::vector<Heading> HistogramHeadings(const Histograms& histograms, const GroupKeys& keys) {
  const Unit unit = histograms.metric.unit;
  std::vector<Heading> headings;
  for (const GroupKey* key : keys) headings.push_back(key->heading());
  headings.insert(headings.end(), {{"bin", "Bin"}, {"from", "From", unit}, {"to", "To", unit}});
  AppendAmountHeadings(histograms.weight, headings);
  headings.insert(headings.end(), {{"median", "Median", unit}, {"p95", "p95", unit}});
  return headings;
}

void AddHistogramRows(const Histograms& histograms, const Histogram& histogram, TableSink& sink) {
  const double whole = WholeAmount(histograms, histogram);
  const auto add_row = [&](const Bin& bin, const Histogram::Bar& bar) {
    Row row = histogram.key;
    row.insert(row.end(), {bin.label, ToCell(bin.from), ToCell(bin.to)});
    AppendAmounts(histograms, bar, whole, row);
    row.insert(row.end(), {ToCell(histogram.median), ToCell(histogram.p95)});
    sink.Add(row);
  };
  for (std::size_t i = 0; i < histograms.bins.size(); ++i) add_row(histograms.bins[i], histogram.bars[i]);
  add_row({"unknown"}, histogram.unknown);
}

Table HistogramTable(const Histograms& histograms, const Histogram& histogram, std::string_view name) {
  Table table{HistogramTitle(histograms, histogram, name), {{"bin", histograms.metric.title}}};
  AppendAmountHeadings(histograms.weight, table.headings);
  const double whole = WholeAmount(histograms, histogram);
  for (std::size_t i = 0; i < histograms.bins.size(); ++i) {
    AppendAmounts(histograms, histogram.bars[i], whole, table.rows.emplace_back(Row{histograms.bins[i].label}));
  }
  AppendAmounts(histograms, histogram.unknown, whole, table.rows.emplace_back(Row{"unknown"}));
  return table;
}

Chart HistogramChart(const Histograms& histograms, const Histogram& histogram, std::string_view name) {
  const Heading amount = HeadingOf(histograms.weight);
  Table data{HistogramTitle(histograms, histogram, name), {{"bin", histograms.metric.title}, amount}};
  for (std::size_t i = 0; i < histograms.bins.size(); ++i) {
    data.rows.push_back({histograms.bins[i].label, ToCell(histograms.AmountOf(histogram.bars[i]))});
  }
  // A series of its own gives the unknown its own colour.
  if (histogram.unknown.jobs > 0) {
    data.headings.push_back({"unknown", "Unknown", amount.unit});
    for (Row& row : data.rows) row.emplace_back();
    data.rows.push_back({"unknown", Cell(), ToCell(histograms.AmountOf(histogram.unknown))});
  }
  return {.data = std::move(data),
          .value_title = amount.title,
          .hues = {Hue::kUsed, Hue::kUnmeasured},
          .is_illustration = true};
}

}  // namespace effarchive
