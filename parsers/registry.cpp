#include "parsers/registry.h"

#include <fmt/format.h>

#include <array>

#include "parsers/ganglia/formats.h"
#include "parsers/grid_engine/formats.h"
#include "parsers/joblog/layout.h"
#include "parsers/joblog/reportseff.h"
#include "parsers/lsf/formats.h"
#include "parsers/pbs/formats.h"
#include "parsers/prometheus/formats.h"
#include "parsers/site/formats.h"
#include "parsers/slurm/jobcomp.h"
#include "parsers/slurm/sacct/detect.h"
#include "parsers/slurm/sacct/sacct.h"
#include "parsers/slurm/sacct_json.h"
#include "parsers/slurm/scontrol.h"
#include "parsers/slurm/sstat.h"
#include "parsers/text/xml.h"
#include "parsers/workflow/formats.h"

namespace effarchive {

std::span<const Format* const> Formats() {
  static constexpr std::array kFormats{
      // clang-format off
      &kNextflowTraceFormat,
      &kSnakemakeBenchmarkFormat,
      &kSnakemakeJsonLinesFormat,
      &kLsfAccountingFormat,
      &kGridAccountingFormat,
      &kGridJsonLinesFormat,
      &kQacctFormat,
      &kQueryRangeFormat,
      &kTsdbDumpFormat,
      &kSacctJsonFormat,
      &kJobcompFormat,
      &kScontrolFormat,
      &kReportseffFormat,
      &kSstatFormat,
      &kRrdDumpFormat,
      &kXportXmlFormat,
      &kXportJsonFormat,
      &kGangliaJsonFormat,
      &kGangliaCsvFormat,
      &kScontrolNodesFormat,
      &kSinfoFormat,
      &kPbsNodesFormat,
      &kAssociationsFormat,
      &kPbsAccountingFormat,
      &kQstatFullFormat,
      &kQstatDsvFormat,
      &kQstatJsonFormat,
      &kQstatXmlFormat,
      &kQstatTableFormat,
      &kSacctFormat,
      &kRrdFetchFormat,
      // clang-format on
  };
  return kFormats;
}

MarkFinder::Places FindMarks(std::string_view text) {
  static const MarkFinder finder = [] {
    MarkFinder all;
    for (std::size_t i = 0; i < Formats().size(); ++i) all.Add(i, Formats()[i]->marks);
    for (std::size_t i = 0; i < LogLayouts().size(); ++i) all.Add(MarkGroupOfLayout(i), LogLayouts()[i]->marks);
    return all;
  }();
  return finder.Find(text);
}

std::string ExportHint() { return fmt::format("to export Slurm's jobs, run:\n{}", sacct::RecommendedCommand()); }

std::optional<Error> ExplainUnreadable(const InputHead& head) {
  if (head.raw.starts_with("\xFF\xFE") || head.raw.starts_with("\xFE\xFF")) {
    return Error("it is UTF-16 text", "save it as UTF-8, or pipe it through: iconv -f UTF-16 -t UTF-8");
  }
  if (head.raw.starts_with("PK\x03\x04")) {
    return Error("it is a workbook or a zip file", "save it as CSV, or unpack it");
  }
  if (head.raw.starts_with(std::string_view("RRD\0", 4))) {
    return Error("this is a binary RRD database, whose layout depends on the machine that wrote it",
                 fmt::format("export it there: rrdtool dump '{0}' '{0}.xml'", head.path));
  }
  const bool is_of_cromwell = Contains(head.text, R"("calls")") &&
                              (Contains(head.text, R"("shardIndex")") || Contains(head.text, R"("workflowName")"));
  if (is_of_cromwell && Trim(head.text).starts_with('{')) {
    return Error("it is Cromwell's metadata, which records neither CPU time nor memory",
                 "run each task's command under /usr/bin/time -v, or export the jobs from the scheduler");
  }
  if (DeclaresXmlEntities(head.text)) {
    return Error("it declares XML entities, and the limit is the five standard ones",
                 "export it again: neither rrdtool nor qstat declares any");
  }
  return std::nullopt;
}

Error ExplainUnrecognised(const InputHead& head) {
  if (head.text.empty()) return Error("it is empty");
  return sacct::ExplainNearMiss(head).value_or(Error("it is in no known format", ExportHint()));
}

}  // namespace effarchive
