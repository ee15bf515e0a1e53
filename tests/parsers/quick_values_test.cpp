#include "parsers/text/quick_values.h"

#include <gtest/gtest.h>
#include <rapidcheck/gtest.h>

#include "base/stamps.h"
#include "base/values.h"
#include "parsers/parser.h"
#include "parsers/text/packed_row.h"
#include "support/generators.h"

namespace effarchive {
namespace {

using testing::Below;

// What follows the text must not be taken for a part of it.
Number ReadPadded(Number (*quick)(std::string_view), const std::string& text, char padding = '7') {
  const std::string padded = text + std::string(kPiecePadding, padding);
  return quick(std::string_view(padded).substr(0, text.size()));
}

// One of Slurm's forms, each # a digit, and now and then with a character changed or dropped.
std::string NearlySlurmFigure() {
  constexpr std::array kForms{"#",          "####",       "#####",         "1#:3#:4#",         "##:##:##",
                              "3#:4#.###",  "#-1#:3#:4#", "####-0#:0#:5#", "################", "########K",
                              "#########K", "#.##M",      "####.##G",      "#######.##T",      "############T"};
  constexpr std::string_view kStrays = "0123456789:.-, KMGTPk+\xff";
  std::string text = kForms[Below(kForms.size())];
  for (char& c : text) c = c == '#' ? static_cast<char>('0' + Below(10)) : c;
  if (Below(3) == 2) text[Below(text.size())] = kStrays[Below(kStrays.size())];
  if (Below(5) == 4) text.erase(Below(text.size()), 1);
  return text;
}

RC_GTEST_PROP(QuickValues, NeverDisagreeWithTheGeneralReaders, ()) {
  constexpr std::array kReaders{std::pair{&QuickCount, &ParseCount}, std::pair{&QuickSize, &ParseSize},
                                std::pair{&QuickDuration, &ParseDuration},
                                std::pair{&QuickDurationMs, &ParseDurationMs}};
  for (const std::string& text : testing::ListOf(400, NearlySlurmFigure)) {
    for (const auto& [quick, general] : kReaders) {
      for (const char padding : {'7', '|', 'K', '.'}) {
        const Number value = ReadPadded(quick, text, padding);
        if (value && value != general(text)) RC_FAIL(text);
      }
    }
  }
}

TEST(QuickValues, ReadWhatSlurmPrints) {
  EXPECT_EQ(ReadPadded(QuickCount, "1024"), 1024);
  EXPECT_EQ(ReadPadded(QuickDuration, "23:59:58"), kDay - 2);
  EXPECT_EQ(ReadPadded(QuickDurationMs, "365-01:02:03"), (365 * kDay + 3723) * 1000);
  EXPECT_EQ(ReadPadded(QuickDurationMs, "59:01.007"), 3'541'007);
  EXPECT_EQ(ReadPadded(QuickSize, "1049335040K"), 1'049'335'040 * kKiB);
  EXPECT_EQ(ReadPadded(QuickSize, "254.66M"), 267'030'364);
  EXPECT_EQ(ReadPadded(QuickSize, "1146855476", ','), 1'146'855'476);
}

TEST(StampReader, FollowsAChangeOfTheClocksWithinADay) {
  StampReader stamps{Zone("Europe/Oslo")};
  for (int round = 0; round < 2; ++round) {
    EXPECT_EQ(stamps.Read("2025-03-30T03:00:00") - stamps.Read("2025-03-30T01:00:00"), kHour);
    EXPECT_EQ(stamps.Read("2025-10-26T03:00:00") - stamps.Read("2025-10-26T01:00:00"), 3 * kHour);
    EXPECT_EQ(stamps.Read("2025-03-20T00:00:00"), 1'742'425'200);
    EXPECT_EQ(stamps.Read("2025-02-30T00:00:00"), Number());
  }
}

RC_GTEST_PROP(PackedRow, FindsTheCellsOfAPlainLineWhereverItsBlocksEnd, ()) {
  const int longest = Below(40);
  std::vector<std::string> cells = testing::ListOf(150, [=] { return std::string(Below(1 + longest), 'x'); });
  RC_PRE(!cells.empty());
  std::string line;
  for (const std::string& cell : cells) line += cell + '|';
  line.pop_back();
  line += std::array{"", "\n", "\r\n"}[Below(3)];
  const std::string padded = line + std::string(kPiecePadding, "|\"x"[Below(3)]);
  std::string_view text(padded.data(), line.size());

  RC_ASSERT(!PackedRow(cells.size() + 1).TakePlainLine(text, '|'));
  PackedRow row(cells.size());
  RC_ASSERT(row.TakePlainLine(text, '|'));
  RC_ASSERT(text.empty());
  cells.emplace_back();
  for (std::size_t i = 0; i < cells.size(); ++i) RC_ASSERT(std::string(row.cells()[i]) == cells[i]);
}

}  // namespace
}  // namespace effarchive
