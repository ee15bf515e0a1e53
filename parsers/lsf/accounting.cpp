// lsb.acct: a line for each event, of fields between blanks. Lists say how long they are, so a line is read in order.
#include <fmt/format.h>

#include <algorithm>

#include "base/quantity.h"
#include "base/strings.h"
#include "base/values.h"
#include "parsers/lsf/formats.h"
#include "parsers/lsf/job.h"
#include "parsers/text/lines.h"
#include "parsers/text/splitters.h"

namespace effarchive {
namespace {

constexpr std::string_view kLsfJobEvent = R"("JOB_FINISH" )";

// `"JOB_FINISH" "10.1" ...`, or any other type of event.
bool IsLsfEvent(std::string_view line) {
  if (line.starts_with(kLsfJobEvent)) return true;
  if (!Consume(line, "\"")) return false;
  const std::string_view type = TakeUntil(line, '"');
  return Contains(type, "_") && Uppercase(type) == type && Consume(line, " \"") && TakeDigits(line) &&
         line.starts_with('.');
}

// After the first field that is missing or of the wrong kind, all are empty or unknown.
class LsfFields {
 public:
  explicit LsfFields(std::string_view line) : at_(line.data()), end_(line.data() + line.size()) {}

  bool is_sound() const { return is_sound_; }
  bool HasMore() {
    while (at_ != end_ && *at_ == ' ') ++at_;
    return at_ != end_;
  }

  // A string comes without its outer quotes. One within it stays doubled.
  std::string_view Next() {
    if (!HasMore()) return Fail();
    const char* first = at_;
    if (*at_ != '"') {
      while (at_ != end_ && *at_ != ' ') ++at_;
      return {first, at_};
    }
    do {
      const bool is_empty = at_ + 1 != end_ && at_[1] == '"';
      const void* closing = is_empty ? at_ + 1 : std::memchr(at_ + 1, '"', end_ - at_ - 1);
      if (!closing) return Fail();
      at_ = static_cast<const char*>(closing) + 1;
    } while (at_ != end_ && *at_ == '"');
    return {first + 1, at_ - 1};
  }
  void Skip(std::int64_t count) {
    for (; count > 0 && is_sound_; --count) Next();
  }
  Number Integer() {
    const Number value = ParseInteger(Next());
    if (!value) Fail();
    return value;
  }
  // Of a list that follows, and so no longer than the rest of the line.
  std::int64_t Length() {
    const Number length = Integer();
    if (length < 0 || length > end_ - at_) Fail();
    return is_sound_ ? *length : 0;
  }
  // Negative stands for unknown.
  Number Milliseconds() {
    std::string_view seconds = Next();
    if (seconds.starts_with('-')) return {};
    const Number whole = TakeDigits(seconds) * 1000;
    const Number value = whole + TakeFractionOf(1000, seconds);
    if (!value || !seconds.empty()) Fail();
    return value;
  }

 private:
  std::string_view Fail() {
    is_sound_ = false;
    at_ = end_;
    return {};
  }

  const char *at_, *end_;
  bool is_sound_ = true;
};

// `mem=4096`, `mem=4GB/host`: what a requirement's `rusage[...]` reserves of one resource.
struct LsfReservation {
  Real amount;
  std::string_view unit;
  std::optional<MemoryScope> scope;
};

// Nothing for a requirement with several parts or alternatives, since the record does not say which host had which.
LsfReservation FindLsfReservation(std::string_view requirement, std::string_view resource) {
  constexpr std::string_view kSection = "rusage[";
  const std::size_t start = requirement.find(kSection);
  if (start == std::string_view::npos || Contains(requirement, "{")) return {};
  std::string_view items = requirement.substr(start + kSection.size());
  const std::size_t last_section = items.rfind(kSection);
  if (last_section != std::string_view::npos && Contains(items.substr(0, last_section), "||")) return {};
  items = TakeUntil(items, ']');
  while (!items.empty() && !Contains(items, "||")) {
    std::string_view item = Trim(items.substr(0, items.find_first_of(":,")));
    items.remove_prefix(std::min(items.find_first_of(":,"), items.size() - 1) + 1);
    if (!Consume(item, resource) || !Consume(item, "=")) continue;
    const std::string_view size = TakeUntil(item, '/');
    const std::size_t digits = std::min(size.find_first_not_of("0123456789."), size.size());
    return {ParseReal(size.substr(0, digits)), Trim(size.substr(digits)), FindMemoryScope(item)};
  }
  return {};
}

class LsfAccountingReader {
 public:
  LsfAccountingReader(const LsfSettings& site, RecordSink& sink) : site_(site), sink_(sink), texts_(sink.texts()) {}

  void Read(std::string_view line) {
    if (!line.starts_with(kLsfJobEvent)) {
      if (!Trim(line).empty() && !IsLsfEvent(line))
        sink_.Reject(line, "a line of lsb.acct should start with its type, in quotes");
      return;
    }
    LsfFields fields(line.substr(kLsfJobEvent.size()));
    Record job{.source = Source::kLsfAccounting};
    std::string_view version = fields.Next();
    ReadOpening(fields, job);
    ReadOutcome(fields, job);
    if (TakeDigits(version) > 5) ReadLaterFields(fields, job);
    if (!fields.is_sound() || job.id.number < 0 || job.end <= 0) {
      return sink_.Reject(line, "a JOB_FINISH record has a field missing, or of the wrong kind; it may be cut short");
    }
    if (job.start) ReadReservations(job);
    sink_.Accept(job);
  }

