#include "model/rules/repeated_hour.h"

#include <algorithm>
#include <cstdlib>
#include <map>
#include <tuple>
#include <vector>

#include "base/strings.h"
#include "model/rules/unite.h"
#include "model/scheduler.h"

namespace effarchive {
namespace {

// A record with each choice of hour for its stamps, the earliest first.
using Readings = std::vector<Record>;

// How much something speaks against a reading.
constexpr int kUnusual = 1, kUnlikely = 4, kImpossible = 16;

bool AreClose(Number a, Number b, std::int64_t slack_s = kMinute) { return a && b && std::abs(*a - *b) <= slack_s; }

void KeepLikeliest(Readings& readings, auto objections_to) {
  if (readings.size() == 1) return;
  const auto least = objections_to(*std::ranges::min_element(readings, {}, objections_to));
  std::erase_if(readings, [&](const Record& reading) { return objections_to(reading) != least; });
}

bool DifferIn(const Readings& readings, auto figure_of) {
  return std::ranges::any_of(readings, [&](const Record& one) { return figure_of(one) != figure_of(readings[0]); });
}

int OwnObjections(const Record& reading) {
  int objections = 0;
  Number previous;
  for (const RepeatableStamp& stamp : kRepeatableStamps) {
    const Number moment = reading.*stamp.member;
    if (moment && moment < previous) objections += kImpossible;
    previous = moment.Or(previous);
  }
  const Number span_s = reading.end - reading.start;
  if (!span_s || AreClose(span_s, reading.elapsed_s)) return objections;
  if (reading.elapsed_s) return objections + (span_s < reading.elapsed_s ? kImpossible : kUnusual);  // If suspended.
  return objections + (span_s - reading.time_limit_s > 10 * kMinute ? kUnlikely : 0);
}

// Those that the record's own figures allow.
Readings ReadingsOf(const Record& record) {
  Readings readings{record};
  for (const RepeatableStamp& stamp : kRepeatableStamps) {
    const Number after_s = FindNumberNote(record.notes, stamp.note);
    for (std::size_t i = 0, count = after_s ? readings.size() : 0; i < count; ++i) {
      Record later = readings[i];
      later.*stamp.member = later.*stamp.member + after_s;
      readings.push_back(later);
    }
  }
  KeepLikeliest(readings, OwnObjections);
  return readings;
}

Number RepeatSeconds(const Record& record) {
  Number longest_s;
  for (const RepeatableStamp& stamp : kRepeatableStamps) {
    longest_s = std::max(longest_s, FindNumberNote(record.notes, stamp.note));
  }
  return longest_s;
}

// Whether the clock showed the same at two moments that are an hour apart.
bool Echoes(Number a, Number b, Number repeat_s, std::int64_t slack_s = kMinute) {
  return AreClose(a + repeat_s, b, slack_s) || AreClose(a - repeat_s, b, slack_s);
}

// A job that the clock starts runs at the same time in both hours, and then only its usage tells the runs apart.
bool MayBeOneRun(const Record& a, const Record& b, Number repeat_s) {
  const bool is_one_source = a.source == b.source;
  const bool used_differently = a.cpu_ms > 0 && b.cpu_ms > 0 && !AreClose(a.cpu_ms, b.cpu_ms, 100);
  if (is_one_source && used_differently && a.end && b.end && a.end - a.start < repeat_s) return false;
  const std::int64_t slack_s = is_one_source ? 0 : kMinute;
  return std::ranges::all_of(std::array{&Record::submit, &Record::start, &Record::end}, [&](auto stamp) {
    return !(a.*stamp) || !(b.*stamp) || AreClose(a.*stamp, b.*stamp, slack_s) ||
           Echoes(a.*stamp, b.*stamp, repeat_s, slack_s);
  });
}

// Two records of one run agree. Two runs follow each other, and a requeue submits the later as the earlier ends.
int ObjectionsOfRun(const Record& reading, const Record& other, Number repeat_s) {
  const auto echoes = [&](Number a, Number b) { return Echoes(a, b, repeat_s) ? kUnusual : 0; };
  int objections = echoes(reading.submit, other.submit) + echoes(reading.eligible, other.eligible);
  if (MayBeOneRun(reading, other, repeat_s)) {
    return objections + echoes(reading.start, other.start) + echoes(reading.end, other.end);
  }
  objections += echoes(reading.submit, other.end) + echoes(reading.end, other.submit);
  if (!reading.start || !other.start) return objections;
  const Record& earlier = reading.start < other.start ? reading : other;
  const Record& later = reading.start < other.start ? other : reading;
  if (later.start < earlier.end || later.start == earlier.start) objections += kImpossible;
  if (later.submit == earlier.submit) return objections + kImpossible * echoes(reading.start, other.start);
  return objections + (earlier.end - later.submit > kMinute && !SchedulerOf(later).keeps_submit_time ? kUnlikely : 0);
}

// A step lies within its run, and often starts or ends with it. So does a message that says when the run ended.
int ObjectionsToLyingIn(const Record& reading, const Record& run) {
  const Fit fit = StepFit(reading, run);
  if (fit == Fit::kNone) return 2 * kImpossible;
  const bool is_within = fit == Fit::kDuring && !(reading.end - run.end > 10 * kMinute);
  const std::array unusual{!AreClose(reading.start, run.start), !AreClose(reading.end, run.end),
                           reading.node_list != run.node_list};
  return (is_within ? 0 : kImpossible) + kUnusual * static_cast<int>(std::ranges::count(unusual, true));
}

bool DescribesRun(const Record& record) { return !record.IsStep() && (record.submit || record.start); }

class HourSettler {
 public:
  HourSettler(std::deque<Record>& storage, Doubts& doubts) : storage_(storage), doubts_(doubts) {}

