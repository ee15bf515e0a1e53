// Draws for properties. RapidCheck shrinks a failure by dropping a list's items and by lowering each number.
#pragma once

#include <gtest/gtest.h>
#include <rapidcheck.h>

#include <algorithm>
#include <sstream>
#include <vector>

namespace effarchive::testing {

// From the whole range even in a property's first cases, which RapidCheck would keep small.
inline int Below(int limit) { return *rc::gen::resize(rc::kNominalSize, rc::gen::inRange(0, limit)); }

// Up to `most` of what `draw` gives.
auto ListOf(int most, auto draw) {
  return *rc::gen::resize(most, rc::gen::container<std::vector<decltype(draw())>>(rc::gen::exec(draw)));
}

// For a property whose cases are slow: it gets a twentieth of the cases that RC_PARAMS asks for.
void CheckFewCases(auto property) {
  rc::detail::TestParams params = rc::detail::configuration().testParams;
  params.maxSuccess = std::max(params.maxSuccess / 20, 1);
  const rc::detail::TestResult result = rc::detail::checkTestable(property, rc::detail::TestMetadata(), params);
  std::ostringstream message;
  rc::detail::printResultMessage(result, message);
  EXPECT_TRUE(result.is<rc::detail::SuccessResult>()) << message.str();
}

}  // namespace effarchive::testing
