#include "parsers/grid_engine/row.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "base/quantity.h"
#include "base/strings.h"
#include "base/values.h"
#include "model/notes.h"
#include "parsers/text/lines.h"

namespace effarchive {
namespace {

struct GridField {
  std::string_view name;
  std::string_view GridRow::*member;
};

constexpr auto kGridFields = std::to_array<GridField>({
    {"qname", &GridRow::queue},
    {"hostname", &GridRow::host},
    {"group", &GridRow::group},
    {"owner", &GridRow::owner},
    {"jobname", &GridRow::name},
    {"job_name", &GridRow::name},
    {"jobnumber", &GridRow::number},
    {"job_number", &GridRow::number},
    {"taskid", &GridRow::task},
    {"task_number", &GridRow::task},
    {"pe_taskid", &GridRow::pe_task},
    {"account", &GridRow::account},
    {"project", &GridRow::project},
    {"qsub_time", &GridRow::submit},
    {"submission_time", &GridRow::submit},
    {"start_time", &GridRow::start},
    {"end_time", &GridRow::end},
    {"failed", &GridRow::failed},
    {"exit_status", &GridRow::exit_status},
    {"deleted_by", &GridRow::deleted_by},
    {"ru_wallclock", &GridRow::wallclock},
    {"cpu", &GridRow::cpu},
    {"ru_maxrss", &GridRow::largest_rss_kib},
    {"maxrss", &GridRow::max_rss},
    {"maxvmem", &GridRow::max_vmem},
    {"granted_pe", &GridRow::environment},
    {"slots", &GridRow::slots},
    {"category", &GridRow::options},
});

// By which sites have memory asked for. Of several, the first counts: it is the one that kills.
constexpr auto kGridMemoryResources =
    std::to_array<std::string_view>({"h_vmem", "h_rss", "m_mem_free", "mem_free", "h_data", "virtual_free", "mem"});

bool IsUnsetInGrid(std::string_view text) {
  return text.empty() || text == "NONE" || text == "undefined" || text == "-/-";
}

// `526`, `8.164`, and with qacct's unit, `747.887s`.
Number ParseGridMs(std::string_view text) {
  std::string_view rest = text;
  const Number whole = TakeDigits(rest) * 1000;
  const Number ms = whole + TakeFractionOf(1000, rest);
  return rest.empty() || rest == "s" ? ms : WholeAmount(OrNan(ParseReal(text)) * 1000);
}

// Seconds, or `2:0:0`, where any part may be empty.
Number ParseGridLimit(std::string_view text) {
  const auto parts = std::ranges::count(text, ':') + 1;
  if (parts != 3) return (ParseGridMs(text) / 1000).IfPositive();
  Number seconds = 0;
  for (int i = 0; i < parts; ++i) {
    const std::string_view part = TakeUntil(text, ':');
    seconds = seconds * 60 + (part.empty() ? 0 : ParseInteger(part));
  }
  return seconds.IfPositive();
}

// A suffix in lower case is a power of 1000.
Number ParseGridSize(std::string_view text) {
  if (text.empty()) return {};
  if (const Number bytes = ParseInteger(text)) return bytes;
  if (!IsLetter(text.back())) return WholeAmount(ParseReal(text));
  const std::size_t power = std::string_view("kmgt").find(text.back());
  if (power == std::string_view::npos) return ParseSize(text);
  return WholeAmount(OrNan(ParseReal(text.substr(0, text.size() - 1))) * std::pow(1000, power + 1));
}

// A number that may go on in words: `137  (Killed)`.
Number LeadingInteger(std::string_view text) { return ParseInteger(TakeUntil(text, ' ')); }

// Calls `visit(name, value)` for each resource after a `-l`. Those after `-soft` are only wishes.
void ForEachGridRequest(std::string_view options, auto visit) {
  for (bool is_hard = true; !options.empty();) {
    const std::string_view word = TakeUntil(options, ' ');
    if (word == "-soft" || word == "-hard") is_hard = word == "-hard";
    if (word != "-l" || !is_hard) continue;
    for (std::string_view list = TakeUntil(options, ' '); !list.empty();) {
      std::string_view value = TakeUntil(list, ',');
      const std::string_view name = TakeUntil(value, '=');
      visit(name, value);
    }
  }
}

// Of `qsub -cwd -l h_rt=60 job.sh -l 5`, what stands before the script. The rest is the script's own.
std::string_view OptionsOfQsub(std::string_view command) {
  static const std::vector<std::string_view> kSwitches =
      SplitList("-clear,-cwd,-h,-hard,-notify,-soft,-terse,-V,-verify");
  TakeUntil(command, ' ');
  std::string_view rest = command;
  for (int values = 0; !rest.empty();) {
    const std::string_view word = TakeUntil(rest, ' ');
    if (word.starts_with('-')) {
      values = word == "-pe" ? 2 : 1 - static_cast<int>(std::ranges::count(kSwitches, word));
    } else if (!word.empty() && values-- == 0) {
      return {command.data(), word.data()};
    }
  }
  return command;
}

// The codes of sge_status(5) with which the job's script never ran, though its exit status is 0.
bool FailedToStart(std::int64_t failed) {
  return (failed >= 1 && failed <= 11) || (failed >= 26 && failed <= 38 && failed != 30 && failed != 37);
}

State StateOfGridRun(std::int64_t failed, const GridRow& row, const Record& job) {
  constexpr std::int64_t kMigrated = 24, kRescheduled = 25, kLimitEnforced = 37;
  const bool failed_afterwards = failed >= 12 && failed <= 16;
  if (failed == kMigrated || failed == kRescheduled) return State::kRequeued;
  if ((failed == 0 || failed_afterwards) && job.exit_code == 0) return State::kCompleted;
  if (!IsUnsetInGrid(row.deleted_by)) return State::kCancelled;
  // Grid Engine does not say which limit it enforced, and a kill by the node looks like any other.
  if (failed != 0 && job.time_limit_s && job.elapsed_s + 1 >= job.time_limit_s) return State::kTimeout;
  const Number limit = job.req_mem_bytes * (job.req_mem_scope == MemoryScope::kPerCpu ? job.cpus : 1);
  const bool filled_memory = limit && FindNumberNote(job.notes, note::kAddressSpace) >= limit / 20 * 19;
  return failed == kLimitEnforced && filled_memory ? State::kOutOfMemory : State::kFailed;
}

}  // namespace

void GridRow::Set(std::string_view field, std::string_view value) {
  // Some dialects show the request only as it was typed.
  if (field.starts_with("submit_cmd") && options.empty()) options = OptionsOfQsub(value);
  const auto* known = std::ranges::find(kGridFields, field, &GridField::name);
  if (known != kGridFields.end() && !value.empty()) this->*known->member = value;
}

Number GridRowReader::Required(std::string_view name, Number value) {
  if (!(value >= 0) && fault_.empty()) fault_ = name;
  return value;
}

Number GridRowReader::Checked(std::string_view name, std::string_view text, Number value) {
  return IsUnsetInGrid(text) ? Number() : Required(name, value);
}

// Dialects count in seconds, milliseconds or microseconds, and qacct prints 0 as a day in 1970.
Number GridRowReader::Stamp(std::string_view name, std::string_view text) {
  constexpr std::int64_t kLatestSecond = 100'000'000'000;
  Number stamp = ParseInteger(text);
  while (stamp > kLatestSecond) stamp = stamp / 1000;
  if (!stamp && (IsUnsetInGrid(text) || text.ends_with(" 1970") || text.ends_with(" 1969"))) return {};
  stamp = Checked(name, text, stamp ? stamp : stamps_.Read(text));
  return stamp > kDay ? stamp : Number();
}

Text GridRowReader::Name(std::string_view text) { return IsUnsetInGrid(text) ? Text() : texts_.Intern(text); }

void GridRowReader::Read(const GridRow& row, std::string_view where) {
  fault_ = {};
  Record job{.source = Source::kGridAccounting};
  job.id.number = Required("the job's number", ParseInteger(row.number));
  job.id.index = Checked("the task's number", row.task, ParseInteger(row.task)).IfPositive();
  if (job.id.index) job.id.form = IdForm::kGridTask;
  job.user = Name(row.owner);
  job.group = Name(row.group);
  job.name = texts_.Intern(row.name);
  job.partition = Name(row.queue);
  job.account = Name(row.account == "sge" || row.account.empty() ? row.project : row.account);
  job.submit = Stamp("the submission time", row.submit);
  job.start = Stamp("start_time", row.start);
  job.end = Stamp("end_time", row.end);
  job.cpus = Checked("slots", row.slots, ParseInteger(row.slots)).IfPositive();
  const std::int64_t failed = Required("failed", LeadingInteger(row.failed)).OrZero();
  if (job.start && !FailedToStart(failed)) {
    ReadRun(row, job);
    if (job.source == Source::kGridAccounting) job.state = StateOfGridRun(failed, row, job);
  } else {
    job.start = {};
    job.state = State::kFailed;
  }
  if (fault_.empty()) return sink_.Accept(job);
  sink_.Reject(where, fmt::format("in Grid Engine's record, {} cannot be read; it may be cut short", fault_));
}

void GridRowReader::ReadRun(const GridRow& row, Record& job) {
  // ru_utime and ru_stime miss the children of a job that was killed.
  const Number cpu_ms = Required("cpu", ParseGridMs(row.cpu));
  const Number address_space = Required("maxvmem", ParseGridSize(row.max_vmem));
  const Number max_rss = Checked("maxrss", row.max_rss, ParseGridSize(row.max_rss)).IfPositive();
  // One dialect of qacct shows that a record is of a parallel job's task only by its lack of a submission time.
  if (!IsUnsetInGrid(row.pe_task) || (!job.submit && !IsUnsetInGrid(row.environment))) {
    job = {.id = job.id,
           .source = Source::kGridParallelTask,
           .start = job.start,
           .end = job.end,
           .cpu_ms = cpu_ms,
           .sum_rss_bytes = max_rss,
           .notes = WithNote({}, note::kHost, row.host, texts_)};
    return;
  }
  job.cpu_ms = cpu_ms;
  job.elapsed_s = (Checked("ru_wallclock", row.wallclock, ParseGridMs(row.wallclock)) / 1000).Or(job.end - job.start);
  job.exit_code = LeadingInteger(row.exit_status);
  job.sum_rss_bytes = max_rss;
  // The largest process speaks for a job only if that had one slot, and was not killed. Where qacct gives it a unit,
  // the unit is 1,024 times too small.
  if (!job.sum_rss_bytes && job.cpus == 1 && row.failed == "0" && job.exit_code == 0)
    job.sum_rss_bytes = (ParseGridSize(row.largest_rss_kib) * kKiB).IfPositive();
  if (job.cpus == 1 || std::ranges::count(site_.one_host, row.environment) > 0) {
    job.nodes = 1;
    job.node_list = Name(row.host);
  } else {
    job.notes = WithNote({}, note::kHost, row.host, texts_);
  }
  ReadRequest(row, address_space, job);
}

GridRowReader::Request GridRowReader::ParseRequest(const GridRow& row) {
  Request request;
  const auto* memory = kGridMemoryResources.end();
  std::string_view gpu_resource;
  ForEachGridRequest(row.options, [&](std::string_view name, std::string_view value) {
    if (name == "h_rt") request.time_limit_s = ParseGridLimit(value);
    const auto* resource = std::find(kGridMemoryResources.begin(), memory, name);
    if (resource != memory && ParseGridSize(value) > 0) {
      memory = resource;
      request.mem_bytes = ParseGridSize(value);
    }
    if ((name == "gpu" || name == "gpus" || name == "ngpus") && ParseInteger(value) > 0) {
      gpu_resource = name;
      request.gpus = ParseInteger(value);
    }
  });
  std::string names;
  if (!IsUnsetInGrid(row.environment)) names.append("pe=").append(row.environment).append(",");
  if (request.mem_bytes) names.append("mem=").append(*memory).append(",");
  if (request.gpus) names.append("gpu=").append(gpu_resource);
  request.names = texts_.Intern(WithoutTrailing(names, ","));
  request.limits_address_space = memory == kGridMemoryResources.begin();
  return request;
}

void GridRowReader::ReadRequest(const GridRow& row, Number address_space, Record& job) {
  const auto [known, is_new] = requests_.try_emplace(MixHashes(Hash(row.options), Hash(row.environment)));
  if (is_new) known.value() = ParseRequest(row);
  const Request& request = known->second;
  job.time_limit_s = request.time_limit_s;
  job.req_mem_bytes = request.mem_bytes;
  if (request.mem_bytes) job.req_mem_scope = site_.memory_scope;
  job.gpus = request.gpus;
  job.request_names = request.names;
  if (request.limits_address_space)
    job.notes = WithNote(job.notes, note::kAddressSpace, address_space.IfPositive(), texts_);
}

}  // namespace effarchive
