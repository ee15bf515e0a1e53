#include "base/values.h"

#include <gtest/gtest.h>

#include "base/calendar.h"
#include "base/stamps.h"
#include "support/printers.h"

namespace effarchive {
namespace {

TEST(Values, SizesAreInPowersOf1024) {
  EXPECT_EQ(ParseSize("628748K"), 628748 * kKiB);
  EXPECT_EQ(ParseSize("2.50G"), 2560 * kMiB);
  EXPECT_EQ(ParseSize("2,50G"), 2560 * kMiB);
  EXPECT_EQ(ParseSize("22.5 GB"), 23040 * kMiB);
  EXPECT_EQ(ParseSize("5GiB"), 5 * kGiB);
  EXPECT_EQ(ParseSize("32gb"), 32 * kGiB);
  EXPECT_EQ(ParseSize("2012"), 2012);
  for (const char* text : {"", "G", "-1K", "12X", "1,024", "117679211+", "99999999999E"}) EXPECT_FALSE(ParseSize(text));
}

TEST(Values, CountsTakeSuffixesAndPandasZeros) {
  EXPECT_EQ(ParseCount("1.50K"), 1536);
  EXPECT_EQ(ParseCount("4.0"), 4);
  for (const char* text : {"", "1.5", "1,000", "1.000", "four"}) EXPECT_FALSE(ParseCount(text));
}

TEST(Values, TwoPartsOfADurationAreMinutesAndSeconds) {
  EXPECT_EQ(ParseDurationMs("06:57.815"), 417'815);
  EXPECT_EQ(ParseDuration("11291-21:00:48"), 11291 * kDay + 21 * kHour + 48);
  EXPECT_EQ(ParseDuration("2:00:00"), 2 * kHour);
  EXPECT_EQ(ParseDuration("181:23:50"), 181 * kHour + 23 * kMinute + 50);
  EXPECT_EQ(ParseDuration("12:01:12 AM"), 72);
  EXPECT_EQ(ParseDuration("01:00:00 PM"), 13 * kHour);
  EXPECT_EQ(ParseDuration("1 days 00:00:05"), kDay + 5);
  for (const char* text : {"", "12", "1-02:03", "00:61:00", "181:23:5", "UNLIMITED"}) EXPECT_FALSE(ParseDuration(text));
}

TEST(Stamps, EverySpellingGivesTheSameMoment) {
  StampReader reader(Zone("Europe/Oslo"), DateOrder::kMonthFirst);
  for (const char* text :
       {"2025-03-04T01:56:00", "2025-03-04 01:56:00.123", "2025/03/04 1:56", "1741049760", "4.3.2025 01:56",
        "03/04/2025 1:56 AM", "3/4/25 1:56", "4 Mar 2025 01:56", "04-Mar-2025 01:56:00", "Tue Mar  4 01:56:00 2025",
        "Tue Mar 4 01:56:00 CET 2025", "Tue Mar 4, 2025 at 1:56 AM", "2025-03-04T00:56:00Z",
        "2025-03-03T19:56:00-05:00", "2025-03-04T02:56:00+0200"}) {
    EXPECT_EQ(reader.Read(text), 1741049760) << text;
  }
}

TEST(Stamps, WhatCannotBePlacedIsUnknown) {
  StampReader reader{Zone()};
  for (const char* text : {"", "Unknown", "03/04/2025 01:56", "2025-02-30T00:00:00", "2025-03-04T24:00:00",
                           "2025-03-04T01:61:00", "Ystday 14:02", "3 Mar 14:02", "45720"}) {
    EXPECT_FALSE(reader.Read(text)) << text;
  }
}

TEST(Stamps, OnlyANumberOverTwelveProvesTheOrder) {
  EXPECT_EQ(ProvenDateOrder("1,03/04/2025 01:00\n2,13/04/2025 01:00"), DateOrder::kDayFirst);
  EXPECT_EQ(ProvenDateOrder("4/13/25 1:00"), DateOrder::kMonthFirst);
  EXPECT_EQ(ProvenDateOrder("03/04/2025 01:00,cpn-13-04-02,2025-03-14 01:00"), DateOrder::kUnknown);
}

}  // namespace
}  // namespace effarchive
