#include "model/rules/runs.h"

#include <algorithm>
#include <array>
#include <cstdlib>
#include <tuple>

#include "base/strings.h"
#include "model/rules/repairs.h"
#include "model/rules/unite.h"
#include "model/scheduler.h"

namespace effarchive {
namespace {

// Up to this many, trying every run is quicker than looking some up.
constexpr std::size_t kFewAllocations = 32;

// The records that say most about which run they are go first, so that the vaguer ones find runs to join.
bool IsPlacedBefore(const Record* a, const Record* b) {
  const auto precision = [](const Record& record) {
    return std::tuple(Describe(record.source).trust != Trust::kHint, bool{record.submit}, bool{record.start},
                      bool{record.end}, bool{record.cluster});
  };
  const auto order = precision(*a) <=> precision(*b);
  return order != 0 ? order > 0 : Outranks(a, b);
}

bool RanBefore(const Run& a, const Run& b) {
  const auto when = [](const Record& run) {
    // Undated runs can be ordered only by their states: one that was requeued came first.
    const bool is_last = !IsRequeueing(run.state) && run.state != State::kResizing;
    const Number moment = SchedulerOf(run).keeps_submit_time ? run.start.Or(run.end) : FirstMoment(run);
    return std::tuple(!moment && is_last, moment, !run.start, run.start, is_last);
  };
  return std::tuple(when(*a.united), a.united->cluster) < std::tuple(when(*b.united), b.united->cluster);
}

// The runs have been sorted and united since their records were placed.
RunCalendar CalendarForSteps(std::span<const Run> runs) {
  RunCalendar calendar;
  for (std::size_t i = 0; i < runs.size(); ++i) {
    const Number over_by = i + 1 < runs.size() ? OverBy(*runs[i].united, *runs[i + 1].united) : Number();
    calendar.Add(i, *runs[i].united, over_by);
    for (const Record* record : runs[i].records) {
      if (!IsSnapshot(*record)) calendar.Add(i, *record, over_by);
    }
  }
  return calendar;
}

const Record* UniteRecords(std::span<const Record*> records, std::deque<Record>& storage, TextPool& texts) {
  if (records.size() == 1) return records.front();
  std::ranges::sort(records, Outranks);
  return &storage.emplace_back(Unite(records, texts));
}

void UniteSteps(RecordList& steps, std::deque<Record>& storage, TextPool& texts) {
  RestoreStepZeros(steps, storage, texts);
  auto kept = steps.begin();
  for (auto first = steps.begin(); first != steps.end();) {
    const auto last =
        std::find_if(first + 1, steps.end(), [&](const Record* step) { return step->step != (*first)->step; });
    *kept++ = UniteRecords(std::span(first, last), storage, texts);
    first = last;
  }
  steps.erase(kept, steps.end());
}

}  // namespace

Doubts& Doubts::operator+=(const Doubts& other) {
  ambiguous_records += other.ambiguous_records;
  shifted_runs += other.shifted_runs;
  waiting_steps += other.waiting_steps;
  runs_without_first_steps += other.runs_without_first_steps;
  records_of_either_hour += other.records_of_either_hour;
  return *this;
}

bool IsFurtherAttempt(const Record& earlier, const Record& later) {
  if (!MayShareCluster(earlier, later) || !NamesAgree(earlier.user, later.user)) return false;
  if (const auto own_rule = SchedulerOf(earlier).is_further_attempt) return own_rule(earlier, later);
  if (SchedulerOf(earlier).keeps_submit_time && earlier.submit && later.submit) {
    return std::abs(*later.submit - *earlier.submit) <= kDay;  // The same, but for a zone that was given wrongly.
  }
  const Number gap = FirstMoment(later) - LastMoment(earlier);
  if (IsRequeueing(earlier.state) || earlier.state == State::kResizing) return gap <= kLongestSilenceS;  // Or unknown.
  return gap && gap <= (IsSnapshot(earlier) ? kLongestSilenceS : kDay);
}

Number OverBy(const Record& run, const Record& next) {
  return !run.end && !next.end && IsFurtherAttempt(run, next) ? next.start : Number();
}

// A step that could not be launched takes a number too, but the next one then follows soon.
bool LacksFirstSteps(const Run& run) {
  const Number first_start = run.totals.has_first ? Number() : run.totals.first_start;
  return first_start && !run.united->node_usage &&
         first_start - run.united->start > std::max<Number>(10 * kMinute, run.united->elapsed_s / 10);
}

StepOrder StepOrder::Of(const Record& step) {
  const Number number = ParseInteger(step.step.view());
  return {step.start, number, number ? Text() : step.step};
}

RecordList StepsInOrder(const Run& run) {
  RecordList steps = run.steps;
  std::ranges::stable_sort(steps, {}, [](const Record* step) { return StepOrder::Of(*step); });
  return steps;
}

struct RunFinder::Choice {
  Run* run = nullptr;
  Fit fit = Fit::kNone;
  bool is_ambiguous = false;
};

// The run that fits best. Of several attempts of one job that fit alike, the last; of several jobs, none.
RunFinder::Choice RunFinder::Choose(const Record& record, auto fit_of) {
  Choice best;
  const auto consider = [&](Run& run) {
    const Fit fit = fit_of(run);
    if (fit > best.fit) {
      best = {&run, fit};
    } else if (fit == best.fit && best.run) {
      const auto [earlier, later] = std::minmax({best.run, &run}, [](Run* a, Run* b) { return RanBefore(*a, *b); });
      best.is_ambiguous |= !IsFurtherAttempt(*earlier->united, *later->united);
      best.run = later;
    }
  };
  if (calendar_) {
    for (const std::size_t near : calendar_->Near(record, LeewaySeconds(record, zones_))) consider(runs_[near]);
  } else {
    for (Run& run : runs()) consider(run);
  }
  return best;
}

std::span<Run> RunFinder::Find(std::span<const Record* const> allocations, Doubts& doubts) {
  count_ = 0;
  if (!united_.empty()) united_.clear();
  allocations_.assign(allocations.begin(), allocations.end());
  if (allocations_.size() > 1) std::ranges::sort(allocations_, IsPlacedBefore);
  zones_ = ZonesOf(allocations_);
  calendar_.reset();
  if (allocations_.size() > kFewAllocations) calendar_.emplace();
  for (const Record* allocation : allocations_) Place(*allocation, doubts);
  for (Run& run : runs()) {
    if (run.records.size() > 2) run.united = UniteRecords(run.records, united_, texts_);
    if (run.records.size() > 1) JoinClippedPieces(run, united_);
  }
  if (count_ > 1) std::ranges::stable_sort(runs(), RanBefore);
  for (const SchedulerInfo& scheduler : schedulers::kAll) {
    if (allocations_.size() > 1 && scheduler.settle_runs) count_ = scheduler.settle_runs(runs(), united_, texts_);
  }
  if (calendar_) calendar_ = CalendarForSteps(runs());
  return runs();
}

void RunFinder::PlaceSteps(std::span<const Record* const> steps, std::deque<Record>& storage, TextPool& texts,
                           Doubts& doubts) {
  for (Run& run : runs()) run.steps.clear();
  for (const Record* step : steps) PlaceStep(*step, doubts);
  for (Run& run : runs()) {
    if (run.steps.size() > 1) UniteSteps(run.steps, storage, texts);
  }
}

void RunFinder::Place(const Record& allocation, Doubts& doubts) {
  const Choice choice =
      Choose(allocation, [&](const Run& run) { return AllocationFit(allocation, *run.united, zones_); });
  if (choice.is_ambiguous) {
    ++doubts.ambiguous_records;
  } else if (choice.run) {
    doubts.shifted_runs += choice.fit == Fit::kOtherZone;
    Join(allocation, *choice.run);
    if (calendar_) calendar_->Add(choice.run - runs_.data(), *choice.run->united);
  } else if (Describe(allocation.source).trust != Trust::kHint) {
    if (calendar_) calendar_->Add(count_, allocation);
    StartRun(allocation);
  }
}

// Snapshots can give a run thousands of records, so from the third on `united` is only a draft to fit others against.
void RunFinder::Join(const Record& allocation, Run& run) {
  run.records.push_back(&allocation);
  if (run.records.size() == 2) {
    run.united = UniteRecords(run.records, united_, texts_);
    return;
  }
  Record draft = *run.united;
  draft.inputs = draft.notes = {};
  std::array<const Record*, 2> pair{&draft, &allocation};
  run.united = UniteRecords(pair, united_, texts_);
}

void RunFinder::StartRun(const Record& allocation) {
  if (count_ == runs_.size()) runs_.emplace_back();
  Run& run = runs_[count_++];
  run.records.assign(1, &allocation);
  run.united = &allocation;
  run.totals = {};
  run.steps.clear();
}

void RunFinder::PlaceStep(const Record& step, Doubts& doubts) {
  const Choice choice = Choose(step, [&](const Run& run) {
    Fit best = StepFit(step, *run.united);
    // A step that was written in another zone falls within the record that came with it.
    for (std::size_t i = 1; best == Fit::kNone && i < run.records.size(); ++i) {
      if (!IsSnapshot(*run.records[i]) && StepFit(step, *run.records[i]) == Fit::kDuring) best = Fit::kNearby;
    }
    return best;
  });
  if (choice.is_ambiguous) {
    ++doubts.ambiguous_records;
  } else if (choice.run) {
    choice.run->steps.push_back(&step);
  } else {
    ++doubts.waiting_steps;
  }
}

}  // namespace effarchive
