// Where a record stands in the one order in which an archive keeps records and the rules take them.
#pragma once

#include <cstdint>

#include "base/strings.h"
#include "model/record.h"

namespace effarchive {

// The records of one place cannot be understood apart, so no segment ends between them. The archive stores places.
struct Place {
  static constexpr std::uint64_t kLast = UINT64_MAX;
  static constexpr int kIndexBits = 60;  // An index has at most 18 digits.

  std::int64_t number = 0;  // The id's leading number.
  std::uint64_t task = 0;   // Its form, and in the lower bits its index.
  std::uint64_t step = 0;   // 0 for an allocation.

  // The first and the last place of its id.
  constexpr Place IdStart() const { return {number, task, 0}; }
  constexpr Place IdEnd() const { return {number, task, kLast}; }
  constexpr bool HasIdOf(const Place& other) const { return number == other.number && task == other.task; }
  constexpr IdForm form() const { return static_cast<IdForm>(task >> kIndexBits); }
  // A place does not tell which range, so that and any other form without an index give the plain id.
  JobId id() const {
    const bool has_index = form() > IdForm::kRaw && form() != IdForm::kArrayRange;
    const auto index = static_cast<std::int64_t>(task % (std::uint64_t{1} << kIndexBits));
    return has_index ? JobId{number, form(), index} : JobId{number};
  }

  constexpr Place Previous() const {
    if (step > 0) return {number, task, step - 1};
    return task > 0 ? Place{number, task - 1, kLast} : Place{number - 1, kLast, kLast};
  }
  constexpr Place Next() const {
    if (step < kLast) return {number, task, step + 1};
    return task < kLast ? Place{number, task + 1, 0} : Place{number + 1, 0, 0};
  }

  friend constexpr auto operator<=>(const Place&, const Place&) = default;
};

// Both ends are included.
struct PlaceSpan {
  Place first, last{INT64_MAX, Place::kLast, Place::kLast};

  static constexpr PlaceSpan OfId(const Place& place) { return {place.IdStart(), place.IdEnd()}; }
  static constexpr PlaceSpan OfNumbers(std::int64_t first, std::int64_t last) {
    return {{first}, {last, Place::kLast, Place::kLast}};
  }

  constexpr bool Holds(const Place& place) const { return first <= place && place <= last; }
  constexpr bool Holds(const PlaceSpan& other) const { return first <= other.first && other.last <= last; }
  constexpr bool Overlaps(const PlaceSpan& other) const { return first <= other.last && other.first <= last; }
  // Its first place is after its last if they do not overlap.
  constexpr PlaceSpan Within(const PlaceSpan& other) const {
    return {std::max(first, other.first), std::min(last, other.last)};
  }
  constexpr bool IsEmpty() const { return first > last; }

  friend constexpr bool operator==(const PlaceSpan&, const PlaceSpan&) = default;
};

// A raw id stands with the plain id of its number, which it mostly is. All the ranges of an array share a place.
inline Place PlaceOf(const JobId& id) {
  const auto form = static_cast<std::uint64_t>(id.form == IdForm::kRaw ? IdForm::kPlain : id.form);
  return {*id.number, form << Place::kIndexBits | static_cast<std::uint64_t>(id.index.OrZero())};
}

// A step's number is read as a decimal fraction, so that `1`, `10` and `100`, which a spreadsheet mixes up, share a
// place. Steps with other names follow, in the order of their hashes.
inline std::uint64_t PlaceOfStep(Text name) {
  constexpr std::uint64_t kOne = 1'000'000'000'000'000'000;
  if (!IsDigit(name.view().front())) return name.hash() | std::uint64_t{1} << 63;
  std::uint64_t place = 1, unit = kOne;
  for (const char digit : name.view()) {
    if (!IsDigit(digit)) break;
    place += (unit /= 10) * (digit - '0');
  }
  return place;
}

inline Place PlaceOf(const Record& record) {
  Place place = PlaceOf(record.id);
  if (record.IsStep() && record.id.form != IdForm::kArrayRange) place.step = PlaceOfStep(record.step);
  return place;
}

}  // namespace effarchive
