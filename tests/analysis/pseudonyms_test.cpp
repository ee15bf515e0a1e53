#include "analysis/review/pseudonyms.h"

#include <gtest/gtest.h>

namespace effarchive {
namespace {

std::string PseudonymOfUser(std::string_view secret) {
  Document document{.sections = {{.blocks = {Table{.headings = {{"user"}}, .rows = {{std::string("u014")}}}}}}};
  ApplyPseudonyms(secret, document);
  return std::get<std::string>(std::get<Table>(document.sections[0].blocks[0]).rows[0][0]);
}

// Reviews are compared across releases. The value is that of Python's hashlib.blake2b.
TEST(Pseudonyms, AreKeyedBlake2b) {
  EXPECT_EQ(PseudonymOfUser("secret"), "user-f81cf623d7");
  EXPECT_NE(PseudonymOfUser(""), PseudonymOfUser("secret"));
}

}  // namespace
}  // namespace effarchive
