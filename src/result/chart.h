// A picture of a table. Pages draw it as SVG, workbooks as a native chart over its cells, terminals with blocks.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "result/table.h"

namespace effarchive {

// What the colour of a series says.
enum class Hue : std::uint8_t { kAny, kUsed, kWasted, kUnmeasured, kLimit };

struct Chart {
  // In every kind but kScatter, the first column of `data` places a row and each further column is a series.
  enum class Kind : std::uint8_t {
    kColumns,  // Upright bars, the series stacked.
    kBars,     // Lying bars, the series stacked: for rankings and long labels.
    kLines,    // The first column is a time or a number, ascending. An unknown value leaves a gap.
    kScatter,  // Three columns: a point's label, x and y. The x axis is logarithmic; the first rows are labelled.
    kHeatMap,  // The cells are shaded by their values.
  };

  Kind kind = Kind::kColumns;
  Table data;                // Its title is the chart's. The series share the unit of the first.
  std::string value_title;   // What the values are: "Core-hours".
  std::string across_title;  // What runs along the bottom, where its labels do not say.
  std::vector<Hue> hues;     // One a series; may be empty.
  Real ceiling;              // The value axis reaches at least this far: 100 for a percentage, a node's cores.
  // It draws figures that a table or facts beside it hold, so formats without pictures leave it out.
  bool is_illustration = false;

  std::size_t FirstSeries() const { return kind == Kind::kScatter ? 2 : 1; }  // A column of `data`.
};

}  // namespace effarchive
