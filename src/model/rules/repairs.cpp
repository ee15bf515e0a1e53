#include "model/rules/repairs.h"

#include <algorithm>
#include <cstdlib>
#include <tuple>

#include "base/strings.h"
#include "model/rules/fit.h"
#include "model/rules/unite.h"
#include "model/scheduler.h"

namespace effarchive {
namespace {

// In order of start, and the longest of one start first. Those written in another zone have another submit time.
RecordList PiecesOf(const Run& run) {
  RecordList pieces = run.records;
  std::erase_if(pieces, [&](const Record* record) {
    return Describe(record->source).trust != Trust::kAccounting || !SchedulerOf(*record).clips_runs ||
           !record->submit || record->submit != run.united->submit || !record->start || !record->elapsed_s;
  });
  std::ranges::stable_sort(pieces, {},
                           [](const Record* piece) { return std::tuple(piece->start, 0 - piece->elapsed_s); });
  return pieces;
}

// Two pieces of one length within a minute are one, from which a spreadsheet dropped the seconds.
bool GoesOnFrom(const Record& earlier, const Record& later) {
  const bool is_same = earlier.elapsed_s == later.elapsed_s && later.start - earlier.start < kMinute;
  return later.start > earlier.start && LastMoment(later) > LastMoment(earlier) && !is_same;
}

// No dump changes what a step that has ended used, though a spreadsheet may round it to tenths of a second.
bool AreDifferentSteps(const Record& a, const Record& b) {
  const auto differ = [](Number one, Number other, std::int64_t by) {
    return one && other && std::abs(*one - *other) > by;
  };
  const bool are_exact = a.rounded_cells == 0 && b.rounded_cells == 0;
  return a.source == b.source && differ(a.start, b.start, 0) &&
         (differ(a.cpu_ms, b.cpu_ms, 100) || (are_exact && differ(a.max_rss_bytes, b.max_rss_bytes, 0)));
}

// Slurm numbers steps as they start. Whether any was renamed.
bool RenameLaterSteps(std::span<const Record*> namesakes, std::deque<Record>& storage, TextPool& texts) {
  constexpr std::size_t kLongestStepNumber = 9;
  std::string name = namesakes.front()->step.str();
  if (!ParseInteger(name).IfPositive()) return false;
  std::ranges::stable_sort(namesakes, {}, &Record::start);
  const Record* ended = nullptr;
  bool has_renamed = false;
  for (const Record*& step : namesakes) {
    if (!IsSnapshot(*step)) {
      if (ended && AreDifferentSteps(*ended, *step) && name.size() < kLongestStepNumber) name += '0';
      ended = step;
    }
    if (name == step->step.view()) continue;
    Record& renamed = storage.emplace_back(*step);
    renamed.step = texts.Intern(name);
    step = &renamed;
    has_renamed = true;
  }
  return has_renamed;
}

}  // namespace

void JoinClippedPieces(Run& run, std::deque<Record>& storage) {
  const Record *first = nullptr, *last = nullptr;
  Number elapsed_s;
  for (const Record* piece : PiecesOf(run)) {
    if (!last || piece->start > LastMoment(*last)) {
      first = last = piece;
      elapsed_s = piece->elapsed_s;
    } else if (GoesOnFrom(*last, *piece)) {
      elapsed_s = elapsed_s + piece->elapsed_s - (LastMoment(*last) - piece->start);
      last = piece;
    }
  }
  if (first == last || elapsed_s <= run.united->elapsed_s) return;
  Record& whole = storage.emplace_back(*run.united);
  whole.start = first->start;
  whole.end = last->end;
  whole.elapsed_s = elapsed_s;
  run.united = &whole;
}

void RestoreStepZeros(RecordList& steps, std::deque<Record>& storage, TextPool& texts) {
  const auto name_of = [](const Record* step) { return step->step; };
  bool has_renamed = false;
  for (auto first = steps.begin();
       (first = std::ranges::adjacent_find(first, steps.end(), {}, name_of)) != steps.end();) {
    const auto last =
        std::find_if(first, steps.end(), [&](const Record* step) { return step->step != (*first)->step; });
    has_renamed |= RenameLaterSteps(std::span(first, last), storage, texts);
    first = last;
  }
  if (has_renamed) SortRecords(steps);
}

}  // namespace effarchive
