#pragma once

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <string>
#include <string_view>

#include "parsers/parse.h"
#include "support/printers.h"

namespace effarchive::testing {

inline constexpr std::int64_t kMarch3At8 = 1'740'988'800;  // 2025-03-03T08:00:00Z

inline std::string WithEach(std::string_view text, char from, std::string_view to) {
  std::string result;
  for (const char c : text) result += c == from ? to : std::string_view(&c, 1);
  return result;
}

inline auto RejectedAt(std::size_t line, const std::string& cause) {
  return ::testing::ElementsAre(::testing::FieldsAre(line, ::testing::HasSubstr(cause)));
}

inline void ExpectSameInChunksOfAnySize(std::string_view text) {
  const Parsed whole(text);
  ASSERT_FALSE(whole.records.empty());
  for (std::size_t size = 1; size < text.size(); size += 1 + size / 8) {
    const Parsed cut(text, {.chunk_size = size});
    ASSERT_EQ(cut.records, whole.records) << "in chunks of " << size;
    ASSERT_EQ(cut.rejections, whole.rejections) << "in chunks of " << size;
  }
}

// Wherever the text is cut from `from` on, each job is as in the whole text, or something is said.
inline void ExpectNoSilentLossWhenCut(std::string_view text, std::size_t from) {
  const Parsed whole(text);
  for (std::size_t size = from; size < text.size(); ++size) {
    const Parsed cut(text.substr(0, size));
    if (!cut.rejections.empty() || !cut.warnings.empty()) continue;
    EXPECT_THAT(cut.records, ::testing::IsSubsetOf(whole.records)) << "cut after " << text.substr(0, size);
  }
}

}  // namespace effarchive::testing
