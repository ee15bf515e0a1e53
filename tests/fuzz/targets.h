#pragma once

#include <functional>
#include <map>
#include <string>
#include <string_view>
#include <vector>

namespace effarchive::testing {

struct FuzzTarget {
  // Whatever the bytes, it may refuse them only with an Error.
  std::function<void(std::string_view bytes)> run;
  // Valid inputs to start from, where the sample data has none.
  std::vector<std::string> seeds;
};
using FuzzTargets = std::map<std::string, FuzzTarget, std::less<>>;

void AddFormatTargets(FuzzTargets& targets);
void AddBlockTarget(FuzzTargets& targets);
void AddJs1Target(FuzzTargets& targets);

}  // namespace effarchive::testing
