#include "parsers/slurm/sacct/record.h"

#include <fmt/format.h>

#include <tuple>

#include "base/strings.h"
#include "base/values.h"
#include "model/notes.h"
#include "model/rules/repeated_hour.h"
#include "parsers/slurm/js1.h"
#include "parsers/slurm/labels.h"
#include "parsers/slurm/no_hosts.h"
#include "parsers/slurm/sacct/cells.h"
#include "parsers/slurm/usage_lists.h"
#include "parsers/slurm/workflow_rule.h"
#include "parsers/text/quick_values.h"
#include "parsers/text/thousands.h"

namespace effarchive::sacct {
namespace {

using enum Field;

constexpr std::int64_t kLongestRunS = 100 * 365 * kDay;

bool IsNameField(Field field) { return field >= kCluster && field <= kQos; }

bool IsNamedStep(std::string_view name) { return name == "batch" || name == "extern" || name == "interactive"; }

bool IsStepSuffix(std::string_view suffix) {
  if (suffix.empty() || !IsDigit(suffix.front())) return IsNamedStep(suffix) || suffix == "TBD";
  return TakeDigits(suffix) && (suffix.empty() || (Consume(suffix, "+") && TakeDigits(suffix) && suffix.empty()));
}

}  // namespace

RecordReader::RecordReader(const Layout& layout, StampReader stamps, TextPool& texts)
    : layout_(layout),
      position_(layout.position),
      is_table_(layout.delimiter.empty()),
      has_decimal_comma_(layout.delimiter == ";"),
      stamps_(std::move(stamps)),
      texts_(texts),
      copy_(layout.columns.size()),
      batch_(texts.Intern("batch")),
      extern_(texts.Intern("extern")) {
  for (const Column& column : layout.columns) has_rare_fields_ |= column.field >= kEnergy && column.field != kIgnored;
  is_unusual_ = has_rare_fields_ || is_table_ || has_decimal_comma_;
}

bool RecordReader::Read(std::span<const std::string_view> cells, Record& record) {
  copy_.Assign(cells);
  return Read(copy_.cells(), record);
}

bool RecordReader::Read(PackedCells cells, Record& record) {
  cells_ = cells;
  faulty_.reset();
  record = Record();
  if (!ReadId(record)) {
    faulty_ = layout_.Has(kJobId) ? kJobId : kJobIdRaw;
    if (ReadUngrouped(record)) return true;
    last_job_.reset();  // The steps below may be this row's.
    return false;
  }
  record.cluster = ReadText(kCluster);
  record.account = ReadText(kAccount);
  record.name = record.IsStep() && SameBytes(Cell(kJobName), record.step.view()) ? record.step : ReadText(kJobName);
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
  if (is_unusual_ || stamps_.has_repeats()) ReadUnusualParts(record);
  return !faulty_ || ReadUngrouped(record);
}

[[gnu::noinline]] void RecordReader::ReadUnusualParts(Record& record) {
  if (has_rare_fields_) ReadRareFields(record);
  if (is_table_ && record.IsStep()) NoteCutUsage(record);
  if (has_decimal_comma_ && HasIdWithThousandsPoint(record)) faulty_ = kJobId;
  if (!stamps_.has_repeats()) return;
  NoteRepeats(stamps_, record, texts_);
  stamps_.ForgetRepeats();
}

// `123.456` is a step, unless the row is plainly a job's.
bool RecordReader::HasIdWithThousandsPoint(const Record& record) const {
  const bool is_job = !record.IsStep() || (!IsBlankOrNa(Cell(kUser)) && !HasStepUsage());
  const auto has_point = [&](Field id) { return IsGroupedBy(Cell(id), '.') && !Contains(Cell(id), ","); };
  return has_decimal_comma_ && is_job && (has_point(kJobId) || has_point(kJobIdRaw));
}

std::string RecordReader::Ungrouped(std::string_view cell, bool is_whole) const {
  return WithoutThousands(cell, has_decimal_comma_ ? ',' : '.', is_whole);
}

// Tries a row that was at fault once more, without any thousands separators.
[[gnu::cold, gnu::noinline]] bool RecordReader::ReadUngrouped(Record& record) {
  std::vector<std::string> plain;
  bool has_changed = false;
  for (const Column& column : layout_.columns) {
    const std::string_view cell = cells_[plain.size()];
    const bool is_figure = column.shape == Shape::kNumber || column.shape == Shape::kStamp;
    const bool is_id = column.shape == Shape::kId && (!ParseReal(cell) || HasIdWithThousandsPoint(record));
    plain.push_back(is_figure || is_id ? Ungrouped(cell, column.field <= kTasks) : std::string(cell));
    has_changed |= plain.back() != cell;
  }
  return has_changed && Read(std::vector<std::string_view>(plain.begin(), plain.end()), record);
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
      if (ParseReal(Cell(field)) >= 1e9) {
        return fmt::format("{} was rounded or is out of range (in a spreadsheet, show all its digits)", name);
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
      if (IsGroupedBy(Cell(field), ',') || IsGroupedBy(Cell(field), '.')) {
        return fmt::format("{} could have decimals or thousands (save it without thousands separators)", name);
      }
      return fmt::format("{} is not a number or a size", name);
  }
}

// A cut cell fills its column, so a shorter `c++` is whole.
[[gnu::always_inline]] inline bool RecordReader::IsCut(Field field) const {
  if (!is_table_ || !Cell(field).ends_with('+')) return false;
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

[[gnu::cold, gnu::noinline]] Number RecordReader::ReadAnyForm(Field field, Parse parse) {
  const Number value = parse(Cell(field));
  return value ? value : Unreadable(field);
}

template <RecordReader::Parse kQuick>
[[gnu::always_inline]] inline Number RecordReader::ReadNumber(Field field, Parse parse_any_form) {
  if (Cell(field).empty()) return {};
  const Number value = kQuick(Cell(field));
  return value ? value : ReadAnyForm(field, parse_any_form);
}

[[gnu::always_inline]] inline Number RecordReader::ReadCount(Field field) {
  return ReadNumber<QuickCount>(field, ParseAnyCount);
}

[[gnu::always_inline]] inline Number RecordReader::ReadSize(Field field) {
  return ReadNumber<QuickSize>(field, ParseAnySize);
}

[[gnu::always_inline]] inline Number RecordReader::ReadDuration(Field field) {
  return ReadNumber<QuickDuration>(field, ParseDuration);
}

[[gnu::always_inline]] inline Number RecordReader::ReadCpuTime(Field field) {
  return ReadNumber<QuickDurationMs>(field, ParseCpuTime);
}

[[gnu::always_inline]] inline Number RecordReader::ReadMemory(Field field, Record& record) {
  if (IsRoundedSize(Cell(field))) ++record.rounded_cells;
  return ReadSize(field);
}

[[gnu::always_inline]] inline Number RecordReader::ReadStamp(Field field) {
  const std::string_view cell = Cell(field);
  if (cell.empty()) return {};
  const Number stamp = stamps_.Read(cell);
  if (stamp > 0) return stamp;
  return stamp || cell == "0" ? Number() : Unreadable(field);
}

// R writes NA for a missing value, and an account may be called so. R leaves other traces: quotes or row numbers in
// the header, NA where no name can stand, or commas and not one empty cell.
[[gnu::cold]] bool RecordReader::IsNaAName() const {
  if (Contains(layout_.header_line, "\"")) return false;
  const bool is_step = Contains(cells_[layout_.IdPosition()], ".");
  bool has_empty_cell = false;
  for (std::size_t i = 0; i < layout_.columns.size(); ++i) {
    const Column& column = layout_.columns[i];
    const bool may_be_name = IsNameField(column.field) && !(is_step && column.filled_in == FilledIn::kJobRows);
    if (cells_[i] == "NA" && !may_be_name && column.shape != Shape::kFreeText) return false;
    has_empty_cell |= cells_[i].empty();
  }
  return has_empty_cell || (layout_.delimiter != "," && layout_.delimiter != ";" && layout_.delimiter != "\t");
}

[[gnu::noinline]] Text RecordReader::InternCell(Field field, Text& previous) {
  saw_cut_cells_ |= IsCut(field);
  if (field == kJobName) return previous = texts_.Intern(Cell(field));
  const std::string_view cell = Trim(Cell(field));
  if (SameBytes(cell, "NA")) return IsNameField(field) && IsNaAName() ? texts_.Intern(cell) : Text();
  return previous = texts_.Intern(cell);
}

[[gnu::always_inline]] inline Text RecordReader::ReadText(Field field, Text& previous) {
  if (Cell(field).empty()) return {};
  return SameBytes(previous.view(), Cell(field)) ? previous : InternCell(field, previous);
}

[[gnu::always_inline]] inline Text RecordReader::ReadText(Field field) {
  return ReadText(field, previous_texts_[static_cast<std::size_t>(field)]);
}

// A list without the item in which it was cut.
std::string_view RecordReader::WholeItems(Field field) {
  const std::string_view list = Cell(field);
  if (!IsCut(field)) return list;
  saw_cut_cells_ = true;
  return list.substr(0, list.rfind(',') + 1);
}

// Null if the cell is empty or at fault. The result lasts until the next call.
[[gnu::always_inline]] inline const Tres* RecordReader::ReadTres(Field field, Text text, Text& list) {
  if (!text) return nullptr;
  const std::uint32_t place = text.ordinal() < tres_places_.size() ? tres_places_[text.ordinal()] : 0;
  const Tres* tres = place != 0 ? &tres_lists_[place - 1] : ReadNewTres(field, text);
  if (tres && !IsCut(field)) list = text;
  return tres;
}

[[gnu::noinline]] const Tres* RecordReader::ReadNewTres(Field field, Text text) {
  std::optional<Tres> tres = ParseTres(WholeItems(field));
  if (!tres) {
    Unreadable(field);
    return nullptr;
  }
  if (IsCut(field) && !Contains(WholeItems(field), "gres/gpu=")) tres->gpus = Number();
  if (text.ordinal() >= tres_places_.size()) tres_places_.resize(2 * texts_.size());
  tres_places_[text.ordinal()] = tres_lists_.size() + 1;
  return &tres_lists_.emplace_back(*tres);
}

// Without JobID the whole row is at fault, and is tried again.
[[gnu::cold, gnu::noinline]] Number RecordReader::ReadGroupedRawId() const {
  const std::string plain = layout_.Has(kJobId) ? Ungrouped(Cell(kJobIdRaw), true) : "";
  return ParseInteger(std::string_view(plain).substr(0, plain.find('.'))).IfPositive();
}

[[gnu::always_inline]] inline bool RecordReader::ReadId(Record& record) {
  std::string_view raw = Cell(kJobIdRaw);
  record.raw_id = TakeDigits(raw);
  if (!raw.empty() && raw.front() != '.') record.raw_id = ReadGroupedRawId();

  std::string_view suffix = Cell(kJobId);
  if (IsCut(kJobId) || (suffix.empty() && IsCut(kJobIdRaw))) return ReadCutId(record);
  if (!layout_.Has(kJobId)) {
    if (!record.raw_id) return false;
    record.id = {.number = record.raw_id, .form = IdForm::kRaw};
    suffix = raw;
  } else {
    record.id.number = TakeDigits(suffix);
    const bool is_plain = suffix.empty() || suffix.front() == '.';
    if (!record.id.number || (!is_plain && !TakeIdIndex(suffix, texts_, record.id))) return false;
    if (record.id.form == IdForm::kPbsArrayTask) return false;
  }

  // Spreadsheets take plain ids for numbers: Excel saves step `123.0` as `123`, and pandas job `123` as `123.0`.
  if (record.id.form <= IdForm::kRaw) {
    if (suffix.empty() && HasStepUsage() && LacksOwner()) suffix = ".0";
    if (suffix == ".0" && !HasStepUsage() && !IsBlankOrNa(Cell(kUser)) && last_job_ != record.id) suffix = "";
  }
  if (suffix.empty()) {
    last_job_ = record.id;
    cut_steps_ = 0;
    return true;
  }
  record.step = ReadStep(suffix);
  return record.IsStep();
}

// Empty if it names no step.
[[gnu::always_inline]] inline Text RecordReader::ReadStep(std::string_view suffix) {
  if (SameBytes(suffix, ".batch")) return batch_;
  if (SameBytes(suffix, ".extern")) return extern_;
  return Consume(suffix, ".") && IsStepSuffix(suffix) ? texts_.Intern(suffix) : Text();
}

bool RecordReader::HasStepUsage() const { return !IsBlankOrNa(Cell(kTasks)) || !IsBlankOrNa(Cell(kMaxRss)); }

// There are columns that only a job's row fills, and this row leaves them all empty.
bool RecordReader::LacksOwner() const {
  constexpr std::array kOfJobs{kUser, kPartition, kTimelimit, kTimelimitRaw};
  return std::ranges::any_of(kOfJobs, [&](Field field) { return layout_.Has(field); }) &&
         std::ranges::all_of(kOfJobs, [&](Field field) { return IsBlankOrNa(Cell(field)); });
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

[[gnu::always_inline]] inline void RecordReader::ReadOutcome(Record& record) {
  if (const std::string_view state = Cell(kState); SameBytes(state, "COMPLETED")) {
    record.state = State::kCompleted;
  } else if (!state.empty()) {
    record.state = IsCut(kState) ? ParseCutState(state.substr(0, state.size() - 1)) : ParseState(state);
    if (record.state == State::kUnknown) Unreadable(kState);
  }
  if (SameBytes(Cell(kExitCode), "0:0")) {
    record.exit_code = record.exit_signal = 0;
  } else if (!Cell(kExitCode).empty()) {
    std::tie(record.exit_code, record.exit_signal) = ParseExitCode(Cell(kExitCode));
    if (!record.exit_code) Unreadable(kExitCode);
  }
}

[[gnu::always_inline]] inline void RecordReader::ReadTimes(Record& record) {
  record.start = ReadStamp(kStart);
  record.end = ReadStamp(kEnd);
  record.elapsed_s = ReadDuration(kElapsed).Or(ReadCount(kElapsedRaw));
  if (record.elapsed_s > kLongestRunS) record.elapsed_s = Number();
  if (record.IsStep()) {
    // A step's Submit and Eligible repeat its Start.
    if (!record.start) record.start = ReadStamp(kSubmit);
  } else {
    record.submit = ReadStamp(kSubmit);
    record.eligible = ReadStamp(kEligible);
    const Number limit_s = ReadDuration(kTimelimit).Or(ReadCount(kTimelimitRaw) * kMinute);
    record.time_limit_s = limit_s < kLongestRunS ? limit_s.IfPositive() : Number();
  }
  // `sacct -T` gives a waiting job a start, and an unfinished one an end.
  if (record.state == State::kPending) record.start = Number();
  if (IsLive(record.state)) record.end = record.exit_code = record.exit_signal = Number();
}

[[gnu::always_inline]] inline void RecordReader::ReadAllocation(Record& record) {
  record.nodes = ReadCount(kNodes);
  record.cpus = ReadCount(kCpus);
  record.tasks = ReadCount(kTasks);
  if (!Cell(kAllocGres).empty() && !IsCut(kAllocGres)) record.gpus = CountGresGpus(Cell(kAllocGres)).IfPositive();
  const Text list = record.step.IsSameCopy(batch_) ? ReadText(kAllocTres, previous_batch_tres_) : ReadText(kAllocTres);
  if (const Tres* held = ReadTres(kAllocTres, list, record.alloc_tres)) ApplyAllocatedTres(*held, record);
  if (!record.cpus && record.elapsed_s > 0) {
    record.cpus = ReadCount(kCpuTimeRaw).Or(ReadDuration(kCpuTime)) / record.elapsed_s;
  }

  const std::string_view hosts = Cell(kNodeList);
  const bool has_no_nodes = NamesNoHosts(hosts);
  if (!has_no_nodes && !IsCut(kNodeList)) record.node_list = ReadText(kNodeList);
  if (record.IsStep()) return;

  const bool held_nothing = has_no_nodes || (layout_.Has(kAllocTres) && Cell(kAllocTres).empty());
  if (held_nothing) DropStartIfNeverRun(record);
  const bool says_no_gpus = (layout_.Has(kAllocTres) && held_nothing && record.elapsed_s == 0) ||
                            (layout_.Has(kAllocGres) && !IsCut(kAllocGres));
  if (says_no_gpus) record.gpus = record.gpus.Or(0);

  record.req_mem_bytes = QuickSize(Cell(kReqMem)).IfPositive();
  if (record.req_mem_bytes) {
    record.rounded_cells += IsRoundedSize(Cell(kReqMem));
  } else if (!ReadMemoryRequest(Cell(kReqMem), record)) {
    Unreadable(kReqMem);
  }
  const Tres* requested = ReadTres(kReqTres, ReadText(kReqTres), record.req_tres);
  if (requested && !record.req_mem_bytes) record.req_mem_bytes = requested->mem_bytes;
}

[[gnu::always_inline]] inline void RecordReader::ReadUsage(Record& record) {
  record.cpu_ms = ReadCpuTime(kTotalCpu);
  record.user_cpu_ms = ReadCpuTime(kUserCpu);
  record.system_cpu_ms = ReadCpuTime(kSystemCpu);
  record.ave_cpu_ms = ReadCpuTime(kAveCpu);
  record.min_cpu_ms = ReadCpuTime(kMinCpu);
  record.max_rss_bytes = ReadMemory(kMaxRss, record);
  record.ave_rss_bytes = ReadMemory(kAveRss, record);
  record.max_read_bytes = ReadSize(kMaxDiskRead);
  record.ave_read_bytes = ReadSize(kAveDiskRead);
  record.max_write_bytes = ReadSize(kMaxDiskWrite);
  record.ave_write_bytes = ReadSize(kAveDiskWrite);
  if (!Cell(kUsageInTot).empty() && !ReadUsageIn(WholeItems(kUsageInTot), record)) Unreadable(kUsageInTot);
  if (!Cell(kUsageOutTot).empty() && !ReadUsageOut(WholeItems(kUsageOutTot), record)) Unreadable(kUsageOutTot);

  // Where nothing gathers usage, or a step was lost with its node, sacct prints no memory and zero for the times.
  if (record.IsStep() && record.cpu_ms.OrZero() == 0 && layout_.Has(kMaxRss) && IsBlankOrNa(Cell(kMaxRss))) {
    record.cpu_ms = Number();
    record.user_cpu_ms = record.user_cpu_ms.IfPositive();
    record.system_cpu_ms = record.system_cpu_ms.IfPositive();
  }
}

void RecordReader::NoteCutUsage(Record& step) {
  const auto note_if_cut = [&](std::string_view name, std::initializer_list<Field> fields) {
    const auto lost_digits = [&](Field field) { return IsCut(field) && IsDigit(Cell(field).front()); };
    if (std::ranges::any_of(fields, lost_digits)) step.notes = WithNote(step.notes, name, 1, texts_);
  };
  note_if_cut(note::kCutCpu, {kTotalCpu, kUserCpu, kSystemCpu, kAveCpu});
  note_if_cut(note::kCutMemory, {kMaxRss, kAveRss});
  note_if_cut(note::kCutDisk, {kMaxDiskRead, kAveDiskRead, kMaxDiskWrite, kAveDiskWrite});
}

Number RecordReader::ReadEnergy(Field field) const {
  if (const Number joules = ParseInteger(Cell(field)); joules || Cell(field).empty()) return joules.IfPositive();
  return ParseEnergy(Ungrouped(Cell(field), true));
}

void RecordReader::ReadRareFields(Record& record) {
  if (!Cell(kEnergyRaw).empty() || !Cell(kEnergy).empty()) {
    record.energy_joules = ReadEnergy(kEnergyRaw).Or(ReadEnergy(kEnergy));
  }
  if (!record.max_rss_bytes && !Cell(kUsageInMax).empty()) {
    Record largest;
    if (ReadUsageIn(WholeItems(kUsageInMax), largest)) record.max_rss_bytes = largest.sum_rss_bytes;
  }
  if (!Cell(kAdminComment).empty() && !IsCut(kAdminComment)) {
    saw_bad_js1_ |= !ReadJs1(Cell(kAdminComment), texts_, record);
  }
  if (!Cell(kComment).empty() && !IsCut(kComment)) NameByWorkflowRule(Cell(kComment), texts_, record);
  if (!record.IsStep())
    SetLabels({Cell(kReservation), Cell(kWckey), IsCut(kReason) ? "" : Cell(kReason)}, texts_, record);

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
