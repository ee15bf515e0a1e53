// The colours of pages and workbooks, as 0xRRGGBB. Blue against orange reads well with any colour vision.
#pragma once

#include <array>
#include <cstdint>

#include "result/chart.h"

namespace effarchive {

using Rgb = std::uint32_t;

inline constexpr Rgb kInkColour = 0x1F2933, kFaintColour = 0x616E7C, kRuleColour = 0xE4E7EB, kWhite = 0xFFFFFF;
inline constexpr Rgb kBlue = 0x2F6DB5, kOrange = 0xE8833A, kGrey = 0xB8C0C8, kDarkRed = 0xB42318;

inline Hue HueOf(const Chart& chart, std::size_t series) {
  return series < chart.hues.size() ? chart.hues[series] : Hue::kAny;
}

inline Rgb SeriesColour(const Chart& chart, std::size_t series) {
  constexpr std::array<Rgb, 10> kInTurn{kBlue,    kOrange,  0x3A9E7C, 0x9467BD, 0xD9B430,
                                        0xC8527A, 0x6BB7DD, 0x8C6D4F, 0x8DB048, 0x52606D};
  const std::array colour_of_hue{kInTurn.at(series % kInTurn.size()), kBlue, kOrange, kGrey, kDarkRed};
  return colour_of_hue.at(static_cast<std::size_t>(HueOf(chart, series)));
}

// How many of a scatter plot's first points carry their labels.
inline constexpr std::size_t kLabelledPoints = 8;

}  // namespace effarchive
