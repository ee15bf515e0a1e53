#include "cli/inputs.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "cli/console.h"
#include "model/error.h"
#include "model/quantity.h"
#include "parsers/slurm/sacct_fields.h"

namespace effarchive {
namespace {

constexpr std::int64_t kRejectionsShown = 10;

std::string Naming(const InputsConcerned& inputs) {
  return inputs.count == 1 ? inputs.first_path
                           : fmt::format("{} and {}", inputs.first_path, Plural(inputs.count - 1, "other file"));
}

}  // namespace

OptionGroup InputOptions() {
  return {"Reading inputs",
          {{"cluster", "NAME", "the cluster of records that name none"},
           {"timezone", "ZONE", "where stamps without a zone were written (default: the archive's zone)"},
           {"fields", "A,B,...",
            "the columns of a sacct dump without a header, or a preset: effarchive, default, brief, xdmod, sonar"},
           {"date-order", "ORDER", "dmy or mdy, for dates such as 03/04/2025 that could be either"},
           {"host", "NAME", "the node of a Ganglia export whose path does not say"},
           {"metric", "NAME", "its metric, likewise"},
           {"strict", "", "refuse an input that has any line that cannot be read"}}};
}

IngestOptions IngestOptionsOf(const Arguments& arguments, const Zone& archive_zone) {
  IngestOptions options{.parse = {.zone = Zone(arguments.Get("timezone").value_or(archive_zone.name())),
                                  .fields = arguments.Get("fields").value_or(""),
                                  .host = arguments.Get("host").value_or(""),
                                  .metric = arguments.Get("metric").value_or("")},
                        .cluster = arguments.Get("cluster").value_or(""),
                        .is_strict = arguments.Has("strict")};
  options.parse.zone.Check();
  // So that a typing error is not blamed on a file.
  if (arguments.Has("fields")) sacct::ParseFieldList(options.parse.fields);
  if (const auto order = arguments.GetChoice("date-order", {"dmy", "mdy"})) {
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
  std::int64_t rejected = 0, shown = 0;
  for (const LedgerEntry& entry : summary.read) {
    rejected += entry.rejected_lines;
    for (const RejectedLine& rejection : entry.rejections) {
      if (++shown > kRejectionsShown) break;
      Warn(fmt::format("{}{}: {}", entry.path, rejection.line > 0 ? fmt::format(":{}", rejection.line) : "",
                       rejection.cause));
    }
  }
  if (rejected > 0) Warn(fmt::format("set aside {} that could not be read", Plural(rejected, "line")));
}

}  // namespace effarchive
