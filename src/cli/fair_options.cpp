#include "cli/fair_options.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "analysis/ranking/comparison.h"
#include "analysis/ranking/fair_columns.h"
#include "base/quantity.h"
#include "base/strings.h"
#include "cli/console.h"
#include "cli/help.h"
#include "query/scan/data_days.h"
#include "query/scan/sorting.h"

namespace effarchive {
namespace {

void WarnOfMissingDays(const JobSource& source, Window window) {
  Zone zone = source.zone();
  Filter everything;
  everything.window = window;
  const std::int64_t missing = CountDays(DaysWithout(DaysWithData(source, everything), DaysOf(window, zone)));
  if (missing == 0) return;
  Warn(fmt::format("{} has {} without data, which the changes do not allow for", DescribeWindow(window, zone),
                   Plural(missing, "day")));
}

}  // namespace

bool WantsFairColumns(const Arguments& arguments) {
  const std::string named = arguments.Get("columns").value_or("") + "," + arguments.Get("sort").value_or("");
  const auto is_fair = [](std::string_view text) {
    const std::string name = SortOrder(text).column;
    return std::ranges::any_of(FairColumns(), [&](const FairColumn& column) {
      const std::string& own = column.heading.name;
      return IsSameColumnName(name, own) || name == own + "_change" || name == "previous_" + own;
    });
  };
  return arguments.Has("fair") || std::ranges::any_of(SplitList(named), is_fair);
}

std::string FairColumnsHelp() {
  Glossary columns;
  for (const FairColumn& column : FairColumns()) columns.emplace_back(column.heading.name, column.help);
  return FormatGlossary("Columns of --fair", columns);
}

void ArrangeFairColumns(const Arguments& arguments, const OutputFormat& format, std::size_t key_count, Table& table) {
  if (arguments.Has("columns") || !format.IsPlainText()) return;
  std::vector<std::string> names;
  for (const Heading& key : std::span(table.headings).first(key_count)) names.push_back(key.name);
  const std::string sorted_by = SortOrder(arguments.Get("sort").value_or("rank")).column;
  std::vector<std::string_view> wanted{"rank",
                                       "core_hours",
                                       "allocated",
                                       "cpu_eff",
                                       "mem_eff",
                                       "gpu_eff",
                                       "reclaimable_core_hours",
                                       "reclaimable_share"};
  if (arguments.Has("compare")) {
    wanted.insert(wanted.end(), {"core_hours_change", "cpu_eff_change", "reclaimable_core_hours_change"});
  } else {
    wanted.insert(wanted.end(), {"lost_core_hours", "wait_median_s", "cost"});
  }
  wanted.insert(wanted.end(), {sorted_by, "note"});
  for (const std::string_view name : wanted) {
    const std::size_t column = FindHeading(table.headings, name);
    const bool is_optional = table.headings[column].drop_order > 0 || name == "note";
    const bool is_empty = std::ranges::none_of(
        table.rows, [&](const Row& row) { return IsKnown(row[column]) && row[column] != Cell(""); });
    const std::string& own = table.headings[column].name;
    if (!(is_optional && is_empty) && std::ranges::count(names, own) == 0) names.push_back(own);
  }
  SelectColumns(table, std::vector<std::string_view>(names.begin(), names.end()));
}

std::string DescribeEstimates(const Table& table) {
  const std::size_t basis = FindHeading(table.headings, "basis");
  if (std::ranges::none_of(table.rows, [&](const Row& row) { return TextOf(row[basis]) == "estimate"; })) return {};
  return "reclaimable hours rest on an estimate of memory per CPU; ingest `scontrol show node` or `pbsnodes -av`, or "
         "give mem_per_cpu in the settings";
}

void CompareWithPrevious(const JobReader& reader, std::span<const GroupKey* const> keys,
                         const std::function<Table(const Filter&)>& rank, Table& table) {
  if (std::ranges::count(keys, GroupKey::Kind::kMonth, &GroupKey::kind) > 0) {
    throw Error("a report by month has nothing to compare with the period before", "leave out --compare, or the month");
  }
  Zone zone = reader.archive.zone();
  Filter earlier = reader.filter;
  earlier.window = PreviousWindow(reader.filter.window, zone);
  const Table previous = rank(earlier);
  AddVanishedGroups(table, previous, keys.size());
  AddChanges(table, previous, keys.size());
  for (const Window window : {earlier.window, reader.filter.window}) WarnOfMissingDays(reader.source, window);
}

}  // namespace effarchive
