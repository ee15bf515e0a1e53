#include "reports/svg/chart.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <vector>

#include "base/error.h"
#include "reports/blocks.h"
#include "reports/cells.h"
#include "reports/svg/frame.h"
#include "reports/svg/point_labels.h"
#include "reports/text/markup.h"
#include "reports/writer.h"

namespace effarchive {
namespace {

constexpr double kPlotHeight = 230, kRowHeight = 24;
constexpr double kBarShare = 0.76;  // Of the room between one bar's middle and the next.

std::string TipOf(const Table& data, const Row& row, std::size_t column) {
  return fmt::format("{}, {}: {}", Readable(data.headings[0], row[0]), TitleOf(data.headings[column]),
                     Readable(data.headings[column], row[column]));
}

Axis StackedAxis(const Chart& chart) {
  double tallest = chart.ceiling.value_or(0);
  for (const Row& row : chart.data.rows) {
    double stack = 0;
    for (const Cell& cell : std::span(row).subspan(1)) stack += std::max(0.0, FiniteValue(cell).value_or(0));
    tallest = std::max(tallest, stack);
  }
  return ValueAxis(chart.data.headings[1].unit, tallest);
}

// `place` gives the box of a row's bar between two values.
void DrawStacks(const Chart& chart, Frame& frame, const auto& place) {
  double middle = 0.5;
  for (const Row& row : chart.data.rows) {
    double stack = 0;
    for (std::size_t column = 1; column < row.size(); ++column) {
      const double value = FiniteValue(row[column]).value_or(0);
      if (value <= 0) continue;
      frame.canvas().Rectangle(place(middle, stack, stack + value), SeriesColour(chart, column - 1),
                               TipOf(chart.data, row, column));
      stack += value;
    }
    ++middle;
  }
}

Frame DrawColumns(const Chart& chart, double width) {
  Frame frame(chart, width, kPlotHeight);
  const Axis axis = StackedAxis(chart);
  std::vector<std::string> labels;
  labels.reserve(chart.data.rows.size());
  for (const Row& row : chart.data.rows) labels.push_back(Readable(chart.data.headings[0], row[0]));
  frame.AddLeftTitle(chart.value_title);
  frame.AddLeftAxis(axis);
  frame.AddBottomLabels(labels);
  frame.AddBottomTitle(chart.across_title);

  const double step = frame.plot().width() / static_cast<double>(labels.size());
  const double half = std::min(step, 80.0) * kBarShare / 2;
  DrawStacks(chart, frame, [&](double middle, double from, double to) {
    const double x = frame.plot().left + middle * step;
    return Box{x - half, frame.Y(axis, to), x + half, frame.Y(axis, from)};
  });
  return frame;
}

Frame DrawBars(const Chart& chart, double width) {
  Frame frame(chart, width, kRowHeight * static_cast<double>(chart.data.rows.size()));
  const Axis axis = StackedAxis(chart);
  frame.AddRowLabels(chart.data);
  frame.AddBottomAxis(axis, /*has_grid=*/true);
  frame.AddBottomTitle(chart.value_title);

  constexpr double kHalf = kRowHeight * kBarShare / 2;
  DrawStacks(chart, frame, [&](double middle, double from, double to) {
    const double y = frame.plot().top + middle * kRowHeight;
    return Box{frame.X(axis, from), y - kHalf, frame.X(axis, to), y + kHalf};
  });
  return frame;
}

void DrawCurves(const Chart& chart, std::size_t column, const Axis& across, const Axis& up, Frame& frame) {
  const Rgb colour = SeriesColour(chart, column - 1);
  const std::string& name = TitleOf(chart.data.headings[column]);
  std::vector<Point> run;
  const auto end_run = [&] {
    if (run.size() == 1) frame.canvas().Dot(run.front(), 2.5, colour, name);
    if (run.size() > 1) frame.canvas().Curve(run, colour, HueOf(chart, column - 1) == Hue::kLimit, name);
    run.clear();
  };
  for (const Row& row : chart.data.rows) {
    const Real x = FiniteValue(row[0]);
    const Real y = FiniteValue(row[column]);
    if (x && y) {
      run.push_back({frame.X(across, *x), frame.Y(up, *y)});
    } else {
      end_run();
    }
  }
  end_run();
}

Frame DrawLines(const Chart& chart, double width) {
  const Table& data = chart.data;
  Frame frame(chart, width, kPlotHeight);
  const Axis up = ValueAxis(data.headings[1].unit, LargestValue(chart));
  const Axis across = SpanAxis(data.headings[0].unit, FiniteValue(data.rows.front()[0]).value_or(0),
                               FiniteValue(data.rows.back()[0]).value_or(0));
  frame.AddLeftTitle(chart.value_title);
  frame.AddLeftAxis(up);
  frame.AddBottomAxis(across, /*has_grid=*/false);
  frame.AddBottomTitle(chart.across_title);
  for (std::size_t column = 1; column < data.headings.size(); ++column) DrawCurves(chart, column, across, up, frame);
  return frame;
}

// The labels may use the margins above and to the right, but not those of the axes.
void LabelPoints(Frame& frame, std::span<const Point> points, std::span<const std::string> labels) {
  const Box room{frame.plot().left, frame.plot().top - 8, frame.width(), frame.plot().bottom + 6};
  const std::vector<std::optional<Box>> places = PlaceLabels(points, labels, room);
  for (std::size_t i = 0; i < places.size(); ++i) {
    if (const std::optional<Box>& place = places[i]) DrawPointLabel(frame.canvas(), points[i], labels[i], *place);
  }
}

Frame DrawScatter(const Chart& chart, double width) {
  const Table& data = chart.data;
  const auto is_plottable = [](const Row& row) { return FiniteValue(row[1]) > 0 && FiniteValue(row[2]); };
  const double largest = LargestIn(data.rows, 1);
  double smallest = largest;
  for (const Row& row : data.rows) {
    if (is_plottable(row)) smallest = std::min(smallest, FiniteValue(row[1]).value_or(0));
  }
  const Axis across = largest > 0 ? LogarithmicAxis(smallest, largest) : LogarithmicAxis(1, 10);
  const Axis up = ValueAxis(data.headings[2].unit, LargestValue(chart));
  Frame frame(chart, width, kPlotHeight + kRowHeight);
  frame.AddLeftTitle(TitleOf(data.headings[2]));
  frame.AddLeftAxis(up);
  frame.AddBottomAxis(across, /*has_grid=*/true);
  frame.AddBottomTitle(TitleOf(data.headings[1]));

  std::vector<Point> points;
  std::vector<std::string> tips, labels;
  for (const Row& row : data.rows) {
    if (!is_plottable(row)) continue;
    points.push_back({frame.X(across, FiniteValue(row[1]).value_or(0)), frame.Y(up, FiniteValue(row[2]).value_or(0))});
    tips.push_back(TipOf(data, row, 1) + ", " + Readable(data.headings[2], row[2]));
    if (labels.size() < kLabelledPoints) labels.push_back(Readable(data.headings[0], row[0]));
  }
  // Backwards, so that the labelled points lie on top.
  for (std::size_t i = points.size(); i-- > 0;) {
    const bool is_labelled = i < labels.size();
    frame.canvas().Dot(points[i], is_labelled || points.size() < 200 ? 4.5 : 2.5, is_labelled ? kOrange : kBlue,
                       tips[i]);
  }
  LabelPoints(frame, points, labels);
  return frame;
}

Frame DrawHeatMap(const Chart& chart, double width) {
  const Table& data = chart.data;
  Frame frame(chart, width, kRowHeight * static_cast<double>(data.rows.size()));
  std::vector<std::string> labels;
  for (const Heading& heading : std::span(data.headings).subspan(1)) labels.push_back(TitleOf(heading));
  frame.AddLeftTitle(TitleOf(data.headings[0]));
  frame.AddRowLabels(data);
  frame.AddBottomLabels(labels);
  frame.AddBottomTitle(chart.across_title);

  const double largest = LargestValue(chart);
  const double step = frame.plot().width() / static_cast<double>(labels.size());
  double top = frame.plot().top;
  for (const Row& row : data.rows) {
    for (std::size_t column = 1; column < row.size(); ++column) {
      const Real value = FiniteValue(row[column]);
      if (!value) continue;
      const double left = frame.plot().left + static_cast<double>(column - 1) * step;
      // The root keeps small values visible beside one that dwarfs them.
      const double strength = *value > 0 ? 0.08 + 0.92 * std::sqrt(*value / largest) : 0.03;
      frame.canvas().Rectangle({left, top, left + step - 1, top + kRowHeight - 1}, kBlue, TipOf(data, row, column),
                               strength);
      const std::string figure = CompactNumber(*value < 10 ? std::round(*value * 10) / 10 : std::round(*value));
      if (figure == "0" || Canvas::LabelWidth(figure) > step) continue;
      frame.canvas().Label({left + step / 2, top + kRowHeight / 2}, figure,
                           {.anchor = "middle", .colour = strength > 0.8 ? kWhite : kInkColour});
    }
    top += kRowHeight;
  }
  return frame;
}

Frame Draw(const Chart& chart, double width) {
  if (HasNothingToDraw(chart)) {
    Frame frame(chart, width, 2 * kRowHeight);
    frame.canvas().Label({frame.plot().left, frame.plot().top + kRowHeight / 2}, kNothingToDraw);
    return frame;
  }
  switch (chart.kind) {
    case Chart::Kind::kColumns:
      return DrawColumns(chart, width);
    case Chart::Kind::kBars:
      return DrawBars(chart, width);
    case Chart::Kind::kLines:
      return DrawLines(chart, width);
    case Chart::Kind::kScatter:
      return DrawScatter(chart, width);
    default:
      return DrawHeatMap(chart, width);
  }
}

std::string SvgElement(std::string_view title, double width, double height, std::string_view shapes) {
  return fmt::format(
      R"(<svg xmlns="http://www.w3.org/2000/svg" width="{0}" height="{1:.0f}" viewBox="0 0 {0} {1:.0f}" role="img" )"
      R"(aria-label="{2}" font-family="Helvetica, Arial, sans-serif" font-size="12">)"
      R"(<rect width="100%" height="100%" fill="#fff"/>)"
      "\n{3}</svg>\n",
      width, height, EscapeMarkup(title), shapes);
}

// The document's charts, one below the other.
void WriteSvgDocument(const Document& document, Output& output, const TerminalStyle& /*style*/) {
  std::string shapes;
  double height = 0;
  for (const Section& section : document.sections) {
    for (const Block& block : section.blocks) {
      const auto* chart = std::get_if<Chart>(&block);
      if (!chart) continue;
      Frame frame = Draw(*chart, kChartWidth);
      shapes += fmt::format("<g transform=\"translate(0 {:.0f})\">\n{}</g>\n", height, frame.canvas().shapes());
      height += frame.height();
    }
  }
  if (shapes.empty()) throw Error("SVG is for charts, and this result has none", "write .html instead");
  output.Write(SvgElement(document.title, kChartWidth, height, shapes));
}

}  // namespace

std::string SvgOfChart(const Chart& chart, double width) {
  Frame frame = Draw(chart, width);
  return SvgElement(chart.data.title, width, frame.height(), frame.canvas().shapes());
}

const OutputFormat kSvgFormat{
    .name = "svg", .extension = "svg", .write_document = WriteSvgDocument, .has_pictures = true};

}  // namespace effarchive