  void AddCertain(const Record& run) {
    calendar_.Add(runs_.size(), run);
    runs_.push_back(&run);
  }

  const Record* SettleRun(const Record& record) {
    const Number repeat_s = RepeatSeconds(record);
    const RecordList near = RunsNear(record);
    Readings readings = ReadingsOf(record);
    KeepLikeliest(readings, [&](const Record& reading) {
      std::int64_t objections = 0;
      for (const Record* other : near) objections += ObjectionsOfRun(reading, *other, repeat_s);
      return objections;
    });
    const auto length_of = [](const Record& reading) { return reading.elapsed_s.Or(reading.end - reading.start); };
    doubts_.records_of_either_hour += DifferIn(readings, length_of);
    KeepLikeliest(readings, [](const Record& reading) { return LastMoment(reading) - FirstMoment(reading); });
    AddCertain(storage_.emplace_back(readings.front()));
    return runs_.back();
  }

  // Steps come in the order of their numbers, which is that of their starts.
  const Record* SettleWithinRun(const Record& record) {
    const RecordList near = RunsNear(record);
    // The objections to the run that suits a reading best, and that run's start.
    const auto best_run = [&](const Record& reading) {
      std::pair best(2 * kImpossible, Number());
      for (const Record* run : near) best = std::min(best, {ObjectionsToLyingIn(reading, *run), run->start});
      return best;
    };
    Readings readings = ReadingsOf(record);
    KeepLikeliest(readings, [&](const Record& reading) { return best_run(reading).first; });
    doubts_.records_of_either_hour += DifferIn(readings, best_run);
    if (ParseInteger(record.step.view())) {
      KeepLikeliest(readings, [&](const Record& step) { return step.start < last_starts_[best_run(step).second]; });
      last_starts_[best_run(readings.front()).second] = readings.front().start;
    }
    return &storage_.emplace_back(readings.front());
  }

 private:
  RecordList RunsNear(const Record& record) const {
    RecordList near;
    for (const std::size_t run : calendar_.Near(record, RepeatSeconds(record).OrZero() + kHour)) {
      if (MayShareCluster(record, *runs_[run])) near.push_back(runs_[run]);
    }
    return near;
  }

  std::deque<Record>& storage_;
  Doubts& doubts_;
  RecordList runs_;
  RunCalendar calendar_;
  std::map<Number, Number> last_starts_;  // Of the numbered steps, by their run's start.
};

}  // namespace

void NoteRepeats(const StampReader& stamps, Record& record, TextPool& texts) {
  if (!stamps.has_repeats()) return;
  for (const auto& [member, name] : kRepeatableStamps) {
    record.notes = WithNote(record.notes, name, stamps.RepeatOf(record.*member), texts);
  }
}

bool HasRepeatedStamp(const Record& record) {
  return record.notes && Contains(record.notes.view(), note::kTwice) && RepeatSeconds(record);
}

void SettleRepeatedHour(std::span<const Record*> records, std::deque<Record>& storage, Doubts& doubts) {
  // Runs before what lies within them, and those that leave the least choice first, since they guide the others.
  std::vector<std::tuple<bool, Number, std::size_t>> turns;
  for (std::size_t i = 0; i < records.size(); ++i) {
    const Record& record = *records[i];
    if (!HasRepeatedStamp(record)) continue;
    const bool is_run = DescribesRun(record);
    turns.emplace_back(!is_run, is_run ? std::ssize(ReadingsOf(record)) : ParseInteger(record.step.view()), i);
  }
  if (turns.empty()) return;
  std::ranges::sort(turns);

  HourSettler settler(storage, doubts);
  for (const Record* record : records) {
    if (DescribesRun(*record) && !HasRepeatedStamp(*record)) settler.AddCertain(*record);
  }
  for (const auto& [is_within_run, rank, i] : turns) {
    records[i] = is_within_run ? settler.SettleWithinRun(*records[i]) : settler.SettleRun(*records[i]);
  }
}

}  // namespace effarchive
