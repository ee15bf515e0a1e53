#include <fmt/format.h>
#include <fmt/ranges.h>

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

std::string NameOfGroup(const GroupKeys& keys, const Row& group) {
  std::vector<std::string> parts(keys.size());
  for (std::size_t i = 0; i < keys.size(); ++i) parts[i] = NameOfKey(*keys[i], group[i]);
  return fmt::to_string(fmt::join(parts, ", "));
}

Document HistogramDocument(HistogramMaker& maker, const Histograms& histograms, const GroupKeys& keys,
                           bool has_pictures) {
  Section section{"histogram"};
  TableCollector figures;
  figures.Begin("", HistogramHeadings(histograms, keys));
  maker.Drain([&](const Histogram& histogram) {
    const std::string name = NameOfGroup(keys, histogram.key);
    section.blocks.push_back(has_pictures ? Block(HistogramChart(histograms, histogram, name))
                                          : Block(HistogramTable(histograms, histogram, name)));
    if (has_pictures) AddHistogramRows(histograms, histogram, figures);
  });
  if (section.blocks.empty())
    section.blocks.emplace_back(Chart{.data = {histograms.metric.title}, .is_illustration = true});
  if (!has_pictures) return {.sections = {section}};
  section.blocks.emplace_back(std::move(figures.table));
  return {"Histogram of " + histograms.metric.name, {section}};
}

ExitStatus RunHist(const Arguments& arguments) {
  const Destination destination = DestinationOf(arguments);
  const JobColumn& metric = FindJobColumn(arguments.operands().front());
  const Weight weight = ParseWeight(arguments.Get("weight").value_or("jobs"));
  const bool is_for_programs = destination.format.IsForPrograms();
  const std::size_t top = arguments.GetCount("top").value_or(is_for_programs ? SIZE_MAX : kGroupsForPeople);
  const JobReader reader(arguments);
  const GroupKeys keys = arguments.Has("by") ? reader.FindKeys(arguments.Get("by").value_or("")) : GroupKeys();
  HistogramMaker maker(reader.source, reader.filter.window, keys, metric, weight);
  reader.source.Feed(reader.filter, {maker.consumer()});
  const Histograms& histograms = maker.Finish(top);

  if (is_for_programs) {
    const auto sink = OpenTable(destination);
    sink->Begin("", HistogramHeadings(histograms, keys));
    maker.Drain([&](const Histogram& histogram) { AddHistogramRows(histograms, histogram, *sink); });
    sink->End({});
  } else {
    Document document = HistogramDocument(maker, histograms, keys, destination.format.has_pictures);
    document.subtitle = reader.PeriodIn(destination.format);
    WriteDocument(document, destination);
  }

  reader.TellCaveats(histograms.groups == 0);
  if (top < histograms.groups && !arguments.Has("top")) {
    Tell("note", fmt::format("these are the {} largest of {}; --top N shows more", top,
                             Plural(static_cast<std::int64_t>(histograms.groups), "group")));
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
                            SourceOptions(),
                            OutputOptions({"svg"})},
          .run = RunHist,
          .details = [] {
            return std::string("`effarchive jobs --help` lists the columns. --format svg draws the charts.\n");
          }};
}

}  // namespace effarchive
