#include <gtest/gtest.h>
#include <rapidcheck/gtest.h>

#include <set>

#include "base/statistics.h"

namespace effarchive {
namespace {

RC_GTEST_PROP(DistinctTexts, CountAsASetDoesHoweverTheyAreShared,
              (const std::vector<std::pair<std::uint8_t, bool>>& texts)) {
  std::set<int> expected;
  DistinctTexts some, others;
  for (const auto& [number, is_other] : texts) {
    expected.insert(number);
    (is_other ? others : some).Add(Hash(std::to_string(number)));
  }
  some += others;
  RC_ASSERT(some.Count().OrZero() == std::ssize(expected));
}

}  // namespace
}  // namespace effarchive
