#include "analysis/accounts/tree.h"

#include <fmt/format.h>

#include <algorithm>
#include <memory>

#include "archive/node_listings.h"
#include "base/error.h"
#include "base/strings.h"
#include "query/scan/sorting.h"

namespace effarchive {
namespace {

constexpr std::string_view kRootAccount = "root";

}  // namespace

AccountTree::AccountTree(const Archive& archive, const SiteSettings& settings) {
  for (const NodeListing& listing : ReadNodeListings(archive)) {
    for (const ListedAccount& one : listing.accounts)
      parents_[one.account][one.cluster.empty() ? listing.cluster : one.cluster] = one.parent;
  }
  for (const auto& [account, parent] : settings.department_of_account) parents_[account] = {{"", parent}};
}

std::string_view AccountTree::ParentOf(std::string_view account, std::string_view cluster) const {
  const auto found = parents_.find(account);
  if (found == parents_.end()) return {};
  const auto own = found->second.find(cluster);
  const std::string& parent = (own == found->second.end() ? found->second.begin() : own)->second;
  return parent == kRootAccount ? std::string_view() : parent;
}

std::vector<std::string_view> AccountTree::LineOf(std::string_view account, std::string_view cluster) const {
  std::vector<std::string_view> line;
  // A department may share its name with one of its accounts.
  for (; !account.empty() && std::ranges::count(line, account) == 0; account = ParentOf(account, cluster))
    line.push_back(account);
  return line;
}

bool AccountTree::IsUnder(std::string_view other, std::string_view account, std::string_view cluster) const {
  return other == kRootAccount ||
         std::ranges::any_of(LineOf(account, cluster), std::bind_front(EqualsIgnoringCase, other));
}

std::vector<GroupKey> AccountTree::LevelKeys() const {
  std::size_t depth = 0;
  for (const auto& [account, by_cluster] : parents_) {
    for (const auto& [cluster, parent] : by_cluster) depth = std::max(depth, LineOf(account, cluster).size());
  }
  std::vector<GroupKey> keys;
  for (std::size_t level = 1; level <= depth; ++level) {
    // An account that lies higher stands for itself.
    const auto read = [this, level](const Job& job) {
      const std::vector<std::string_view> line = LineOf(job.account.view(), job.cluster.view());
      return line.empty() ? std::string_view() : line[line.size() - std::min(level, line.size())];
    };
    keys.push_back(
        {{{fmt::format("level{}", level), fmt::format("Level {}", level)}, "", {&Job::account, &Job::cluster}, read},
         nullptr,
         [read](const Job& job) { return Hash(read(job)); }});
  }
  return keys;
}

std::vector<GroupKey> AccountTree::AttributeKeys(const Table& sheet, std::string_view owner) const {
  const bool is_of_users = owner == "user";
  const std::size_t owners = FindHeading(sheet.headings, owner);
  const auto key_of = [is_of_users](std::string_view name) {
    return is_of_users ? std::string(name) : Lowercase(name);
  };
  std::vector<GroupKey> keys;
  for (std::size_t column = 0; column < sheet.headings.size(); ++column) {
    const Heading& heading = sheet.headings[column];
    if (column == owners || heading.name.empty()) continue;
    const auto values = std::make_shared<std::map<std::string, Cell>>();
    for (const Row& row : sheet.rows) {
      if (!IsKnown(row[owners]) || !IsKnown(row[column])) continue;
      if (values->try_emplace(key_of(TextOf(row[owners])), row[column]).first->second != row[column])
        throw Error(fmt::format("{} has two values for '{}'", TextOf(row[owners]), heading.title));
    }
    Text Job::*field = is_of_users ? &Job::user : &Job::account;
    const auto read = [=, this](const Job& job) {
      for (const std::string_view name : is_of_users ? std::vector{job.user.view()} : LineOf(job.account.view(), "")) {
        if (const auto found = values->find(key_of(name)); found != values->end()) return found->second;
      }
      return Cell();
    };
    std::string title = heading.title;
    title.replace(0, 1, Uppercase(title.substr(0, 1)));
    keys.push_back({{{heading.name, title}, "", field, read}, field, nullptr, GroupKey::Kind::kOfName});
  }
  return keys;
}

Enricher DepartmentEnricher(std::function<const AccountTree&()> tree) {
  return {&Job::department, {&Job::account, &Job::cluster}, [tree = std::move(tree)] {
            return [&known = tree()](Job& job, TextPool& texts) {
              job.department = texts.Intern(known.ParentOf(job.account.view(), job.cluster.view()));
            };
          }};
}

}  // namespace effarchive
