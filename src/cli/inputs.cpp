#include "cli/inputs.h"

#include <fmt/format.h>

#include <array>

#include "base/error.h"
#include "base/quantity.h"
#include "base/strings.h"
#include "base/values.h"
#include "cli/console.h"
#include "parsers/slurm/sacct/fields.h"

namespace effarchive {
namespace {

constexpr std::int64_t kRejectionsShown = 10;

std::string Naming(const InputsConcerned& inputs) {
  return inputs.count == 1 ? inputs.first_path
                           : fmt::format("{} and {}", inputs.first_path, Plural(inputs.count - 1, "other file"));
}

RenamedColumn Renamed(std::string_view name, std::string_view sacct_name) {
  return {std::string(Trim(name)), std::string(sacct::ParseFieldList(fmt::format("JobID,{}", sacct_name)).back().name)};
}

// `--fields` lists a dump's columns, or renames some: `Alloc=AllocCPUS`.
void ReadFields(const std::string& fields, ParseOptions& options) {
  if (!Contains(fields, "=")) {
    sacct::ParseFieldList(fields);  // So that a typing error is not blamed on a file.
    options.fields = fields;
    return;
  }
  for (std::string_view sacct_name : SplitList(fields)) {
    const std::string_view name = TakeUntil(sacct_name, '=');
    if (name.empty() || sacct_name.empty()) {
      throw Error("--fields either lists all columns or renames some", "write each as in --fields Alloc=AllocCPUS");
    }
    options.renamed_columns.push_back(Renamed(name, sacct_name));
  }
}

void ReadSiteLayout(const SettingsFile& settings, ParseOptions& options) {
  for (const std::string& name : settings.Keys({"columns"})) {
    const std::string sacct_name = settings.GetText({"columns", name}).value_or("");
    BlamingPlace(settings.Place({"columns", name}),
                 [&] { options.renamed_columns.push_back(Renamed(name, sacct_name)); });
  }
  settings.AllowOnly({"summary"}, std::to_array<std::string_view>({"lines"}));
  for (const std::string& line : settings.GetTexts({"summary", "lines"})) {
    BlamingPlace(settings.Place({"summary", "lines"}), [&] { options.summary_lines.emplace_back(line); });
  }
}

std::optional<MemoryScope> ReadMemoryScope(const SettingsFile& settings, std::string_view scheduler) {
  const std::optional<std::string> word = settings.GetText({scheduler, "memory_per"});
  if (word && !FindMemoryScope(*word))
    throw settings.Wrong({scheduler, "memory_per"}, R"("slot", "task", "host" or "job")");
  return FindMemoryScope(word.value_or(""));
}

void ReadSiteHabits(const SettingsFile& settings, ParseOptions& options) {
  settings.AllowOnly({"lsf"}, std::to_array<std::string_view>({"memory_unit", "memory_per"}));
  const std::optional<std::string> unit = settings.GetText({"lsf", "memory_unit"});
  if (unit && !BytesInUnit(*unit))
    throw settings.Wrong({"lsf", "memory_unit"}, R"(that of LSF_UNIT_FOR_LIMITS, such as "MB")");
  options.lsf = {unit ? BytesInUnit(*unit) : Number(), ReadMemoryScope(settings, "lsf")};

  settings.AllowOnly({"grid_engine"}, std::to_array<std::string_view>({"memory_per", "one_host"}));
  GridEngineSettings& grid = options.grid_engine;
  grid.memory_scope = ReadMemoryScope(settings, "grid_engine").value_or(grid.memory_scope);
  if (std::ranges::count(settings.Keys({"grid_engine"}), "one_host") > 0)
    grid.one_host = settings.GetTexts({"grid_engine", "one_host"});
}

}  // namespace

OptionGroup InputOptions() {
  return {"Reading inputs",
          {{"cluster", "NAME", "the cluster of records that name none"},
           {"timezone", "ZONE", "where stamps without a zone were written (default: the archive's zone)"},
           {"fields", "A,B,...",
            "the columns of a sacct dump without a header, or a preset: effarchive, default, brief, xdmod, sonar; "
            "or names for columns that were renamed, as in Alloc=AllocCPUS"},
           OneOf({"dmy", "mdy"}, {"date-order", "ORDER", "{}, for dates such as 03/04/2025 that could be either"}),
           {"host", "NAME", "the node of exported metrics that do not name theirs"},
           {"metric", "NAME", "their metric, likewise"},
           {"read-all", "", "read even the middle of a log of over 16 MiB"},
           {"strict", "", "refuse an input that has any line that cannot be read"}}};
}

IngestOptions IngestOptionsOf(const Arguments& arguments, const SettingsFile& settings, const Zone& archive_zone) {
  IngestOptions options{.parse = {.zone = Zone(arguments.Get("timezone").value_or(archive_zone.name())),
                                  .host = arguments.Get("host").value_or(""),
                                  .metric = arguments.Get("metric").value_or(""),
                                  .reads_all = arguments.Has("read-all")},
                        .cluster = arguments.Get("cluster").value_or(""),
                        .is_strict = arguments.Has("strict")};
  options.parse.zone.Check();
  if (const std::optional<std::string> fields = arguments.Get("fields")) ReadFields(*fields, options.parse);
  ReadSiteLayout(settings, options.parse);
  ReadSiteHabits(settings, options.parse);
  if (const auto order = arguments.GetChoice("date-order")) {
    options.parse.date_order = *order == "dmy" ? DateOrder::kDayFirst : DateOrder::kMonthFirst;
  }
  return options;
}

IngestSummary IngestWithProgress(Archive& archive, std::span<const std::string> names, const IngestOptions& options) {
  ProgressBar bar;
  return Ingest(archive, names, options, [&](const IngestProgress& progress) {
    if (!bar.IsDue()) return;
    const std::string read = FormatBytes(static_cast<double>(progress.bytes_done));
    const Real percent = progress.inputs > 16 ? Percent(progress.inputs_done, progress.inputs)
                                              : Percent(progress.bytes_done, progress.bytes);
    bar.Draw(percent ? Real(*percent / 100) : std::nullopt,
             progress.inputs > 1
                 ? fmt::format("{}, {} of {}", read, progress.inputs_done, Plural(progress.inputs, "input"))
                 : read);
  });
}

void TellAboutInputs(const IngestSummary& summary) {
  for (const auto& [reason, inputs] : summary.skipped) Warn(fmt::format("skipped {}: {}", Naming(inputs), reason));
  for (const auto& [warning, inputs] : summary.warnings) Warn(fmt::format("{}: {}", Naming(inputs), warning));
  const std::int64_t rejected = summary.rejected_lines;
  std::int64_t shown = 0;
  for (const auto& [id, entry] : summary.first_with_rejections) {
    for (const RejectedLine& rejection : entry.rejections) {
      if (++shown > kRejectionsShown) break;
      Warn(fmt::format("{}{}: {}", entry.path, rejection.line > 0 ? fmt::format(":{}", rejection.line) : "",
                       rejection.cause));
    }
  }
  if (rejected > 0) Warn(fmt::format("set aside {} that could not be read", Plural(rejected, "line")));
}

}  // namespace effarchive
