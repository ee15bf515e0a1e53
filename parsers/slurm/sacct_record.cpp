#include "parsers/slurm/sacct_record.h"

#include <fmt/format.h>

#include <cmath>

#include "model/notes.h"
#include "model/strings.h"
#include "model/workload.h"
#include "parsers/slurm/js1.h"
#include "parsers/text/values.h"

namespace effarchive::sacct {
namespace {

using enum Field;

// Slurm prints its "no value" markers, 2^64 less a little, as if they were figures.
constexpr std::int64_t kLongestCpuTimeMs = std::int64_t{1} << 52;
constexpr std::int64_t kLongestRunS = 100 * 365 * kDay;

bool IsOutOfRange(std::string_view cell) {
  const std::size_t digits = std::ranges::find_if_not(cell, IsDigit) - cell.begin();
  return cell.ends_with('?') || digits > 18 || (digits >= 5 && Contains("-.TPE", cell.substr(digits, 1)));
}

Number ParseCpuTime(std::string_view cell) {
  const Number milliseconds = ParseDurationMs(cell);
  return milliseconds < kLongestCpuTimeMs ? milliseconds : Number();
}

// A spreadsheet saves a long number as `1.23457E+11`.
template <Number (*kParse)(std::string_view)>
Number OrScientific(std::string_view cell) {
  if (const Number value = kParse(cell)) return value;
  const Real real = Contains(cell, "+") ? ParseReal(cell) : std::nullopt;
  return real && *real >= 0 && *real < 1e18 ? Number(std::llround(*real)) : Number();
}
constexpr auto kParseSize = OrScientific<ParseSize>;
constexpr auto kParseCount = OrScientific<ParseCount>;

// Unlike sizes, in powers of 1000.
Number ParseEnergy(std::string_view cell) {
  if (cell.empty()) return {};
  const std::size_t power = std::string_view("KMGTP").find(cell.back()) + 1;
  const double joules = ParseReal(cell.substr(0, cell.size() - (power > 0))).value_or(0) * std::pow(1000.0, power);
  return joules >= 1 && joules < 1e18 ? Number(std::llround(joules)) : Number();
}

bool IsNamedStep(std::string_view name) {
  return SameBytes(name, "batch") || SameBytes(name, "extern") || name == "interactive";
}

bool IsStepSuffix(std::string_view suffix) {
  if (IsNamedStep(suffix) || suffix == "TBD") return true;
  return TakeDigits(suffix) && (suffix.empty() || (Consume(suffix, "+") && TakeDigits(suffix) && suffix.empty()));
}

// Snakemake's Slurm plugin names all jobs by their run's UUID, with `rule_NAME_wildcards_...` as the comment.
// Nothing else of a comment is kept, since it may hold secrets.
void NameBySnakemakeRule(std::string_view comment, TextPool& texts, Record& job) {
  const std::string_view rule = comment.substr(0, comment.find("_wildcards_"));
  const bool is_identifier = std::ranges::all_of(rule, [](char c) { return IsLetter(c) || IsDigit(c) || c == '_'; });
  if (rule.starts_with("rule_") && is_identifier && EndsWithUuid(job.name.view())) {
    job.name = texts.Intern(fmt::format("{} ({})", rule, job.name.view()));
  }
}

}  // namespace

bool MeansUnknown(std::string_view cell) {
  constexpr std::array kWords{"Unknown", "None", "UNLIMITED", "Partition_Limit", "INVALID", "N/A",
                              "NA",      "NaN",  "NaT",       "(null)",          "NULL"};
  return std::ranges::any_of(kWords, [&](std::string_view word) { return EqualsIgnoringCase(cell, word); });
}

RecordReader::RecordReader(const Layout& layout, StampReader stamps, TextPool& texts)
    : layout_(layout), stamps_(std::move(stamps)), texts_(texts) {
  for (const Column& column : layout.columns) has_rare_fields_ |= column.field >= kEnergy && column.field != kIgnored;
}

bool RecordReader::Read(std::span<const std::string_view> cells, Record& record) {
  cells_ = cells.data();
  faulty_.reset();
  record = Record();
  if (!ReadId(record)) {
    faulty_ = layout_.Has(kJobId) ? kJobId : kJobIdRaw;
    last_job_.reset();  // The steps below may be this row's.
    return false;
  }
  record.cluster = ReadText(kCluster);
  record.account = ReadText(kAccount);
  record.name = ReadText(kJobName);
  if (!record.IsStep()) {
    record.user = ReadText(kUser);
    record.group = ReadText(kGroup);
    record.partition = ReadText(kPartition);
    record.qos = ReadText(kQos);
  }
  ReadOutcome(record);
  ReadTimes(record);
  ReadAllocation(record);
  ReadUsage(record);
  if (has_rare_fields_) ReadRareFields(record);
  return !faulty_;
}

std::string RecordReader::Fault() const {
  const Field field = faulty_.value_or(kJobId);
  const std::string_view name = FieldName(field);
  if (IsCut(field)) return fmt::format("{0} was cut short (export with sacct -P, or with {0}%30)", name);
  switch (FindColumn(name)->shape) {
    case Shape::kId:
      return fmt::format("{} is not a job's or a step's id", name);
    case Shape::kStamp:
      if (StampReader(Zone(), DateOrder::kDayFirst).Read(Cell(field)) ||
          StampReader(Zone(), DateOrder::kMonthFirst).Read(Cell(field))) {
        return fmt::format("{} is ambiguous: its day or its month may come first (say which with --date-order)", name);
      }
      return fmt::format("{} is not a full date and time (export with SLURM_TIME_FORMAT=%s)", name);
    case Shape::kDuration:
      return fmt::format("{} is not a duration such as 1-02:03:04", name);
    case Shape::kState:
      return "State is not one of Slurm's states";
    case Shape::kExitCode:
      return "ExitCode is not of the form 0:0";
    case Shape::kTres:
      return fmt::format("{} is not a list such as cpu=4,mem=8G", name);
    default:
      return fmt::format("{} is not a number or a size", name);
  }
}

// A cut cell fills its column, so a shorter `c++` is whole.
[[gnu::always_inline]] inline bool RecordReader::IsCut(Field field) const {
  if (!layout_.delimiter.empty() || !Cell(field).ends_with('+')) return false;
  return layout_.widths.empty() || Cell(field).size() >= layout_.widths[layout_.position[static_cast<int>(field)]];
}

// For a cell that gave no value: faults the row unless the cell says as much itself.
[[gnu::cold]] Number RecordReader::Unreadable(Field field) {
  const std::string_view cell = Cell(field);
  if (IsCut(field)) {
    saw_cut_cells_ |= IsDigit(cell.front());
  } else if (!faulty_ && !MeansUnknown(cell) && !(field >= kReqMem && IsOutOfRange(cell))) {
    faulty_ = field;
  }
  return {};
}

template <Number (*kParse)(std::string_view)>
[[gnu::always_inline]] inline Number RecordReader::ReadNumber(Field field) {
  if (Cell(field).empty()) return {};
  const Number value = kParse(Cell(field));
  return value ? value : Unreadable(field);
}

Number RecordReader::ReadMemory(Field field, Record& record) {
  record.rounded_cells += IsRoundedSize(Cell(field));
  return ReadNumber<kParseSize>(field);
}

[[gnu::always_inline]] inline Number RecordReader::ReadStamp(Field field) {
  if (Cell(field).empty()) return {};
  const Number stamp = stamps_.Read(Cell(field));
  return stamp || Cell(field) == "0" ? stamp.IfPositive() : Unreadable(field);
}

[[gnu::always_inline]] inline Text RecordReader::ReadText(Field field) {
  const std::string_view cell = Cell(field);
  if (cell.empty()) return {};
  Text& previous = previous_texts_[static_cast<std::size_t>(field)];
  if (!SameBytes(previous.view(), cell)) {
    previous = texts_.Intern(field == kJobName ? cell : Trim(cell));
    saw_cut_cells_ |= IsCut(field);
  }
  return previous;
}

// A list without the item in which it was cut.
std::string_view RecordReader::WholeItems(Field field) {
  const std::string_view list = Cell(field);
  if (!IsCut(field)) return list;
  saw_cut_cells_ = true;
  return list.substr(0, list.rfind(',') + 1);
}

// Null if the cell is empty or at fault. The result lasts until the next call.
const Tres* RecordReader::ReadTres(Field field, Text& list) {
  const Text text = ReadText(field);
  if (!text) return nullptr;
  if (text.ordinal() >= tres_by_ordinal_.size()) tres_by_ordinal_.resize(2 * texts_.size());
  std::optional<Tres>& tres = tres_by_ordinal_[text.ordinal()];
  if (!tres) {
    tres = ParseTres(WholeItems(field));
    if (tres && IsCut(field) && !Contains(WholeItems(field), "gres/gpu=")) tres->gpus = Number();
  }
  if (!tres) {
    Unreadable(field);
    return nullptr;
  }
  if (!IsCut(field)) list = text;
  return &*tres;
}

bool RecordReader::ReadId(Record& record) {
  std::string_view raw = Cell(kJobIdRaw);
  record.raw_id = TakeDigits(raw);
  if (!raw.empty() && raw.front() != '.') record.raw_id = Number();

  std::string_view suffix = Cell(kJobId);
  if (IsCut(kJobId) || (suffix.empty() && IsCut(kJobIdRaw))) return ReadCutId(record);
  if (!layout_.Has(kJobId)) {
    if (!record.raw_id) return false;
    record.id = {.number = record.raw_id, .form = IdForm::kRaw};
    suffix = raw;
  } else if (const std::optional<JobId> id = TakeJobId(suffix, texts_); id && id->form != IdForm::kPbsArrayTask) {
    record.id = *id;
  } else {
    return false;
  }

  // Spreadsheets take plain ids for numbers: Excel saves step `123.0` as `123`, and pandas job `123` as `123.0`.
  if (record.id.form <= IdForm::kRaw) {
    if (suffix.empty() && HasStepUsage() && LacksOwner()) suffix = ".0";
    if (suffix == ".0" && !HasStepUsage() && !Cell(kUser).empty() && last_job_ != record.id) suffix = "";
  }
  if (suffix.empty()) {
    last_job_ = record.id;
    cut_steps_ = 0;
    return true;
  }
  if (!Consume(suffix, ".") || !IsStepSuffix(suffix)) return false;
  record.step = texts_.Intern(suffix);
  return true;
}

bool RecordReader::HasStepUsage() const { return !Cell(kTasks).empty() || !Cell(kMaxRss).empty(); }

// There are columns that only a job's row fills, and this row leaves them all empty.
bool RecordReader::LacksOwner() const {
  constexpr std::array kOfJobs{kUser, kPartition, kTimelimit, kTimelimitRaw};
  return std::ranges::any_of(kOfJobs, [&](Field field) { return layout_.Has(field); }) &&
         std::ranges::all_of(kOfJobs, [&](Field field) { return Cell(field).empty(); });
}

// A table cuts `12345678.batch` to `12345678.ba+`, and `12345678_10.batch` even before its dot.
[[gnu::cold]] bool RecordReader::ReadCutId(Record& record) {
  const bool is_raw = !layout_.Has(kJobId);
  std::string_view kept = Cell(is_raw ? kJobIdRaw : kJobId);
  kept.remove_suffix(1);
  std::string_view rest = kept;
  if (const Number array = TakeDigits(rest); array && Consume(rest, "_[")) {
    const std::string range = Contains(rest, "]") ? std::string(TakeUntil(rest, ']')) : fmt::format("{}...", rest);
    record.id = {.number = array, .form = IdForm::kArrayRange, .range = texts_.Intern(range)};
    return true;
  }

  rest = kept;
  const std::optional<JobId> id = TakeJobId(rest, texts_);
  const bool has_dot = id && Consume(rest, ".");
  const bool is_step =
      has_dot || LacksOwner() || HasStepUsage() || IsNamedStep(Cell(kJobName)) || Contains(Cell(kJobIdRaw), ".");
  if (has_dot && !is_raw) {
    record.id = *id;
  } else if (record.raw_id) {
    record.id = {.number = record.raw_id, .form = IdForm::kRaw};
  } else if (is_step && last_job_ && last_job_->ToString().starts_with(kept)) {
    record.id = *last_job_;
  } else {
    last_job_.reset();
    return false;
  }
  if (!is_step) return true;

  const std::string_view raw = Cell(kJobIdRaw);
  std::string_view step = Contains(raw, ".") && !IsCut(kJobIdRaw) ? raw.substr(raw.find('.') + 1) : "";
  for (const std::string_view name : {"batch", "extern", "interactive"}) {
    if (step.empty() && (has_dot && !rest.empty() ? name.starts_with(rest) : name == Cell(kJobName))) step = name;
  }
  record.step = step.empty() ? texts_.Intern(fmt::format("?{}", ++cut_steps_)) : texts_.Intern(step);
  return true;
}

void RecordReader::ReadOutcome(Record& record) {
  if (const std::string_view state = Cell(kState); SameBytes(state, "COMPLETED")) {
    record.state = State::kCompleted;
  } else if (!state.empty()) {
    record.state = IsCut(kState) ? ParseCutState(state.substr(0, state.size() - 1)) : ParseState(state);
    if (record.state == State::kUnknown) Unreadable(kState);
  }
  std::string_view exit = Cell(kExitCode);
  if (exit.empty()) return;
  record.exit_code = TakeDigits(exit);
  if (Consume(exit, ":")) record.exit_signal = TakeDigits(exit);
  // A spreadsheet takes `1:0` for a time of day, and may save it as `01:00:00`.
  if (!record.exit_code || !(exit.empty() || exit == ":00")) record.exit_code = Unreadable(kExitCode);
}

void RecordReader::ReadTimes(Record& record) {
  record.start = ReadStamp(kStart);
  record.end = ReadStamp(kEnd);
  record.elapsed_s = ReadNumber<ParseDuration>(kElapsed).Or(ReadNumber<kParseCount>(kElapsedRaw));
  if (record.elapsed_s > kLongestRunS) record.elapsed_s = Number();
  if (record.IsStep()) {
    // A step's Submit and Eligible repeat its Start.
    if (!record.start) record.start = ReadStamp(kSubmit);
  } else {
    record.submit = ReadStamp(kSubmit);
    record.eligible = ReadStamp(kEligible);
    const Number limit_s = ReadNumber<ParseDuration>(kTimelimit).Or(ReadNumber<kParseCount>(kTimelimitRaw) * kMinute);
    record.time_limit_s = limit_s < kLongestRunS ? limit_s.IfPositive() : Number();
  }
  // `sacct -T` gives a waiting job a start, and an unfinished one an end.
  if (record.state == State::kPending) record.start = Number();
  if (IsLive(record.state)) record.end = record.exit_code = record.exit_signal = Number();
}

void RecordReader::ReadAllocation(Record& record) {
  record.nodes = ReadNumber<kParseCount>(kNodes);
  record.cpus = ReadNumber<kParseCount>(kCpus);
  record.tasks = ReadNumber<kParseCount>(kTasks);
  if (!Cell(kAllocGres).empty() && !IsCut(kAllocGres)) record.gpus = CountGresGpus(Cell(kAllocGres)).IfPositive();
  if (const Tres* held = ReadTres(kAllocTres, record.alloc_tres)) ApplyAllocatedTres(*held, record);
  if (!record.cpus && record.elapsed_s > 0) {
    record.cpus = ReadNumber<kParseCount>(kCpuTimeRaw).Or(ReadNumber<ParseDuration>(kCpuTime)) / record.elapsed_s;
  }

  const std::string_view hosts = Cell(kNodeList);
  const bool has_no_nodes = hosts.size() >= 4 && ToLower(hosts[0]) == 'n' &&
                            (EqualsIgnoringCase(hosts, "None") || EqualsIgnoringCase(hosts, "None assigned"));
  if (!has_no_nodes && !hosts.starts_with('(') && !IsCut(kNodeList)) record.node_list = ReadText(kNodeList);
  if (record.IsStep()) return;

  // Before 22.05, a job that was cancelled while it waited has its end for a start.
  const bool held_nothing = has_no_nodes || (layout_.Has(kAllocTres) && Cell(kAllocTres).empty());
  if (held_nothing && record.state == State::kCancelled && record.start == record.end) record.start = Number();
  const bool says_no_gpus = (layout_.Has(kAllocTres) && held_nothing && record.elapsed_s == 0) ||
                            (layout_.Has(kAllocGres) && !IsCut(kAllocGres));
  if (says_no_gpus) record.gpus = record.gpus.Or(0);

  if (!ReadMemoryRequest(Cell(kReqMem), record)) Unreadable(kReqMem);
  const Tres* requested = ReadTres(kReqTres, record.req_tres);
  if (requested && !record.req_mem_bytes) record.req_mem_bytes = requested->mem_bytes;
}

void RecordReader::ReadUsage(Record& record) {
  record.cpu_ms = ReadNumber<ParseCpuTime>(kTotalCpu);
  record.user_cpu_ms = ReadNumber<ParseCpuTime>(kUserCpu);
  record.system_cpu_ms = ReadNumber<ParseCpuTime>(kSystemCpu);
  record.ave_cpu_ms = ReadNumber<ParseCpuTime>(kAveCpu);
  record.min_cpu_ms = ReadNumber<ParseCpuTime>(kMinCpu);
  record.max_rss_bytes = ReadMemory(kMaxRss, record);
  record.ave_rss_bytes = ReadMemory(kAveRss, record);
  record.max_read_bytes = ReadNumber<kParseSize>(kMaxDiskRead);
  record.ave_read_bytes = ReadNumber<kParseSize>(kAveDiskRead);
  record.max_write_bytes = ReadNumber<kParseSize>(kMaxDiskWrite);
  record.ave_write_bytes = ReadNumber<kParseSize>(kAveDiskWrite);
  if (!Cell(kUsageInTot).empty() && !ReadUsageIn(WholeItems(kUsageInTot), record)) Unreadable(kUsageInTot);
  if (!Cell(kUsageOutTot).empty() && !ReadUsageOut(WholeItems(kUsageOutTot), record)) Unreadable(kUsageOutTot);

  // Where nothing gathers usage, or a step was lost with its node, sacct prints no memory and zero for the times.
  if (record.IsStep() && record.cpu_ms.OrZero() == 0 && layout_.Has(kMaxRss) && Cell(kMaxRss).empty()) {
    record.cpu_ms = Number();
    record.user_cpu_ms = record.user_cpu_ms.IfPositive();
    record.system_cpu_ms = record.system_cpu_ms.IfPositive();
  }
}

void RecordReader::ReadRareFields(Record& record) {
  if (!Cell(kEnergyRaw).empty() || !Cell(kEnergy).empty()) {
    record.energy_joules = ParseEnergy(Cell(kEnergyRaw)).Or(ParseEnergy(Cell(kEnergy)));
  }
  if (!record.max_rss_bytes && !Cell(kUsageInMax).empty()) {
    Record largest;
    if (ReadUsageIn(WholeItems(kUsageInMax), largest)) record.max_rss_bytes = largest.sum_rss_bytes;
  }
  if (!Cell(kAdminComment).empty() && !IsCut(kAdminComment)) {
    saw_bad_js1_ |= !ReadJs1(Cell(kAdminComment), texts_, record);
  }
  if (!Cell(kComment).empty() && !IsCut(kComment)) NameBySnakemakeRule(Cell(kComment), texts_, record);

  constexpr std::array<std::pair<Field, std::string_view>, 6> kNotes{{{kMinCpuTask, note::kMinCpuTask},
                                                                      {kMaxRssTask, note::kMaxRssTask},
                                                                      {kMaxDiskReadTask, note::kMaxReadTask},
                                                                      {kMaxDiskWriteTask, note::kMaxWriteTask},
                                                                      {kMaxPages, note::kMaxPages},
                                                                      {kAvePages, note::kAvePages}}};
  for (const auto& [field, name] : kNotes) {
    if (!Cell(field).empty()) record.notes = WithNote(record.notes, name, ParseCount(Cell(field)), texts_);
  }
}

}  // namespace effarchive::sacct
