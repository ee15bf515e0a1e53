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
    calendar.Add(i, *runs[i].united);
    for (const Record* record : runs[i].records) {
      if (!IsSnapshot(*record)) calendar.Add(i, *record);
    }
  }
  return calendar;
}

bool IsUnnamed(const Record* step) { return step->step.view().starts_with('?'); }

// Steps whose names were cut off are the same as those that a fuller dump has numbered.
void DropStepsSeenTwice(RecordList& steps) {
  const auto unnamed = std::ranges::count_if(steps, IsUnnamed);
  if (unnamed == 0) return;
  const auto is_numbered = [](const Record* step) {
    return IsDigit(step->step.view().front()) &&
           step->source != Source::kKillMessage;  // A kill message has no figures.
  };
  if (std::ranges::count_if(steps, is_numbered) >= unnamed) {
    std::erase_if(steps, IsUnnamed);
  } else {
    std::erase_if(steps, is_numbered);
  }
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
  if (SchedulerOf(earlier).keeps_submit_time && earlier.submit && later.submit) {
    return std::abs(*later.submit - *earlier.submit) <= kDay;  // The same, but for a zone that was given wrongly.
  }
  const Number gap = FirstMoment(later) - LastMoment(earlier);
  if (IsRequeueing(earlier.state) || earlier.state == State::kResizing) return gap <= kLongestSilenceS;  // Or unknown.
  return gap && gap <= (IsSnapshot(earlier) ? kLongestSilenceS : kDay);
}

// A step that could not be launched takes a number too, but the next one then follows soon.
bool LacksFirstSteps(const Run& run) {
  Number first_start;
  for (const Record* step : run.steps) {
    const std::string_view name = step->step.view();
    if (name.front() == '0' || name.front() == '?') return false;
    if (IsDigit(name.front())) first_start = MinKnown(first_start, step->start);
  }
  return first_start && !run.united->node_usage &&
         first_start - run.united->start > std::max<Number>(10 * kMinute, run.united->elapsed_s / 10);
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

std::span<Run> RunFinder::Find(std::span<const Record* const> records, Doubts& doubts) {
  count_ = 0;
  if (!united_.empty()) united_.clear();
  const auto first_step = std::ranges::find_if(records, &Record::IsStep);
  allocations_.assign(records.begin(), first_step);
  if (allocations_.size() > 1) std::ranges::sort(allocations_, IsPlacedBefore);
  zones_ = ZonesOf(allocations_);
  calendar_.reset();
  if (allocations_.size() > kFewAllocations) calendar_.emplace();
  for (const Record* allocation : allocations_) Place(*allocation, doubts);
  for (Run& run : runs()) {
    if (run.records.size() > 2) run.united = UniteRecords(run.records);
    if (run.records.size() > 1) JoinClippedPieces(run, united_);
  }
  if (count_ > 1) std::ranges::stable_sort(runs(), RanBefore);
  for (const SchedulerInfo& scheduler : schedulers::kAll) {
    if (allocations_.size() > 1 && scheduler.settle_runs) count_ = scheduler.settle_runs(runs(), united_);
  }

  if (calendar_) calendar_ = CalendarForSteps(runs());
  for (const Record* step : std::span(first_step, records.end())) PlaceStep(*step, doubts);
  for (Run& run : runs()) {
    UniteSteps(run);
    doubts.runs_without_first_steps += LacksFirstSteps(run);
  }
  return runs();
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
    run.united = UniteRecords(run.records);
    return;
  }
  Record draft = *run.united;
  draft.inputs = draft.notes = {};
  std::array<const Record*, 2> pair{&draft, &allocation};
  run.united = UniteRecords(pair);
}

void RunFinder::StartRun(const Record& allocation) {
  if (count_ == runs_.size()) runs_.emplace_back();
  Run& run = runs_[count_++];
  run.records.assign(1, &allocation);
  run.united = &allocation;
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

void RunFinder::UniteSteps(Run& run) {
  RecordList& steps = run.steps;
  if (steps.size() > 1) RestoreStepZeros(steps, united_, texts_);
  auto kept = steps.begin();
  for (auto first = steps.begin(); first != steps.end();) {
    const auto last =
        std::find_if(first + 1, steps.end(), [&](const Record* step) { return step->step != (*first)->step; });
    *kept++ = UniteRecords(std::span(first, last));
    first = last;
  }
  steps.erase(kept, steps.end());
  DropStepsSeenTwice(steps);
}

const Record* RunFinder::UniteRecords(std::span<const Record*> records) {
  if (records.size() == 1) return records.front();
  std::ranges::sort(records, Outranks);
  return &united_.emplace_back(Unite(records, texts_));
}

}  // namespace effarchive
