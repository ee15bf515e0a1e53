#include "reports/svg/canvas.h"

#include <fmt/format.h>

#include "base/unicode.h"
#include "reports/text/markup.h"

namespace effarchive {

void Canvas::Rectangle(const Box& box, Rgb colour, std::string_view tip, double opacity) {
  shapes_ += fmt::format(R"(<rect x="{:.1f}" y="{:.1f}" width="{:.1f}" height="{:.1f}" fill="#{:06x}")", box.left,
                         box.top, box.width(), box.height(), colour);
  if (opacity < 1) shapes_ += fmt::format(R"( fill-opacity="{:.2f}")", opacity);
  EndShape("rect", tip);
}

void Canvas::Dot(Point centre, double radius, Rgb colour, std::string_view tip) {
  shapes_ += fmt::format(R"(<circle cx="{:.1f}" cy="{:.1f}" r="{}" fill="#{:06x}" fill-opacity=".7")", centre.x,
                         centre.y, radius, colour);
  EndShape("circle", tip);
}

void Canvas::Rule(Point from, Point to, Rgb colour) {
  shapes_ +=
      fmt::format(R"(<path d="M{:.1f} {:.1f}L{:.1f} {:.1f}" stroke="#{:06x}"/>)", from.x, from.y, to.x, to.y, colour);
}

void Canvas::Curve(std::span<const Point> points, Rgb colour, bool is_dashed, std::string_view tip) {
  shapes_ += fmt::format(R"(<polyline fill="none" stroke="#{:06x}" stroke-width="1.8" stroke-linejoin="round"{})",
                         colour, is_dashed ? R"( stroke-dasharray="6 4")" : "");
  shapes_ += R"( points=")";
  for (const Point point : points) shapes_ += fmt::format("{:.1f},{:.1f} ", point.x, point.y);
  shapes_ += '"';
  EndShape("polyline", tip);
}

void Canvas::Label(Point at, std::string_view text, const Lettering& lettering) {
  shapes_ += fmt::format(R"(<text x="{:.1f}" y="{:.1f}" dy=".35em" text-anchor="{}" fill="#{:06x}")", at.x, at.y,
                         lettering.anchor, lettering.colour);
  if (lettering.is_title) shapes_ += R"( font-size="14" font-weight="bold")";
  if (lettering.has_halo) shapes_ += R"( stroke="#fff" stroke-width="3" stroke-linejoin="round" paint-order="stroke")";
  if (lettering.turn != 0)
    shapes_ += fmt::format(" transform=\"rotate({} {:.1f} {:.1f})\"", lettering.turn, at.x, at.y);
  shapes_ += fmt::format(">{}</text>\n", EscapeMarkup(text));
}

double Canvas::LabelWidth(std::string_view text) { return 6.8 * DisplayWidth(Printable(text)); }

void Canvas::EndShape(std::string_view element, std::string_view tip) {
  shapes_ += tip.empty() ? "/>\n" : fmt::format("><title>{}</title></{}>\n", EscapeMarkup(tip), element);
}

}  // namespace effarchive
