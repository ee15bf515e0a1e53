#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "reports/svg/canvas.h"

namespace effarchive {

// Finds room for the names of a scatter plot's first points, in order of importance. Each gets the nearest place in
// `room` that hides few other points, and neither another name nor a named point; or none.
std::vector<std::optional<Box>> PlaceLabels(std::span<const Point> points, std::span<const std::string> labels,
                                            const Box& room);

// With a line to its point where it does not stand right beside it.
void DrawPointLabel(Canvas& canvas, Point point, const std::string& label, const Box& place);

}  // namespace effarchive
