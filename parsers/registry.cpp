#include "parsers/registry.h"

#include <fmt/format.h>

#include <vector>

#include "parsers/ganglia/formats.h"
#include "parsers/joblog/job_log.h"
#include "parsers/pbs/formats.h"
#include "parsers/site/formats.h"
#include "parsers/slurm/jobcomp.h"
#include "parsers/slurm/sacct.h"
#include "parsers/slurm/sacct_detect.h"
#include "parsers/slurm/sacct_json.h"
#include "parsers/slurm/scontrol.h"
#include "parsers/slurm/sstat.h"
#include "parsers/text/xml.h"

namespace effarchive {

std::span<const Format* const> Formats() {
  // A job's log can hold anything, so what is surely one is told first, and what is only named like one last.
  static const std::vector<const Format*> formats{
      // clang-format off
      &kSummariesFormat,
      &kJobLogFormat,
      &kSacctJsonFormat,
      &kJobcompFormat,
      &kScontrolFormat,
      &kSstatFormat,
      &kRrdBinaryFormat,
      &kRrdDumpFormat,
      &kXportXmlFormat,
      &kXportJsonFormat,
      &kGangliaJsonFormat,
      &kGangliaCsvFormat,
      &kRrdFetchFormat,
      &kScontrolNodesFormat,
      &kSinfoFormat,
      &kPbsNodesFormat,
      &kPbsAccountingFormat,
      &kQstatFullFormat,
      &kQstatDsvFormat,
      &kQstatJsonFormat,
      &kQstatXmlFormat,
      &kQstatTableFormat,
      &kSacctFormat,
      &kLikelyJobLogFormat,
      // clang-format on
  };
  return formats;
}

const Format* RecogniseFormat(const InputHead& head) {
  for (const Format* format : Formats()) {
    if (format->recognise(head)) return format;
  }
  return nullptr;
}

std::string ExportHint() { return fmt::format("to export Slurm's jobs, run:\n{}", sacct::RecommendedCommand()); }

Error ExplainUnrecognised(const InputHead& head) {
  if (head.text.empty()) return Error("it is empty");
  if (head.text.starts_with("\xFF\xFE") || head.text.starts_with("\xFE\xFF")) {
    return Error("it is UTF-16 text", "save it as UTF-8, or pipe it through: iconv -f UTF-16 -t UTF-8");
  }
  if (head.text.starts_with("PK\x03\x04")) {
    return Error("it is a workbook or a zip file", "save it as CSV, or unpack it");
  }
  if (DeclaresXmlEntities(head.text)) {
    return Error("it declares XML entities, and the limit is the five standard ones",
                 "export it again: neither rrdtool nor qstat declares any");
  }
  return sacct::ExplainNearMiss(head).value_or(Error("it is in no known format", ExportHint()));
}

}  // namespace effarchive
