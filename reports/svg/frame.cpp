#include "reports/svg/frame.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "base/unicode.h"
#include "reports/cells.h"

namespace effarchive {
namespace {

constexpr double kFrameMargin = 8, kTextLine = 18;
constexpr int kLongestLabel = 26;

}  // namespace

Frame::Frame(const Chart& chart, double width, double plot_height)
    : plot_{kFrameMargin, kFrameMargin, width * 0.95, 0}, width_(width) {
  constexpr double kTitleLetter = 8;
  for (const std::string& line : Wrap(Printable(chart.data.title), static_cast<int>(width / kTitleLetter))) {
    canvas_.Label({kFrameMargin, plot_.top + kTextLine / 2}, line, {.colour = kInkColour, .is_title = true});
    plot_.top += kTextLine + 2;
  }
  const bool has_series = chart.kind != Chart::Kind::kScatter && chart.kind != Chart::Kind::kHeatMap;
  if (has_series && chart.data.headings.size() > 2) AddLegend(chart);
  plot_.top += kTextLine / 2 + 4;
  plot_.bottom = plot_.top + plot_height;
  height_ = plot_.bottom + kFrameMargin;
}

void Frame::AddLegend(const Chart& chart) {
  constexpr std::size_t kMostEntries = 16;
  const std::size_t count = chart.data.headings.size() - 1;
  double x = kFrameMargin;
  for (std::size_t series = 0; series < std::min(count, kMostEntries + 1); ++series) {
    const bool is_rest = series == kMostEntries;
    const std::string name = is_rest ? fmt::format("and {} more", count - series)
                                     : Shorten(Printable(TitleOf(chart.data.headings[series + 1])), kLongestLabel);
    const double width = Canvas::LabelWidth(name) + 28;
    if (x + width > width_) {
      x = kFrameMargin;
      plot_.top += kTextLine;
    }
    if (!is_rest) canvas_.Rectangle({x, plot_.top + 5, x + 10, plot_.top + 15}, SeriesColour(chart, series));
    canvas_.Label({x + 15, plot_.top + 10}, name);
    x += width;
  }
  plot_.top += kTextLine;
}

void Frame::AddLeftTitle(std::string_view title) {
  if (title.empty()) return;
  canvas_.Label({plot_.left + 6, (plot_.top + plot_.bottom) / 2}, title, {.anchor = "middle", .turn = -90});
  plot_.left += kTextLine;
}

void Frame::AddLeftAxis(const Axis& axis) {
  double widest = 0;
  for (const Axis::Tick& tick : axis.ticks) widest = std::max(widest, Canvas::LabelWidth(tick.label));
  plot_.left += widest + 10;
  for (const Axis::Tick& tick : axis.ticks) {
    const double y = Y(axis, tick.value);
    canvas_.Rule({plot_.left, y}, {plot_.right, y}, tick.value == 0 ? kGrey : kRuleColour);
    canvas_.Label({plot_.left - 6, y}, tick.label, {.anchor = "end"});
  }
}

void Frame::AddRowLabels(const Table& data) {
  const auto label_of = [&](const Row& row) {
    return Shorten(Readable(data.headings[0], row[0]), static_cast<int>(width_ / 24));
  };
  double widest = 0;
  for (const Row& row : data.rows) widest = std::max(widest, Canvas::LabelWidth(label_of(row)));
  plot_.left += widest + 10;
  const double step = plot_.height() / static_cast<double>(data.rows.size());
  double y = plot_.top + step / 2;
  for (const Row& row : data.rows) {
    canvas_.Label({plot_.left - 6, y}, label_of(row), {.anchor = "end", .colour = kInkColour});
    y += step;
  }
}

void Frame::AddBottomAxis(const Axis& axis, bool has_grid) {
  double free_from = 0;
  for (const Axis::Tick& tick : axis.ticks) {
    const double x = X(axis, tick.value);
    canvas_.Rule({x, has_grid ? plot_.top : plot_.bottom}, {x, plot_.bottom + 4}, has_grid ? kRuleColour : kGrey);
    const double half = Canvas::LabelWidth(tick.label) / 2;
    if (x - half < free_from || x + half > width_) continue;
    canvas_.Label({x, plot_.bottom + 14}, tick.label, {.anchor = "middle"});
    free_from = x + half + 4;
  }
  height_ += kTextLine;
}

void Frame::AddBottomLabels(std::span<const std::string> labels) {
  constexpr int kSlant = -40;
  constexpr double kSineOfSlant = 0.65;
  double widest = 0;
  for (const std::string& label : labels) widest = std::max(widest, Canvas::LabelWidth(Shorten(label, kLongestLabel)));
  const double step = plot_.width() / static_cast<double>(labels.size());
  const bool is_slanted = widest > step && widest > kTextLine;
  const auto every = static_cast<std::size_t>(is_slanted ? std::ceil(kTextLine / kSineOfSlant / step)
                                                         : std::max(1.0, std::ceil(widest / step)));
  const Lettering lettering = is_slanted ? Lettering{.anchor = "end", .turn = kSlant} : Lettering{.anchor = "middle"};
  for (std::size_t i = 0; i < labels.size(); i += every) {
    const double x = plot_.left + (static_cast<double>(i) + 0.5) * step;
    canvas_.Label({x + (is_slanted ? 4 : 0), plot_.bottom + 12}, Shorten(labels[i], kLongestLabel), lettering);
  }
  height_ += is_slanted ? widest * kSineOfSlant + 8 : kTextLine;
}

void Frame::AddBottomTitle(std::string_view title) {
  if (title.empty()) return;
  canvas_.Label({(plot_.left + plot_.right) / 2, height_ + 4}, title, {.anchor = "middle"});
  height_ += kTextLine;
}

}  // namespace effarchive
