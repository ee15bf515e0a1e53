// A target for each format of the registry. A parser must give the same records however its input is cut into chunks,
// and the rules must make jobs of whatever records it gives.

#include <fmt/format.h>

#include <array>
#include <stdexcept>

#include "base/strings.h"
#include "fuzz/targets.h"
#include "model/rules/derive.h"
#include "parsers/parse.h"
#include "parsers/registry.h"
#include "parsers/text/lines.h"

namespace effarchive::testing {
namespace {

// `qstat -F json` is `qstat-f-json`.
std::string TargetName(std::string_view format) {
  std::string name;
  for (const char c : format) {
    if (IsLetter(c) || IsDigit(c)) {
      name += ToLower(c);
    } else if (!name.ends_with('-')) {
      name += '-';
    }
  }
  return name;
}

void DeriveJobsOf(const std::vector<Record>& records) {
  RecordList list;
  for (const Record& record : records) list.push_back(&record);
  SortRecords(list);
  TextPool texts;
  DeriveJobs(list, texts);
}

// Keeps the fuzzer's efforts on one format: an input with none of it goes no further.
bool Holds(const Format& format, std::string_view text, const Parsed::How& how) {
  const std::string padded = std::string(text).append(kPiecePadding, '\0');
  for (std::string_view rest(padded.data(), text.size()); !rest.empty(); TakeLine(rest)) {
    if (format.opens({.path = how.path, .text = rest, .options = how.options, .raw = rest, .line = 0})) return true;
  }
  return false;
}

// Without a format, the text is a log, in which a site may have described some lines.
void FuzzInput(const Format* format, std::string_view text) {
  // Some formats read a file's name too.
  constexpr std::array kPaths{"n1/load_one.txt", "slurm-7_1.out", "job.o7", "-", "run-7.log"};
  Parsed::How how{.path = kPaths[text.size() % kPaths.size()]};
  if (format && !Holds(*format, text, how)) return;
  if (!format && text.size() % 7 == 0) {
    how.options.summary_lines.emplace_back("Used {elapsed (s)} on {cpus} {} for {job id}");
    how.options.renamed_columns.push_back({"id", "JobID"});
    how.options.fields = "JobID,State,Elapsed";
  }

  const Parsed whole(text, how);
  how.chunk_size = 1 + text.size() % 499;
  const Parsed in_chunks(text, how);
  if (in_chunks.records != whole.records || in_chunks.rejections != whole.rejections) {
    throw std::logic_error(fmt::format("chunks of {} bytes give another result", how.chunk_size));
  }
  DeriveJobsOf(whole.records);
}

}  // namespace

void AddFormatTargets(FuzzTargets& targets) {
  targets["log"].run = [](std::string_view bytes) { FuzzInput(nullptr, bytes); };
  for (const Format* format : Formats()) {
    targets[TargetName(format->name)].run = [format](std::string_view bytes) { FuzzInput(format, bytes); };
  }
}

}  // namespace effarchive::testing
