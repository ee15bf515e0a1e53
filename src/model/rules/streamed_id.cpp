#include "model/rules/streamed_id.h"

#include <algorithm>
#include <map>
#include <tuple>

#include "model/rules/attempts.h"
#include "model/rules/repeated_hour.h"

namespace effarchive {
namespace {

// Removes the steps of each place at which a stamp is of the hour that clocks repeat, and returns them.
RecordList TakeRepeatedHour(RecordList& steps) {
  std::set<Place> places;
  for (const Record* step : steps) {
    if (HasRepeatedStamp(*step)) places.insert(PlaceOf(*step));
  }
  if (places.empty()) return {};
  const auto taken = std::stable_partition(steps.begin(), steps.end(),
                                           [&](const Record* step) { return !places.contains(PlaceOf(*step)); });
  RecordList repeated(taken, steps.end());
  steps.erase(taken, steps.end());
  return repeated;
}

}  // namespace

StreamedId::StreamedId(RecordList allocations, std::size_t lot_count, LotReader read, TextPool& texts)
    : allocations_(allocations), lot_count_(lot_count), read_(std::move(read)), texts_(texts) {
  Doubts counted_with_last_lot;
  SettleRepeatedHour(allocations, settled_, counted_with_last_lot);
  runs_ = finder_.Find(allocations, doubts_);

  std::vector<StepCensus> census(runs_.size());
  doubts_ += AddUpSteps(census);
  // Only now is it known which steps were seen twice.
  if (std::ranges::any_of(census, &StepCensus::HasUnnamed)) {
    census_ = census;
    AddUpSteps(census);
  }
  for (const Run& run : runs_) doubts_.runs_without_first_steps += LacksFirstSteps(run);

  ForEachJobOfId(runs_, [&](std::span<const Run* const> runs) {
    JobWithRuns one{AddUp(runs, texts_), {runs.begin(), runs.end()}, step_count(), step_count()};
    for (const Run* run : runs) one.end_step += run->totals.count;
    jobs_.push_back(std::move(one));
  });
}

// The steps of the repeated hour are settled in the light of each other, so they make one more lot after the rest.
void StreamedId::Read(std::size_t number, Lot& lot) {
  if (number == lot_count_) return ReadRepeatedHour(lot);
  read_(number, lot);
  if (!TakeRepeatedHour(lot.steps).empty()) lots_with_repeats_.insert(number);
}

void StreamedId::ReadRepeatedHour(Lot& lot) {
  RecordList records = allocations_;
  for (const std::size_t number : lots_with_repeats_) {
    Lot whole;
    read_(number, whole);
    for (const Record* step : TakeRepeatedHour(whole.steps))
      records.push_back(&InternTexts(lot.copies.emplace_back(*step), kForEachRecordField, lot.batch.texts));
  }
  SettleRepeatedHour(records, lot.copies, lot.doubts);
  lot.steps.assign(records.begin() + std::ssize(allocations_), records.end());
}

// The runs have the lot's steps for as long as `use` lasts.
Doubts StreamedId::WithLot(std::size_t number, const std::function<void()>& use) {
  Lot lot;
  Read(number, lot);
  finder_.PlaceSteps(lot.steps, lot.copies, lot.batch.texts, lot.doubts);
  for (std::size_t i = 0; i < census_.size(); ++i)
    std::erase_if(runs_[i].steps, [&](const Record* step) { return census_[i].IsSeenTwice(*step); });
  use();
  for (Run& run : runs_) run.steps.clear();
  return lot.doubts;
}

Doubts StreamedId::AddUpSteps(std::vector<StepCensus>& census) {
  for (Run& run : runs_) run.totals = {};
  const auto add_up = [&] {
    for (std::size_t i = 0; i < runs_.size(); ++i) {
      Run& run = runs_[i];
      for (const Record* step : run.steps) {
        census[i].Count(*step);
        run.totals.Add(*step, *run.united);
      }
      if (!run.steps.empty()) run.totals.KeepTextsIn(texts_);
    }
  };
  Doubts doubts;
  for (std::size_t lot = 0; lot <= lot_count_; ++lot) doubts += WithLot(lot, add_up);
  return doubts;
}

void StreamedId::ListSteps() {
  for (const JobWithRuns& one : jobs_) {
    std::int64_t attempt = 1;
    for (const Run* run : one.runs) {
      turns_.push_back({&one.job, run, attempt});
      attempt = AttemptAfter(*run, attempt);
    }
  }
  list_.reserve(step_count());
  for (std::uint32_t lot = 0; lot <= lot_count_; ++lot) {
    WithLot(lot, [&] {
      for (std::uint32_t turn = 0; turn < turns_.size(); ++turn) {
        const RecordList& steps = turns_[turn].run->steps;
        for (std::uint32_t position = 0; position < steps.size(); ++position) {
          StepOrder order = StepOrder::Of(*steps[position]);
          order.name = texts_.Intern(order.name);
          list_.push_back({order, turn, lot, position});
        }
      }
    });
  }
  std::ranges::sort(list_, {},
                    [](const Listed& step) { return std::tie(step.turn, step.order, step.lot, step.position); });
}

void StreamedId::VisitSteps(std::size_t first, std::size_t end, const std::function<void(const StepOfJob&)>& visit) {
  if (first == end) return;
  if (list_.empty()) ListSteps();
  const std::span<const Listed> wanted = std::span(list_).subspan(first, end - first);
  std::map<std::size_t, std::vector<std::size_t>> wanted_of_lot;
  for (std::size_t i = 0; i < wanted.size(); ++i) wanted_of_lot[wanted[i].lot].push_back(i);

  RecordBatch page;
  page.records.resize(wanted.size());
  for (const auto& entry : wanted_of_lot) {
    WithLot(entry.first, [&] {
      for (const std::size_t i : entry.second) {
        page.records[i] = *turns_[wanted[i].turn].run->steps.at(wanted[i].position);
        InternTexts(page.records[i], kForEachRecordField, page.texts);
      }
    });
  }
  for (std::size_t i = 0; i < wanted.size(); ++i) {
    const Turn& turn = turns_[wanted[i].turn];
    visit({*turn.job, turn.attempt, page.records[i]});
  }
}

}  // namespace effarchive
