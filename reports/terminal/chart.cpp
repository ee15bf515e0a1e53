#include "reports/terminal/chart.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "base/unicode.h"
#include "reports/cells.h"
#include "reports/terminal/ink.h"

namespace effarchive {
namespace {

// Each character is the mean of its share of the rows, or a space where none of them is known.
std::string Sparkline(std::span<const Row> rows, std::size_t column, double top, std::size_t width) {
  constexpr std::array kLevels{"▁", "▂", "▃", "▄", "▅", "▆", "▇", "█"};
  std::string line;
  for (std::size_t place = 0; place < width; ++place) {
    double sum = 0;
    int known = 0;
    for (std::size_t row = place * rows.size() / width; row < (place + 1) * rows.size() / width; ++row) {
      const Real value = FiniteValue(rows[row][column]);
      sum += value.value_or(0);
      known += value ? 1 : 0;
    }
    const double share = known > 0 && top > 0 ? std::clamp(sum / known / top, 0.0, 1.0) : 0;
    line += known > 0 ? kLevels.at(std::min<std::size_t>(7, static_cast<std::size_t>(share * 8))) : " ";
  }
  return line;
}

}  // namespace

void WriteSparklines(const Chart& chart, Output& output, const TerminalStyle& style) {
  constexpr int kWidest = 60, kNarrowest = 10;
  const Table& data = chart.data;
  const double top = LargestValue(chart);
  int label_width = 0;
  for (std::size_t column = 1; column < data.headings.size(); ++column) {
    label_width = std::max(label_width, DisplayWidth(Printable(TitleOf(data.headings[column]))));
  }
  const int room = style.width ? std::clamp(*style.width - label_width - 2, kNarrowest, kWidest) : kWidest;
  const std::size_t width = std::min<std::size_t>(room, data.rows.size());

  const std::string scale =
      fmt::format("0 to {}, {} to {}", Readable(data.headings[1], top),
                  Readable(data.headings[0], data.rows.front()[0]), Readable(data.headings[0], data.rows.back()[0]));
  output.Write(Paint(style, Ink::kBold, Printable(data.title)) + "  " + Paint(style, Ink::kFaint, scale) + '\n');
  for (std::size_t column = 1; column < data.headings.size(); ++column) {
    const std::string label = Printable(TitleOf(data.headings[column]));
    output.Write(label + Repeat(" ", label_width - DisplayWidth(label) + 2) +
                 Paint(style, Ink::kAccent, Sparkline(data.rows, column, top, width)) + '\n');
  }
}

}  // namespace effarchive
