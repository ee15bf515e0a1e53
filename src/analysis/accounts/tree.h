// Which account lies under which: from the settings, or else from the latest listing of associations that has it.
#pragma once

#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "query/group/keys.h"
#include "query/scan/scan.h"
#include "settings/site.h"

namespace effarchive {

class AccountTree {
 public:
  AccountTree(const Archive& archive, const SiteSettings& settings);

  bool empty() const { return parents_.empty(); }
  // Empty at the top. Slurm's `root` is above all, and is no one's parent here.
  std::string_view ParentOf(std::string_view account, std::string_view cluster) const;
  // The account, and then those above it.
  std::vector<std::string_view> LineOf(std::string_view account, std::string_view cluster) const;
  // Whether it is `other`, or lies below that, in any letter case.
  bool IsUnder(std::string_view other, std::string_view account, std::string_view cluster) const;

  // `level1` for the accounts at the top, `level2` for those below them, and so on.
  std::vector<GroupKey> LevelKeys() const;
  // A key for each column of a sheet with a row for each account, or for each user. An account takes what it lacks from
  // those above it.
  std::vector<GroupKey> AttributeKeys(const Table& sheet, std::string_view owner) const;

 private:
  // By account and then by cluster. The settings' have none.
  std::map<std::string, std::map<std::string, std::string, std::less<>>, std::less<>> parents_;
};

// Fills Job::department. `tree` is called only by a scan that wants it.
Enricher DepartmentEnricher(std::function<const AccountTree&()> tree);

}  // namespace effarchive
