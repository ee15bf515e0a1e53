#include "parsers/joblog/log_name.h"

#include <initializer_list>

#include "base/strings.h"

namespace effarchive {
namespace {

bool ConsumeAnySuffix(std::string_view& name, std::initializer_list<std::string_view> suffixes) {
  for (const std::string_view suffix : suffixes) {
    if (!name.ends_with(suffix)) continue;
    name.remove_suffix(suffix.size());
    return true;
  }
  return false;
}

Number TakeLastDigits(std::string_view& name) {
  std::string_view digits = name.substr(name.find_last_not_of("0123456789") + 1);
  name.remove_suffix(digits.size());
  return TakeDigits(digits);
}

JobId PbsLogJob(Number number, Number index) {
  return {.number = number, .form = index ? IdForm::kPbsArrayTask : IdForm::kPlain, .index = index};
}

// `%j` is the raw id, and `%A_%a` an array task's shown one.
JobId SlurmLogJob(Number number, Number index) {
  return {.number = number, .form = index ? IdForm::kArrayTask : IdForm::kRaw, .index = index};
}

std::optional<JobId> ReadPbsLogName(std::string_view name) {
  if (ConsumeAnySuffix(name, {".OU", ".ER"})) {
    const Number number = TakeDigits(name);
    const Number index = Consume(name, "[") || Consume(name, "-") ? TakeDigits(name) : Number();
    return number ? std::optional(PbsLogJob(number, index)) : std::nullopt;
  }
  const Number last = TakeLastDigits(name);
  if (last && ConsumeAnySuffix(name, {".o", ".e"})) return PbsLogJob(last, {});
  if (!last || !ConsumeAnySuffix(name, {"-", "."})) return std::nullopt;
  const Number number = TakeLastDigits(name);
  return number && ConsumeAnySuffix(name, {".o", ".e"}) ? std::optional(PbsLogJob(number, last)) : std::nullopt;
}

std::optional<JobId> ReadDefaultSlurmStem(std::string_view stem) {
  if (!Consume(stem, "slurm-")) return std::nullopt;
  const Number number = TakeDigits(stem);
  Number index = Consume(stem, "_") ? TakeDigits(stem) : Number();
  constexpr std::int64_t kNoTask = 4'294'967'294;  // What `%a` gives outside an array.
  if (index == kNoTask) index = {};
  const bool is_whole = stem.empty() || stem.starts_with('.');
  return number && is_whole ? std::optional(SlurmLogJob(number, index)) : std::nullopt;
}

std::optional<JobId> GuessJobOfStem(std::string_view stem) {
  const auto ends_a_word = [](std::string_view before) { return before.empty() || !IsLetter(before.back()); };
  const Number last = TakeLastDigits(stem);
  if (!last || !ends_a_word(stem)) return std::nullopt;
  if (ConsumeAnySuffix(stem, {"_"})) {
    // In `run_2_81234` the larger number is the job's.
    const Number array = TakeLastDigits(stem);
    if (array > last && ends_a_word(stem)) return SlurmLogJob(array, last);
  }
  return SlurmLogJob(last, {});
}

}  // namespace

LogName ReadLogName(std::string_view path) {
  std::string_view name = path.substr(path.rfind('/') + 1);
  ConsumeAnySuffix(name, {".gz", ".zst", ".bz2", ".xz"});
  if (const auto job = ReadPbsLogName(name)) {
    return {.is_log = true, .is_default = true, .job = job, .scheduler = Scheduler::kPbs};
  }
  if (!ConsumeAnySuffix(name, {".out", ".err", ".log", ".stdout", ".stderr", ".o", ".e"})) return {};
  if (const auto job = ReadDefaultSlurmStem(name)) return {.is_log = true, .is_default = true, .job = job};
  return {.is_log = true, .job = GuessJobOfStem(name)};
}

}  // namespace effarchive
