// JUnit's XML, which CI services show as a list of tests.
#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>

namespace effarchive {

struct JunitCase {
  enum class Result : std::uint8_t { kPassed, kFailure, kError, kSkipped };
  std::string group, name;
  Result result;
  std::string message;
};

std::string JunitReport(std::string_view suite, std::span<const JunitCase> cases);

}  // namespace effarchive
