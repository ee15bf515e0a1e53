#include "analysis/capacity/capacity_page.h"
#include "base/strings.h"
#include "cli/job_reader.h"
#include "cli/options.h"

namespace effarchive {
namespace {

ExitStatus RunCapacity(const Arguments& arguments) {
  const Destination destination = DestinationOf(arguments);
  const JobReader reader(arguments);
  const CapacityRequest request{reader.filter.window, NamesOf(arguments, "cluster"), NamesOf(arguments, "partition")};
  const GroupKeys keys =
      arguments.Has("by") ? FindGroupKeys(arguments.Get("by").value_or("")) : UsualCapacityKeys(reader.site());
  const bool is_of_waits =
      std::ranges::any_of(keys, [](const GroupKey* key) { return !key->period && !key->labels.empty(); });
  const std::string title =
      reader.TitleFor(destination.format, is_of_waits ? "Waits of the jobs that started" : "Capacity");
  bool is_empty = false;
  if (is_of_waits || destination.format.IsForPrograms()) {
    Table table = is_of_waits ? WaitTable(reader, request, keys) : MeasureCapacity(reader, request, {&keys, 1}).front();
    table.title = title;
    is_empty = table.rows.empty();
    OpenTable(destination)->Write(table);
  } else {
    Blocks blocks = DescribeCapacity(reader, request, keys).blocks;
    is_empty = blocks.empty();
    WriteDocument({title, {{"capacity", "", std::move(blocks)}}}, destination);
  }
  reader.TellCaveats(is_empty, /*is_by_time=*/true);
  reader.WarnOfUnknownNames();
  return kDone;
}

// A partition is as full as all its jobs make it, so no filter of jobs applies.
OptionGroup PlaceAndTimeOptions() {
  OptionGroup group = FilterOptions();
  std::erase_if(group.options, [](const Option& option) {
    return std::ranges::count(SplitList("since,until,month,quarter,year,partition,cluster"), option.name) == 0;
  });
  return group;
}

}  // namespace

Command CapacityCommand() {
  return {
      .name = "capacity",
      .summary = "Show how full each partition was, and why jobs waited",
      .examples = {"effarchive capacity --month 2025-11", "effarchive capacity --by partition,day -o capacity.csv",
                   "effarchive capacity --year 2025 -o capacity.html"},
      .option_groups =
          {{"Grouping",
            {{"by", "KEY[,KEY]",
              "cluster, partition, all and the keys of time; or size or limit, for the waits (default: partition)"}}},
           PlaceAndTimeOptions(),
           SourceOptions(),
           OutputOptions()},
      .run = RunCapacity};
}

}  // namespace effarchive
