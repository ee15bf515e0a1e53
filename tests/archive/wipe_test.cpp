#include <gmock/gmock.h>

#include <map>
#include <random>

#include "archive/store/database.h"
#include "support/scratch.h"

namespace effarchive {
namespace {

class Wiping : public ::testing::TestWithParam<std::uint32_t>, public testing::Scratch {
 protected:
  // One transaction that removes some blobs and adds others, from a few bytes to a few pages.
  void Churn() {
    Database database = Open();
    std::erase_if(blobs_, [&](const auto& blob) {
      const bool goes = random_() % 3 == 0;
      if (goes) database.RemoveBlob(blob.first);
      return goes;
    });
    for (int i = 0; i < 100; ++i) {
      const std::string word = random_() % 2 == 0 ? "secret" : "public";
      std::string bytes;
      for (std::size_t words = std::size_t{1} << random_() % 14; words > 0; --words) bytes += word;
      blobs_[database.AddBlob(bytes)] = bytes;
    }
    database.Commit("a secret manifest");
  }

  Database Open() const {
    return {folder() / "a.db", Access::kCreate, LockWait(folder() / "a.db", std::chrono::seconds(0), {})};
  }

  std::mt19937 random_{GetParam()};
  std::map<std::int64_t, std::string> blobs_;
};

TEST_P(Wiping, LeavesNothingThatWasEverRemoved) {
  for (int i = 0; i < 5; ++i) Churn();
  Database database = Open();
  for (const auto& [row, bytes] : blobs_) {
    if (bytes.starts_with("secret")) database.RemoveBlob(row);
  }
  database.Wipe();
  database.Commit("manifest");

  database.CheckStructure();
  for (const auto& [row, bytes] : blobs_) {
    EXPECT_TRUE(bytes.starts_with("secret") || database.ReadBlob(row) == bytes) << row;
  }
  EXPECT_EQ(Read("a.db").find("secret"), std::string::npos);
}

INSTANTIATE_TEST_SUITE_P(, Wiping, ::testing::Range(1U, 5U));

}  // namespace
}  // namespace effarchive
