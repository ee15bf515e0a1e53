// How a member of a Record or of a Job is declared. Storing it, copying it and its column all follow from that.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string_view>

#include "base/text.h"
#include "result/table.h"

namespace effarchive {

// How the values of several records become one.
enum class Fold : std::uint8_t {
  kByRule,  // Code in model/rules/ decides.
  kLabel,   // Any record of a run may give it, and the job has the last that any of its runs gave.
  kHeld,    // The same, but the job has that of its last run that started.
  kUsed,    // A snapshot's value ends with the snapshot, and the job has the sum over its runs.
};

struct FieldRow {
  std::string_view name;  // In the archive, and of its column.
  Fold fold = Fold::kByRule;
  // A field with a title is a column of `jobs`, as it stands.
  std::string_view title = {}, help = {};
  Unit unit = Unit::kText;
  Privacy privacy = Privacy::kPublic;
};

// Unlike offsetof, it takes a pointer to a member.
template <class Row, class Type, class Owner>
constexpr std::size_t OffsetIn(Type Owner::*member) {
  const union {
    Row row;
    char bytes[sizeof(Row)];  // NOLINT(*-avoid-c-arrays): a std::array's members cannot be called on it here.
  } probe{};
  std::size_t offset = 0;
  while (static_cast<const void*>(&(probe.row.*member)) != probe.bytes + offset) ++offset;
  return offset;
}

// The bytes of the members that a list declares, to assert that none is left out.
constexpr std::size_t BytesDeclaredBy(auto for_each_field) {
  std::size_t bytes = 0;
  for_each_field([&]<class Type, class Owner>(Type Owner::*, FieldRow) { bytes += sizeof(Type); });
  return bytes;
}

// Makes a Record or a Job owe nothing to the pools that its texts were in.
auto& InternTexts(auto& row, auto for_each_field, TextPool& texts) {
  row.id.range = texts.Intern(row.id.range);
  for_each_field([&]<class Type, class Owner>(Type Owner::*member, FieldRow) {
    if constexpr (std::is_same_v<Type, Text>) row.*member = texts.Intern(row.*member);
  });
  return row;
}

}  // namespace effarchive
