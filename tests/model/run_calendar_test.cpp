#include "model/rules/run_calendar.h"

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <array>
#include <random>

#include "model/rules/fit.h"

namespace effarchive {
namespace {

TEST(RunCalendar, LeavesOutRunsThatAreFarAway) {
  RunCalendar calendar;
  for (std::int64_t hour = 0; hour < 100; ++hour) calendar.Add(hour, {.start = hour * kHour, .end = hour * kHour + 5});
  calendar.Add(100, {.start = 0});
  EXPECT_THAT(calendar.Near({.start = 50 * kHour, .end = 50 * kHour}, kHour), ::testing::ElementsAre(49, 50, 51));
  EXPECT_THAT(calendar.Near({.submit = 50 * kHour, .end = 50 * kHour}, 0), ::testing::ElementsAre(50, 100));
}

TEST(RunCalendar, AStepIsNotSoughtInRunsThatWereOverByThen) {
  TextPool texts;
  RunCalendar calendar;
  for (std::int64_t hour = 0; hour < 100; ++hour) calendar.Add(hour, {.start = hour * kHour}, (hour + 1) * kHour);
  EXPECT_THAT(calendar.Near({.step = texts.Intern("0"), .start = 50 * kHour + 5}, 0), ::testing::ElementsAre(50));
}

// Any stamp may be missing or out of order, and the gaps lie on both sides of those that the rules allow.
Record RecordAtRandomTimes(std::mt19937& random) {
  const auto pick = [&](const auto& choices) { return choices[random() % choices.size()]; };
  const auto gaps = std::to_array<std::int64_t>(
      {0, 0, 1, 59, 600, 601, 900, kHour, 26 * kHour, 27 * kHour, 3 * kDay, 60 * kDay, 61 * kDay, -kHour});
  const auto sometimes = [&](std::int64_t value) { return random() % 4 == 0 ? Number() : Number(value); };
  const std::int64_t submit = 1'740'000'000 + pick(gaps), start = submit + pick(gaps);
  return {.source = pick(std::array{Source::kSacct, Source::kSeff, Source::kPbsAccounting, Source::kPbsMark}),
          .state = pick(std::array{State::kCompleted, State::kRequeued, State::kRunning}),
          .submit = sometimes(submit),
          .start = sometimes(start),
          .end = sometimes(start + pick(gaps)),
          .elapsed_s = sometimes(std::abs(pick(gaps)))};
}

TEST(RunCalendar, FindsEveryRunThatFits) {
  std::mt19937 random(1);  // NOLINT(cert-msc32-c,cert-msc51-cpp)
  TextPool texts;
  std::vector<Record> runs;
  RunCalendar calendar;
  for (std::size_t i = 0; i < 200; ++i) calendar.Add(i, runs.emplace_back(RecordAtRandomTimes(random)));
  for (int trial = 0; trial < 1000; ++trial) {
    Record record = RecordAtRandomTimes(random);
    if (trial % 3 == 0) record.step = texts.Intern("batch");
    const Zones zones = trial % 2 == 0 ? Zones::kAlike : Zones::kMayDiffer;
    const std::vector<std::size_t> near = calendar.Near(record, LeewaySeconds(record, zones));
    for (std::size_t i = 0; i < runs.size(); ++i) {
      const Fit fit = record.IsStep() ? StepFit(record, runs[i]) : AllocationFit(record, runs[i], zones);
      ASSERT_TRUE(fit == Fit::kNone || std::ranges::binary_search(near, i)) << "trial " << trial << ", run " << i;
    }
  }
}

}  // namespace
}  // namespace effarchive
