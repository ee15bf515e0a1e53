#include "reports/text/junit.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "reports/text/markup.h"

namespace effarchive {
namespace {

// Some services show only the attribute, and others only the text.
std::string JunitOutcome(const JunitCase& test) {
  const std::string message = EscapeMarkup(test.message);
  if (test.result == JunitCase::Result::kPassed) return fmt::format("<system-out>{}</system-out>", message);
  return fmt::format(R"(<{0} message="{1}">{1}</{0}>)",
                     std::array{"", "failure", "error", "skipped"}.at(static_cast<std::size_t>(test.result)), message);
}

}  // namespace

std::string JunitReport(std::string_view suite, std::span<const JunitCase> cases) {
  const auto count = [&](JunitCase::Result result) { return std::ranges::count(cases, result, &JunitCase::result); };
  const std::string counts =
      fmt::format(R"(name="{}" tests="{}" failures="{}" errors="{}")", EscapeMarkup(suite), cases.size(),
                  count(JunitCase::Result::kFailure), count(JunitCase::Result::kError));
  std::string xml = "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n";
  xml += fmt::format("<testsuites {0}>\n  <testsuite {0}>\n", counts);
  for (const JunitCase& test : cases) {
    xml += fmt::format("    <testcase classname=\"{}\" name=\"{}\">\n      {}\n    </testcase>\n",
                       EscapeMarkup(test.group), EscapeMarkup(test.name), JunitOutcome(test));
  }
  return xml + "  </testsuite>\n</testsuites>\n";
}

}  // namespace effarchive
