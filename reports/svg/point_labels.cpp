#include "reports/svg/point_labels.h"

#include <algorithm>
#include <limits>

namespace effarchive {
namespace {

constexpr double kLabelHeight = 13, kDotRadius = 4;
constexpr double kGapBeside = 7, kGapApart = 22;
// A label moves this much further to keep one more point in sight.
constexpr double kDetourForAPoint = 9;

Box AroundDot(Point dot) { return {dot.x - kDotRadius, dot.y - kDotRadius, dot.x + kDotRadius, dot.y + kDotRadius}; }

// The middle of the side that faces the point.
Point FootOf(const Box& place, Point point) {
  return {place.left > point.x ? place.left : place.right, (place.top + place.bottom) / 2};
}

double DistanceTo(const Box& place, Point point) {
  const Point foot = FootOf(place, point);
  return std::hypot(foot.x - point.x, foot.y - point.y);
}

std::vector<Box> PlacesAround(Point point, double width) {
  constexpr int kMostSteps = 16;
  std::vector<Box> places;
  for (int step = -kMostSteps; step <= kMostSteps; ++step) {
    const double top = point.y + (step - 1) * kLabelHeight / 2;
    const double gap = step == 0 ? kGapBeside : kGapApart;
    for (const double left : {point.x + gap, point.x - gap - width})
      places.push_back({left, top, left + width, top + kLabelHeight});
  }
  return places;
}

}  // namespace

std::vector<std::optional<Box>> PlaceLabels(std::span<const Point> points, std::span<const std::string> labels,
                                            const Box& room) {
  std::vector<Box> taken;
  for (const Point named : points.first(labels.size())) taken.push_back(AroundDot(named));

  std::vector<std::optional<Box>> places(labels.size());
  for (std::size_t i = 0; i < labels.size(); ++i) {
    double least_cost = std::numeric_limits<double>::infinity();
    for (const Box& place : PlacesAround(points[i], Canvas::LabelWidth(labels[i]))) {
      const auto is_covered = [&](const Box& other) { return place.Overlaps(other); };
      if (!room.Holds(place) || std::ranges::any_of(taken, is_covered)) continue;
      const auto hidden = static_cast<double>(std::ranges::count_if(points, is_covered, AroundDot));
      const double cost = DistanceTo(place, points[i]) + kDetourForAPoint * hidden;
      if (cost >= least_cost) continue;
      least_cost = cost;
      places[i] = place;
    }
    if (const std::optional<Box>& place = places[i]) taken.push_back(*place);
  }
  return places;
}

void DrawPointLabel(Canvas& canvas, Point point, const std::string& label, const Box& place) {
  const Point foot = FootOf(place, point);
  if (DistanceTo(place, point) >= kGapApart) canvas.Rule(point, foot, kFaintColour);
  canvas.Label(foot, label, {.anchor = foot.x > point.x ? "start" : "end", .colour = kInkColour, .has_halo = true});
}

}  // namespace effarchive
