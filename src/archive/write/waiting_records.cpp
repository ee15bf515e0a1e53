#include "archive/write/waiting_records.h"

#include <bit>

#include "archive/codec/bytes.h"
#include "archive/codec/schema.h"
#include "base/merge_sort.h"

namespace effarchive {
namespace {

// Whoever wants one record of a pile reads them all.
constexpr std::size_t kMostInSpilledPile = 256;

// A few records at a time do not repay the cost of columns, so these go row by row: a bit for each column that has
// a value, and then those values.
void WriteSpilled(const Record& record, ByteWriter& out, ByteWriter& values) {
  std::uint64_t present = 0, bit = 1;
  values.Clear();
  for (const StoredColumn& column : RecordSchema(RecordKind::kAllocation)) {
    const char* member = reinterpret_cast<const char*>(&record) + column.offset;
    const std::size_t before = values.bytes().size();
    if (column.type == StoredColumn::Type::kEnumeration) {
      values.Raw({member, 1});
    } else if (column.type == StoredColumn::Type::kNumber) {
      if (const Number number = *reinterpret_cast<const Number*>(member)) values.Field(*number);
    } else if (const Text text = *reinterpret_cast<const Text*>(member)) {
      values.String(text.view());
    }
    if (values.bytes().size() > before) present |= bit;
    bit <<= 1;
  }
  out.Varint(present);
  out.Raw(values.bytes());
}

void ReadSpilled(ByteReader& in, RecordBatch& batch) {
  Record& record = batch.records.emplace_back();
  for (std::uint64_t present = in.Varint(); present != 0; present &= present - 1) {
    const StoredColumn& column = RecordSchema(RecordKind::kAllocation)[std::countr_zero(present)];
    char* member = reinterpret_cast<char*>(&record) + column.offset;
    if (column.type == StoredColumn::Type::kEnumeration) {
      *member = in.Raw(1).front();
    } else if (column.type == StoredColumn::Type::kNumber) {
      *reinterpret_cast<Number*>(member) = static_cast<std::int64_t>(in.Varint());
    } else {
      *reinterpret_cast<Text*>(member) = batch.texts.Intern(in.String());
    }
  }
}
static_assert(sizeof(Record) / 8 + 4 <= 64, "a record's columns must fit the bits of one word");

void Count(const Record& record, const Place& place, WaitingRecords::Pile& pile) {
  if (pile.count++ == 0) pile.span = {place, place};
  pile.span = {std::min(pile.span.first, place), std::max(pile.span.last, place)};
  pile.weight += WeightOf(record);
}

}  // namespace

void WaitingRecords::Spill(const NumberedRecords& records) {
  std::vector<std::pair<Place, const Record*>> sorted;
  sorted.reserve(records.size());
  for (const NumberedRecord& numbered : records) sorted.emplace_back(PlaceOf(*numbered.record), numbered.record);
  MergeSort(sorted, [](const auto& a, const auto& b) { return a.first < b.first; });

  ByteWriter out, values;
  for (std::size_t first = 0; first < sorted.size(); first += kMostInSpilledPile) {
    Pile pile;
    out.Clear();
    for (const auto& [place, record] :
         std::span(sorted).subspan(first, std::min(kMostInSpilledPile, sorted.size() - first))) {
      Count(*record, place, pile);
      WriteSpilled(*record, out, values);
    }
    pile.spilled = file_.Write(out.bytes());
    const std::lock_guard lock(mutex_);
    piles_.push_back(std::move(pile));
  }
}

void WaitingRecords::Hold(NumberedRecords records) {
  Pile pile{.held = std::move(records)};
  for (const NumberedRecord& numbered : pile.held) Count(*numbered.record, PlaceOf(*numbered.record), pile);
  const std::lock_guard lock(mutex_);
  piles_.push_back(std::move(pile));
}

NumberedRecords WaitingRecords::Gather(const std::vector<const Pile*>& piles, const PlaceSpan& span,
                                       RecordBatch& storage) const {
  std::size_t spilled = 0;
  for (const Pile* pile : piles) spilled += pile->count - pile->held.size();
  storage.records.reserve(spilled);

  NumberedRecords records;
  for (const Pile* pile : piles) {
    const auto is_wanted = [&, is_whole = span.Holds(pile->span)](const Record& record) {
      return is_whole || span.Holds(PlaceOf(record));
    };
    for (const NumberedRecord& numbered : pile->held) {
      if (is_wanted(*numbered.record)) records.push_back(numbered);
    }
    const std::string bytes = file_.Read(pile->spilled);
    for (ByteReader in(bytes); !in.empty();) {
      ReadSpilled(in, storage);
      if (!is_wanted(storage.records.back())) storage.records.pop_back();
    }
  }
  for (const Record& record : storage.records) records.push_back(NumberedRecord::Of(record));
  return records;
}

}  // namespace effarchive
