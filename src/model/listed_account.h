#pragma once

#include <string>

namespace effarchive {

// An account's place in the scheduler's tree.
struct ListedAccount {
  std::string cluster;  // Empty where the listing names none.
  std::string account, parent;

  friend bool operator==(const ListedAccount&, const ListedAccount&) = default;
};

}  // namespace effarchive