 private:
  Text Intern(std::string_view field) {
    if (!Contains(field, "\"")) return texts_.Intern(field);
    std::string plain;
    for (std::size_t i = 0; i < field.size(); i += field[i] == '"' ? 2 : 1) plain += field[i];
    return texts_.Intern(plain);
  }

  void ReadOpening(LsfFields& fields, Record& job) {
    job.end = fields.Integer();
    job.id.number = fields.Integer();
    fields.Skip(2);
    job.cpus = fields.Integer().IfPositive();
    job.submit = fields.Integer().IfPositive();
    if (const Number begin = fields.Integer(); begin > job.submit) job.eligible = begin;
    fields.Skip(1);
    job.start = fields.Integer().IfPositive();
    job.elapsed_s = job.start ? std::max<Number>(job.end - job.start, 0) : 0;
    job.user = Intern(fields.Next());
    job.partition = Intern(fields.Next());
    requirement_ = fields.Next();
    fields.Skip(8);
    fields.Skip(fields.Length());
    for (std::int64_t left = fields.Length(); left > 0; --left) hosts_.Add(fields.Next());
    hosts_.MoveTo(job, texts_);
  }

  // The command is passed over, since it holds the script.
  void ReadOutcome(LsfFields& fields, Record& job) {
    constexpr std::int64_t kDone = 64;
    job.state = (fields.Integer().OrZero() & kDone) != 0 ? State::kCompleted : State::kFailed;
    fields.Skip(1);
    job.name = Intern(fields.Next());
    fields.Skip(1);
    job.user_cpu_ms = fields.Milliseconds();
    job.system_cpu_ms = fields.Milliseconds();
    job.cpu_ms = job.user_cpu_ms + job.system_cpu_ms;
    fields.Skip(18);
    job.account = Intern(fields.Next());
    if (const std::int64_t wait_status = fields.Integer().OrZero(); job.start && wait_status >= 0) {
      job.exit_signal = Number(wait_status & 0x7f).IfPositive();
      job.exit_code = (job.exit_signal + 128).Or(wait_status >> 8 & 0xff);
    }
    fields.Skip(3);
    // -1 stands for all the tasks that were killed while they waited.
    job.id.index = fields.Integer().IfPositive();
    if (job.id.index) job.id.form = IdForm::kPbsArrayTask;
    job.sum_rss_bytes = (fields.Integer() * kKiB).IfPositive();
    fields.Skip(3);
    job.reservation = Intern(fields.Next());
  }

  // Each version has added some.
  void ReadLaterFields(LsfFields& fields, Record& job) {
    constexpr int kFieldsOfHost = 6;
    fields.Skip(3);
    if (const Number reason = fields.Integer(); job.state != State::kCompleted) job.state = StateOfLsfExit(reason);
    fields.Next();  // So that a reason that has lost a digit is noticed.
    for (int left = 13; left > 0 && fields.HasMore(); --left) fields.Next();
    // Forks and early builds have other fields here, so they are taken only if they look right, and spoil nothing.
    LsfFields rest = fields;
    rest.Skip(2 * rest.Length());
    rest.Skip(kFieldsOfHost * rest.Length());
    const Number limit_s = rest.Integer();
    if (!rest.Integer() || !rest.Integer()) return;
    job.time_limit_s = limit_s.IfPositive();
    if (const std::string_view effective = rest.Next(); Contains(effective, "rusage[")) requirement_ = effective;
  }

  void ReadReservations(Record& job) {
    if (const LsfReservation gpus = FindLsfReservation(requirement_, "ngpus_physical"); gpus.amount) {
      const Number times = gpus.scope == MemoryScope::kPerCpu ? job.cpus
                           : gpus.scope == MemoryScope::kJob  ? 1
                                                              : job.nodes;
      job.gpus = WholeAmount(*gpus.amount * OrNan(times));
    }
    const LsfReservation memory = FindLsfReservation(requirement_, "mem");
    if (!(memory.amount > 0)) return;
    const Number unit = memory.unit.empty() ? site_.memory_unit : BytesInUnit(memory.unit);
    const std::optional<MemoryScope> scope = memory.scope ? memory.scope : site_.memory_scope;
    if (unit && (scope || job.cpus == 1)) {
      job.req_mem_bytes = WholeAmount(OrNan(memory.amount) * OrNan(unit)).IfPositive();
      job.req_mem_scope = scope.value_or(MemoryScope::kJob);
    } else if (!std::exchange(has_warned_, true)) {
      sink_.Warn(
          "lsb.acct does not say what rusage[mem=N] means, so the memory that jobs asked for is unknown; give "
          "memory_unit and memory_per under [lsf] in the settings");
    }
  }

  const LsfSettings& site_;
  RecordSink& sink_;
  TextPool& texts_;
  LsfHosts hosts_;
  std::string_view requirement_;
  bool has_warned_ = false;
};

// Other events lack the format's mark, so further down they would be noticed only with a job's event near them.
bool OpensLsfAccounting(const InputHead& head) {
  return head.text.starts_with(kLsfJobEvent) || (head.line == 1 && IsLsfEvent(FirstLine(head.text)));
}

std::unique_ptr<Splitter> OpenLsfAccounting(const InputHead& head) {
  return SplitBetweenRecords(LinesThat(IsLsfEvent), WholeLinesSize,
                             [site = head.options.lsf](std::string_view text, bool, RecordSink& sink) {
                               LsfAccountingReader reader(site, sink);
                               while (!text.empty()) reader.Read(TakeLine(text));
                             });
}

}  // namespace

const Format kLsfAccountingFormat{"LSF accounting", {"\"job_finish\""}, OpensLsfAccounting, OpenLsfAccounting};

}  // namespace effarchive
