#include "cli/budget_options.h"

#include <fmt/format.h>

#include "analysis/accounts/budget_use.h"
#include "base/strings.h"
#include "cli/console.h"
#include "cli/options.h"
#include "parsers/site/budgets.h"
#include "query/group/grouping.h"
#include "system/small_file.h"

namespace effarchive {

std::vector<Budget> BudgetsOf(const std::string& file, const Arguments& arguments, const JobReader& reader) {
  const std::string text = ReadSmallFile(file, /*most_mebibytes=*/8);
  std::vector<Budget> budgets = BlamingPlace(file, [&] {
    return ParseBudgets(text, [&](const std::string& warning) { Warn(fmt::format("{}: {}", file, warning)); });
  });
  const AccountTree& tree = reader.accounts();
  const auto require = [&](std::string_view option, const auto& matches) {
    const std::vector<std::string> names = NamesOf(arguments, option);
    std::erase_if(budgets, [&](const Budget& budget) {
      return !names.empty() &&
             std::ranges::none_of(names, [&](const std::string& name) { return matches(budget, name); });
    });
  };
  require("account", [](const Budget& one, std::string_view name) { return EqualsIgnoringCase(name, one.account); });
  require("department",
          [&](const Budget& one, std::string_view name) { return tree.IsUnder(name, one.account, one.cluster); });
  require("cluster", [](const Budget& one, std::string_view name) {
    return one.cluster.empty() || EqualsIgnoringCase(name, one.cluster);
  });
  if (std::ranges::none_of(SplitList("user,partition,qos,state,name,from,where"),
                           std::bind_front(&Arguments::Has, &arguments)))
    return budgets;
  const auto selected = GroupJobs<Tally>(reader.source, reader.filter, FindGroupKeys("account,cluster"), {});
  std::erase_if(budgets, [&](const Budget& budget) {
    return std::ranges::none_of(selected, [&](const auto& group) {
      return Covers(budget, tree, TextOf(group.first[0]), TextOf(group.first[1]));
    });
  });
  return budgets;
}

}  // namespace effarchive
