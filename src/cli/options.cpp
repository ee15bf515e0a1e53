#include "cli/options.h"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <unistd.h>

#include <array>

#include "analysis/ranking/group.h"
#include "base/error.h"
#include "base/strings.h"
#include "cli/console.h"
#include "ingest/log_folder.h"
#include "query/filter/moments.h"

namespace effarchive {
namespace {

struct TextFilter {
  std::string_view name, help;
  char letter;
  Text Job::*field;
};

constexpr auto kTextFilters = std::to_array<TextFilter>({
    {"user", "only these users, separated by commas", 'u', &Job::user},
    {"account", "only these accounts", 'A', &Job::account},
    {"partition", "only these partitions", 'r', &Job::partition},
    {"cluster", "only these clusters", 'M', &Job::cluster},
    {"qos", "only these qualities of service", 0, &Job::qos},
});

void NoteLoneM(std::string_view text) {
  if (EndsInLoneM(text))
    Tell("note", fmt::format("the m of '{}' is minutes; for months, write days (540d) or a date", text));
}

bool WantsColour(const Arguments& arguments, bool is_terminal) {
  const std::string choice = arguments.GetChoice("color").value_or("auto");
  return choice == "auto" ? is_terminal && Environment("NO_COLOR").empty() : choice == "always";
}

Destination DestinationAt(const Arguments& arguments, const OutputFormat& format, const std::string& file) {
  const std::optional<int> width = file == "-" ? TerminalWidth(STDOUT_FILENO) : std::nullopt;
  return {format, file == "-" ? "" : file, {WantsColour(arguments, width.has_value()), width}};
}

}  // namespace

OptionGroup CommonOptions() {
  return {
      "Common options",
      {{"archive", "FILE", "the archive (default: $EFFARCHIVE_ARCHIVE, else ./effarchive.db)"},
       {"config", "FILE", "the site's settings, in TOML (default: $EFFARCHIVE_CONFIG, else /etc/effarchive/site.toml)"},
       {"threads", "N", "threads to use (default: the CPUs that this process may use)"},
       {"wait", "SECONDS",
        "how long to wait for another command that holds the archive (default: 600), or for the scheduler (30)"},
       {"help", "", "show this help", 'h'}}};
}

std::string ArchiveFileOf(const Arguments& arguments) {
  const std::string_view from_environment = Environment("EFFARCHIVE_ARCHIVE");
  return arguments.Get("archive").value_or(std::string(from_environment.empty() ? "effarchive.db" : from_environment));
}

ArchiveOptions ArchiveOptionsOf(const Arguments& arguments, const SettingsFile& settings) {
  const std::string file = ArchiveFileOf(arguments);
  if (file.empty()) throw Error("--archive names nothing");
  ArchiveOptions options{.file = file,
                         .zone = settings.GetText({"timezone"}).value_or(""),
                         .on_note = [](const std::string& message) { Tell("note", message); }};
  constexpr std::size_t kLongestWait = 365 * kDay;
  if (const auto wait = arguments.GetCount("wait", 0))
    options.patience = std::chrono::seconds(std::min(*wait, kLongestWait));
  return options;
}

OptionGroup FilterOptions() {
  OptionGroup group{"Filters",
                    {{"since", "WHEN", "from 2025-03-04, 2025-03-04T12:00, or 7d or d=4 ago", 'S'},
                     {"until", "WHEN", "up to then; a date includes its day", 'E'},
                     {"month", "MONTH", "in 2025-11, or in the `last` month"},
                     {"quarter", "QUARTER", "in 2025-Q4, or in the `last` quarter"},
                     {"year", "YEAR", "in 2025, or in the `last` year"}}};
  for (const TextFilter& filter : kTextFilters)
    group.options.push_back({filter.name, "NAMES", std::string(filter.help), filter.letter, true});
  group.options.insert(
      group.options.end(),
      {OneOf(StateNames(), {"state", "STATES", "only these states, by name or code: TIMEOUT,F", 's', true}),
       {"department", "NAMES", "only these accounts, and all below them in the tree", 0, true},
       {"name", "REGEX", "only jobs whose name holds a match"},
       {"from", "FOLDER", "only jobs whose logs are in this folder or below it"},
       {"where", "TEST", "only jobs that pass: 'cpu_eff<25', 'elapsed_s>=2h'; repeatable", 0, true}});
  return group;
}

Window WindowOf(const Arguments& arguments, Zone zone) {
  Window window;
  if (const auto since = arguments.Get("since")) window.since = ParseSpan(*since, zone).since;
  if (const auto until = arguments.Get("until")) window.until = ParseSpan(*until, zone).until;
  if (const auto month = arguments.Get("month")) window = window.Within(ParseMonth(*month, zone));
  if (const auto quarter = arguments.Get("quarter")) window = window.Within(ParseQuarter(*quarter, zone));
  if (const auto year = arguments.Get("year")) window = window.Within(ParseYear(*year, zone));
  for (const char* option : {"since", "until"}) NoteLoneM(arguments.Get(option).value_or(""));
  if (window.since >= window.until)
    throw Error("the window ends before it starts", "check --since, --until and --month");
  return window;
}

std::vector<std::string> NamesOf(const Arguments& arguments, std::string_view option) {
  if (!arguments.Has(option)) return {};
  const std::string joined = fmt::to_string(fmt::join(arguments.All(option), ","));
  const std::vector<std::string_view> names = SplitList(joined);
  if (names.empty()) throw Error(fmt::format("--{} names nothing", option));
  return {names.begin(), names.end()};
}

Filter FilterOf(const Arguments& arguments, const Zone& zone) {
  Filter filter;
  filter.window = WindowOf(arguments, zone);
  for (const TextFilter& text : kTextFilters) {
    if (arguments.Has(text.name)) filter.RequireAnyOf(text.field, NamesOf(arguments, text.name));
  }
  if (arguments.Has("state")) filter.RequireState(NamesOf(arguments, "state"));
  if (const auto pattern = arguments.Get("name")) filter.RequireName(*pattern);
  if (const auto folder = arguments.Get("from")) filter.Require(LogFields(), HasLogIn(*folder));
  for (const std::string& condition : arguments.All("where")) {
    if (filter.RequireCondition(condition, zone).heading.unit == Unit::kStamp) NoteLoneM(condition);
  }
  return filter;
}

OptionGroup OutputOptions(const std::vector<std::string_view>& own_formats) {
  const auto name_if_for_tables = [](const OutputFormat& format) { return format.open_table ? format.name : ""; };
  std::vector<std::string_view> formats = NamesIn(OutputFormats(), name_if_for_tables);
  formats.insert(formats.end(), own_formats.begin(), own_formats.end());
  return {"Output",
          {OneOf(std::move(formats), {"format", "FORMAT", "{} (default: by the extension of -o, else table)"}),
           {"output", "FILE", "write to a file, which appears whole or not at all", 'o'},
           OneOf({"auto", "always", "never"}, {"color", "WHEN", "{}"})}};
}

Destination DestinationOf(const Arguments& arguments) {
  if (const auto name = arguments.Get("format"))
    return DestinationOf(arguments, ParseOutputFormat(*name, arguments.ChoicesOf("format")));
  const std::string file = arguments.Get("output").value_or("-");
  return DestinationOf(arguments, file == "-" ? kTerminalFormat : OutputFormatOfFile(file));
}

Destination DestinationOf(const Arguments& arguments, const OutputFormat& format) {
  return DestinationAt(arguments, format, arguments.Get("output").value_or("-"));
}

Destination StandardOutputOf(const Arguments& arguments) {
  return DestinationAt(
      arguments, ParseOutputFormat(arguments.Get("format").value_or("table"), arguments.ChoicesOf("format")), "-");
}

SettingsFile SettingsOf(const Arguments& arguments) {
  if (const auto file = arguments.Get("config")) return SettingsFile(*file);
  if (const std::string_view file = Environment("EFFARCHIVE_CONFIG"); !file.empty())
    return SettingsFile(std::string(file));
  std::vector<std::string_view> folders = SplitList(Environment("XDG_CONFIG_DIRS"), ':');
  folders.emplace_back("/etc");
  for (const std::string_view folder : folders) {
    const std::string file = fmt::format("{}/effarchive/site.toml", folder);
    if (access(file.c_str(), R_OK) == 0) return SettingsFile(file);
  }
  return SettingsFile();
}

std::vector<std::string> IdsOf(const Arguments& arguments) {
  std::vector<std::string> ids;
  for (const std::string& operand : arguments.operands()) {
    const std::vector<std::string_view> some =
        Contains(operand, "[") ? std::vector<std::string_view>{operand} : SplitList(operand);
    ids.insert(ids.end(), some.begin(), some.end());
  }
  return ids;
}

Option StageOption() {
  return {"stage", "REGEX", "a job's stage is what this captures in its name (default: its process, rule or workload)"};
}

Option CompareOption() {
  return {"compare", "PERIOD",
          "add the change against the `previous` period, or 2025-10, 2025-Q3, 2024 or 2025-10-01..2025-10-15"};
}

std::optional<Window> ComparedPeriodOf(const Arguments& arguments, const GroupKeys& keys, Window own, Zone zone) {
  const std::optional<std::string> text = arguments.Get("compare");
  if (!text) return std::nullopt;
  if (HasKey(keys, GroupKey::Kind::kTime))
    throw Error("a report by month or another key of time has nothing to compare with another period",
                "leave out --compare, or that key");
  if (*text == "previous") return PreviousWindow(own, zone);
  if (own.IsAllTime())
    throw Error("--compare needs a period to set against the other", "give --month, --quarter or --since");
  return BlamingPlace("--compare", [&] { return ParsePeriod(*text, zone); });
}

}  // namespace effarchive
