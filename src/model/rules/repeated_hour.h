// When summer time ends, the clocks show one hour twice, and a local stamp does not say which is meant. Parsers give
// the first and leave a note. Here the record's other figures, and the job's other records, decide.
#pragma once

#include <array>
#include <deque>
#include <span>

#include "base/stamps.h"
#include "model/notes.h"
#include "model/rules/runs.h"

namespace effarchive {

struct RepeatableStamp {
  Number Record::*member;
  std::string_view note;
};
// In order of time.
inline constexpr auto kRepeatableStamps = std::to_array<RepeatableStamp>({{&Record::submit, note::kSubmitTwice},
                                                                          {&Record::eligible, note::kEligibleTwice},
                                                                          {&Record::start, note::kStartTwice},
                                                                          {&Record::end, note::kEndTwice}});

// For parsers: leaves those notes in a record whose stamps `stamps` has read.
void NoteRepeats(const StampReader& stamps, Record& record, TextPool& texts);
bool HasRepeatedStamp(const Record& record);

// `records` have one id. Each that has such a note gives way to a copy in `storage` with the likeliest stamps.
void SettleRepeatedHour(std::span<const Record*> records, std::deque<Record>& storage, Doubts& doubts);

}  // namespace effarchive
