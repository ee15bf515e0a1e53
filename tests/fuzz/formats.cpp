// A target for each format of the registry. A parser must give the same records however its input is cut into chunks,
// and the rules must make jobs of whatever records it gives.

#include <fmt/format.h>

#include <array>
#include <stdexcept>

#include "fuzz/targets.h"
#include "model/rules/derive.h"
#include "model/strings.h"
#include "parsers/joblog/job_log.h"
#include "parsers/parse.h"

namespace effarchive::testing {
namespace {

// `qstat -F json` is `qstat-f-json`.
std::string TargetName(const Format& format) {
  std::string name;
  for (const char c : format.name) {
    if (IsLetter(c) || IsDigit(c)) {
      name += ToLower(c);
    } else if (!name.ends_with('-')) {
      name += '-';
    }
  }
  return name;
}

bool IsReadAs(const Format& format, std::string_view text, const Parsed::How& how) {
  const std::string padded = std::string(text).append(kPiecePadding, '\0');
  const InputHead head{how.path, {padded.data(), std::min(text.size(), InputHead::kSize)}, how.options};
  const Format* first = format.recognise(head) ? RecogniseFormat(head) : nullptr;
  return first && first->name == format.name;
}

void DeriveJobsOf(const std::vector<Record>& records) {
  RecordList list;
  for (const Record& record : records) list.push_back(&record);
  SortRecords(list);
  TextPool texts;
  DeriveJobs(list, texts);
}

void FuzzFormat(const Format& format, std::string_view bytes) {
  // Some formats read a file's name too, and one takes only files longer than the fuzzer's.
  constexpr std::array kPaths{"n1/load_one.txt", "slurm-7_1.out", "job.o7", "-"};
  Parsed::How how{.path = kPaths[bytes.size() % kPaths.size()]};
  const std::string text = std::string(bytes).append(&format == &kSummariesFormat ? InputHead::kSize : 0, '.');
  if (!IsReadAs(format, text, how)) return;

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
  for (const Format* format : Formats()) {
    // Formats that share a name differ only in what they recognise, and share a target.
    FuzzTarget& target = targets[TargetName(*format)];
    target.run = [format, other = target.run](std::string_view bytes) {
      FuzzFormat(*format, bytes);
      if (other) other(bytes);
    };
  }
}

}  // namespace effarchive::testing
