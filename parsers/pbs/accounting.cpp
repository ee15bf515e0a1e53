// The server's accounting log: a line for each event, `MM/DD/YYYY HH:MM:SS;TYPE;ID;name=value name=value ...`.

#include <cstdlib>

#include "base/strings.h"
#include "model/notes.h"
#include "parsers/pbs/formats.h"
#include "parsers/pbs/job_reader.h"
#include "parsers/pbs/values.h"
#include "parsers/text/lines.h"
#include "parsers/text/splitters.h"

namespace effarchive {
namespace {

struct AccountingEvent {
  std::string_view stamp;
  char type;
  std::string_view id, message;
};

std::optional<AccountingEvent> ParseAccountingLine(std::string_view line) {
  constexpr std::string_view kStampShape = "MM/DD/YYYY HH:MM:SS";
  std::string_view stamp = TakeUntil(line, ';');
  if (stamp.size() < kStampShape.size() || line.size() < 2 || !IsLetter(line[0]) || line[1] != ';') return std::nullopt;
  stamp.remove_prefix(stamp.size() - kStampShape.size());  // grep puts a file's name before it.
  if (stamp[2] != '/' || stamp[5] != '/' || stamp[13] != ':') return std::nullopt;

  const char type = line.front();
  line.remove_prefix(2);
  const std::size_t id_size = line.find(';');
  if (id_size == std::string_view::npos) return std::nullopt;
  return AccountingEvent{stamp, type, line.substr(0, id_size), Trim(line.substr(id_size + 1))};
}

// The length of the `name` in a text that starts with `name=`, else 0.
std::size_t PairNameSize(std::string_view text) {
  std::size_t size = 0;
  while (size < text.size() && text[size] != '=' && text[size] != ' ') ++size;
  return size < text.size() && text[size] == '=' ? size : 0;
}

// Removes a value that Pro has put in quotes, if that is what comes next.
std::optional<std::string_view> TakeQuotedValue(std::string_view& message) {
  if (!message.starts_with('"') && !message.starts_with('\'')) return std::nullopt;
  const std::size_t closing = message.find(message.front(), 1);
  if (closing == std::string_view::npos || (closing + 1 < message.size() && message[closing + 1] != ' ')) {
    return std::nullopt;
  }
  const std::string_view value = message.substr(1, closing - 1);
  message.remove_prefix(closing + 1);
  return value;
}

// Torque quotes nothing, so a value runs on until the next `name=` that is not the argument of an `-L`.
std::string_view TakePairValue(std::string_view& message) {
  if (const auto quoted = TakeQuotedValue(message)) return *quoted;
  std::size_t end = message.find(' ');
  const auto precedes_pair = [&] {
    const std::string_view rest = message.substr(end + 1);
    return PairNameSize(rest) > 0 && !rest.starts_with("tasks=");
  };
  while (end != std::string_view::npos && !precedes_pair()) end = message.find(' ', end + 1);
  const std::string_view value = message.substr(0, end);
  message.remove_prefix(value.size());
  return Trim(value);
}

void ReadPairs(std::string_view message, PbsAttributes& attributes) {
  while (!message.empty()) {
    const std::string_view name = message.substr(0, PairNameSize(message));
    if (name.empty()) {
      TakeUntil(message, ' ');
      continue;
    }
    message.remove_prefix(name.size() + 1);
    attributes.Add(name, TakePairValue(message));
    Consume(message, " ");
  }
}

// Reads the stamps that begin the lines. They are in the server's zone, while the pairs count from the epoch, so
// a line with both shows the zone's offset. That is used if the zone that was given does not agree with it.
class AccountingClock {
 public:
  AccountingClock(std::string_view head, Zone zone) : stamps_(zone, DateOrder::kMonthFirst) {
    constexpr std::int64_t kOffsetUnit = 15 * kMinute;
    while (!head.empty()) {
      const std::optional<AccountingEvent> event = ParseAccountingLine(TakeLine(head));
      if (!event || (event->type != 'S' && event->type != 'E')) continue;
      PbsAttributes attributes;
      ReadPairs(event->message, attributes);
      const Number epoch = ParseInteger(attributes[event->type == 'S' ? PbsAttribute::kStart : PbsAttribute::kEnd]);
      const Number lead = Wall(event->stamp) - epoch;
      if (!lead || std::abs(*lead) > 15 * kHour) continue;
      const std::int64_t offset = (*lead + kDay + kOffsetUnit / 2) / kOffsetUnit * kOffsetUnit - kDay;
      if (zone.ToWall(*epoch) - *epoch != offset) offset_ = offset;
      return;
    }
  }

