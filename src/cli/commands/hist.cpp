#include <fmt/format.h>

#include "analysis/pages/histogram_page.h"
#include "base/quantity.h"
#include "cli/console.h"
#include "cli/job_reader.h"
#include "cli/options.h"
#include "result/readable.h"

namespace effarchive {
namespace {

// A page of three hundred histograms is of no use to anyone.
constexpr std::size_t kGroupsForPeople = 12;

std::string NameOfGroup(std::span<const GroupKey* const> keys, const Row& group) {
  std::vector<std::string> parts;
  for (std::size_t i = 0; i < keys.size(); ++i) {
    const Real number = AsReal(group[i]);
    const std::string text = number ? ReadableNumber(keys[i]->heading().unit, *number) : std::string(TextOf(group[i]));
    parts.push_back(text.empty() ? "no " + keys[i]->heading().name : text);
  }
  return fmt::to_string(fmt::join(parts, ", "));
}

Document HistogramDocument(const Histograms& histograms, std::span<const GroupKey* const> keys,
                           std::span<const Row> groups, bool has_pictures) {
  Section section{"histogram"};
  for (const Row& group : groups) {
    const Histogram& histogram = histograms.groups.at(group);
    const std::string name = NameOfGroup(keys, group);
    section.blocks.push_back(has_pictures ? Block(HistogramChart(histograms, histogram, name))
                                          : Block(HistogramTable(histograms, histogram, name)));
  }
  if (groups.empty()) section.blocks.emplace_back(Chart{.data = {histograms.metric.title}, .is_illustration = true});
  if (!has_pictures) return {.sections = {section}};
  section.blocks.emplace_back(HistogramRows(histograms, keys, groups));
  return {"Histogram of " + histograms.metric.name, {section}};
}

ExitStatus RunHist(const Arguments& arguments) {
  const Destination destination = DestinationOf(arguments);
  const JobColumn& metric = FindJobColumn(arguments.operands().front());
  const Weight weight = ParseWeight(arguments.Get("weight").value_or("jobs"));
  const GroupKeys keys = FindGroupKeys(arguments.Get("by").value_or("all"));
  const auto shown_keys = std::span(keys).first(arguments.Has("by") ? keys.size() : 0);
  const JobReader reader(arguments);
  HistogramMaker maker(reader.source, reader.filter.window, keys, metric, weight);
  reader.source.Feed(reader.filter, {&maker});
  const Histograms histograms = maker.Finish();

  const bool is_for_programs = destination.format.IsForPrograms();
  const std::size_t top = arguments.GetCount("top").value_or(is_for_programs ? SIZE_MAX : kGroupsForPeople);
  const std::vector<Row> groups = LargestGroups(histograms, top);
  if (is_for_programs) {
    OpenTable(destination)->Write(HistogramRows(histograms, shown_keys, groups));
  } else {
    Document document = HistogramDocument(histograms, shown_keys, groups, destination.format.has_pictures);
    document.subtitle = reader.NameOfWindow();
    WriteDocument(document, destination);
  }

  reader.TellCaveats(groups.empty());
  if (groups.size() < histograms.groups.size() && !arguments.Has("top")) {
    Tell("note", fmt::format("these are the {} largest of {}; --top N shows more", groups.size(),
                             Plural(std::ssize(histograms.groups), "group")));
  }
  return kDone;
}

}  // namespace

Command HistCommand() {
  return {.name = "hist",
          .operands = "METRIC",
          .summary = "Show how any numeric column of the jobs is spread",
          .examples = {"effarchive hist cpu_eff", "effarchive hist mem_eff --weight core_hours --by partition",
                       "effarchive hist wait_s --month 2025-11 -o wait.svg"},
          .option_groups = {{"Histogram",
                             {OneOf({kWeightNames.begin(), kWeightNames.end()},
                                    {"weight", "WEIGHT", "what a job counts for: {} (default: jobs)"}),
                              {"by", "KEY[,KEY]", "a histogram for each group, by the keys of `report`"},
                              {"top", "N", "only the N largest groups (default: 12, and all for CSV and JSON)"}}},
                            FilterOptions(),
                            OutputOptions()},
          .run = RunHist,
          .details = [] {
            return std::string("`effarchive jobs --help` lists the columns. --format svg draws the charts.\n");
          }};
}

}  // namespace effarchive
