// Fuzzes the format of the registry that --target=NAME names. Without that option it lists the names.
//
// Whatever the bytes, a parser may refuse them only with an Error, and must give the same records however they are
// cut into chunks. The rules must make jobs of whatever records it gives.

#include <fmt/format.h>

#include <array>
#include <cstdint>
#include <cstdlib>
#include <set>
#include <span>
#include <stdexcept>

#include "model/rules/derive.h"
#include "model/strings.h"
#include "parsers/parse.h"

namespace effarchive::testing {
namespace {

std::string& ChosenTarget() {
  static std::string name;
  return name;
}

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

void ChooseTarget(std::span<char*> arguments) {
  for (std::string_view argument : arguments) {
    if (Consume(argument, "--target=")) ChosenTarget() = argument;
  }
  std::set<std::string> names;
  for (const Format* format : Formats()) names.insert(TargetName(*format));
  if (names.contains(ChosenTarget())) return;
  fmt::print("{}\n", fmt::join(names, "\n"));
  std::exit(ChosenTarget().empty() ? EXIT_SUCCESS : EXIT_FAILURE);
}

void DeriveJobsOf(const std::vector<Record>& records) {
  RecordList list;
  for (const Record& record : records) list.push_back(&record);
  SortRecords(list);
  TextPool texts;
  DeriveJobs(list, texts);
}

void ParseInTwoWays(std::string_view text) {
  // Some formats read a file's name too.
  constexpr std::array kPaths{"n1/load_one.txt", "slurm-7_1.out", "job.o7", "-"};
  Parsed::How how{.path = kPaths[text.size() % kPaths.size()]};
  const std::string padded = std::string(text).append(kPiecePadding, '\0');
  const std::string_view head(padded.data(), std::min(text.size(), InputHead::kSize));
  const Format* format = RecogniseFormat({how.path, head, how.options});
  if (!format || TargetName(*format) != ChosenTarget()) return;

  const Parsed whole(text, how);
  how.chunk_size = 1 + text.size() % 499;
  const Parsed in_chunks(text, how);
  if (in_chunks.records != whole.records || in_chunks.rejections != whole.rejections) {
    throw std::logic_error(fmt::format("chunks of {} bytes give another result", how.chunk_size));
  }
  DeriveJobsOf(whole.records);
}

}  // namespace
}  // namespace effarchive::testing

// NOLINTNEXTLINE(readability-non-const-parameter): libFuzzer declares it so.
extern "C" int LLVMFuzzerInitialize(int* count, char*** arguments) {
  effarchive::testing::ChooseTarget({*arguments, static_cast<std::size_t>(*count)});
  return 0;
}

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  try {
    effarchive::testing::ParseInTwoWays({reinterpret_cast<const char*>(data), size});
  } catch (const effarchive::Error&) {
    // A refusal is a right answer.
  }
  return 0;
}
