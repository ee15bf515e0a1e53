#pragma once

#include <span>
#include <string>
#include <string_view>

#include "reports/palette.h"

namespace effarchive {

struct Point {
  double x = 0, y = 0;
};

struct Box {
  double left = 0, top = 0, right = 0, bottom = 0;

  double width() const { return right - left; }
  double height() const { return bottom - top; }
  bool Holds(const Box& other) const {
    return left <= other.left && other.right <= right && top <= other.top && other.bottom <= bottom;
  }
  bool Overlaps(const Box& other) const {
    return left < other.right && other.left < right && top < other.bottom && other.top < bottom;
  }
};

struct Lettering {
  std::string_view anchor = "start";  // Or "middle" or "end".
  Rgb colour = kFaintColour;
  bool is_title = false;
  bool has_halo = false;  // It can be read over other shapes.
  int turn = 0;           // Degrees clockwise.
};

// Collects SVG shapes. A `tip` appears when the pointer rests on its shape.
class Canvas {
 public:
  void Rectangle(const Box& box, Rgb colour, std::string_view tip = {}, double opacity = 1);
  void Dot(Point centre, double radius, Rgb colour, std::string_view tip = {});
  void Rule(Point from, Point to, Rgb colour = kRuleColour);
  void Curve(std::span<const Point> points, Rgb colour, bool is_dashed, std::string_view tip);
  // `at` is level with the middle of the letters.
  void Label(Point at, std::string_view text, const Lettering& lettering = {});

  // A generous guess, since the reader's browser chooses the font.
  static double LabelWidth(std::string_view text);

  const std::string& shapes() const { return shapes_; }

 private:
  void EndShape(std::string_view element, std::string_view tip);

  std::string shapes_;
};

}  // namespace effarchive