  void ReadEnd(std::string_view stamp, TextPool& texts, Record& record) {
    record.end = offset_ ? Wall(stamp) - offset_ : stamps_.Read(stamp);
    record.notes = WithNote(record.notes, note::kEndTwice, stamps_.RepeatOf(record.end), texts);
  }

 private:
  static Number Wall(std::string_view stamp) { return StampReader(Zone(), DateOrder::kMonthFirst).Read(stamp); }

  StampReader stamps_;
  Number offset_;
};

// Whether a run's last line holds the values that come last, and they look as long as they should be.
bool LooksLikeWholeRun(const PbsAttributes& attributes) {
  using enum PbsAttribute;
  if (!attributes.Has(kExitStatus)) return false;
  if (attributes[kStart] == "0") return true;
  // The loss of a digit makes a number ten times smaller.
  const Number span_s = ParseInteger(attributes[kEnd]) - ParseInteger(attributes[kStart]);
  return ParsePbsDuration(attributes[kUsedTime]) * 5 >= span_s.OrZero() && attributes[kUsedMemory].ends_with('b');
}

class AccountingParser {
 public:
  AccountingParser(AccountingClock clock, RecordSink& sink)
      : clock_(std::move(clock)), reader_(Source::kPbsAccounting, StampReader(Zone()), sink), sink_(sink) {}

  void Parse(std::string_view text) {
    const bool is_unterminated = !text.ends_with('\n');
    while (!text.empty()) {
      const std::string_view line = TakeLine(text);
      if (const std::optional<AccountingEvent> event = ParseAccountingLine(line)) {
        ReadEvent(*event, is_unterminated && text.empty());
      } else if (!Trim(line).empty()) {
        sink_.LeaveUnread(line, "a line of a PBS accounting log should be MM/DD/YYYY HH:MM:SS;TYPE;ID;message");
      }
    }
  }

 private:
  // The other types are of queues, reservations and licences, or repeat usage that the job's E line holds too.
  void ReadEvent(const AccountingEvent& event, bool is_unterminated) {
    switch (event.type) {
      case 'S':
        return ReadRun(event, State::kRunning, is_unterminated);
      case 'R':
        return ReadRun(event, State::kRequeued, is_unterminated);
      case 'E':
        return ReadRun(event, State::kUnknown, is_unterminated);
      case 'D':
        return ReadMark(event, State::kCancelled);
      case 'A':
        return ReadMark(event, State::kFailed);
      default:
        return;
    }
  }

  void ReadRun(const AccountingEvent& event, State state, bool is_unterminated) {
    PbsAttributes& attributes = reader_.Begin(event.id, event.id);
    ReadPairs(event.message, attributes);
    // Torque says no more of a rerun than when it happened.
    const bool is_bare_rerun = state == State::kRequeued && event.message.empty();
    if (!is_bare_rerun && is_unterminated) {
      const bool looks_whole =
          state == State::kRunning ? attributes.Has(PbsAttribute::kTimeLimit) : LooksLikeWholeRun(attributes);
      if (!reader_.KeepUnterminated(looks_whole)) return;
    }
    if (state != State::kRequeued && !attributes.Has(PbsAttribute::kStart) && !attributes.Has(PbsAttribute::kEnd)) {
      return sink_.Reject(event.id, "an S or E line should have start= or end=; it may be cut short");
    }
    std::optional<Record> record = reader_.Finish(state);
    if (!record) return;
    if (state != State::kRunning && !record->end) clock_.ReadEnd(event.stamp, sink_.texts(), *record);
    sink_.Accept(*record);
  }

  void ReadMark(const AccountingEvent& event, State state) {
    const std::optional<JobId> id = ParsePbsId(event.id);
    if (!id || IsArrayParent(*id)) return;  // Reservations are deleted too.
    Record mark{.id = *id, .source = Source::kPbsMark, .state = state};
    clock_.ReadEnd(event.stamp, sink_.texts(), mark);
    sink_.Accept(mark);
  }

  AccountingClock clock_;
  PbsJobReader reader_;
  RecordSink& sink_;
};

bool IsAccountingLine(std::string_view line) { return ParseAccountingLine(line).has_value(); }

std::unique_ptr<Splitter> OpenAccounting(const InputHead& head) {
  const AccountingClock clock(head.text, head.options.zone);
  return SplitBetweenRecords(
      LinesThat(IsAccountingLine), WholeLinesSize,
      [clock](std::string_view text, bool, RecordSink& sink) { AccountingParser(clock, sink).Parse(text); });
}

}  // namespace

const Format kPbsAccountingFormat{"PBS accounting log", {";"}, OpensWith<IsAccountingLine>, OpenAccounting};

}  // namespace effarchive
