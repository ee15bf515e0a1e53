#pragma once

#include <string>

#include "reports/svg/axis.h"
#include "reports/svg/canvas.h"
#include "result/chart.h"

namespace effarchive {

// What surrounds the data of a chart. Each part that is added takes its room from the plot.
class Frame {
 public:
  // Draws the title, and a legend where there are several series.
  Frame(const Chart& chart, double width, double plot_height);

  Canvas& canvas() { return canvas_; }
  Box& plot() { return plot_; }
  double width() const { return width_; }
  double height() const { return height_; }
  double X(const Axis& axis, double value) const { return plot_.left + axis.Share(value) * plot_.width(); }
  double Y(const Axis& axis, double value) const { return plot_.bottom - axis.Share(value) * plot_.height(); }

  // Call these in this order: each settles an edge that the next draws against.
  void AddLeftTitle(std::string_view title);
  void AddLeftAxis(const Axis& axis);
  // The first column of the chart's data, a row each, from the top down.
  void AddRowLabels(const Table& data);
  void AddBottomAxis(const Axis& axis, bool has_grid);
  // Equally spaced; slanted, and then thinned, where they would collide.
  void AddBottomLabels(std::span<const std::string> labels);
  void AddBottomTitle(std::string_view title);

 private:
  void AddLegend(const Chart& chart);

  Canvas canvas_;
  Box plot_;
  double width_, height_ = 0;
};

}  // namespace effarchive
