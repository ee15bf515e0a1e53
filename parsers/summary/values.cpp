#include "parsers/summary/values.h"

#include <fmt/format.h>

#include "base/strings.h"
#include "base/values.h"
#include "parsers/text/named_values.h"

namespace effarchive::summary {
namespace {

bool IsEntry(const Item& item) {
  return item.label.field == Field::kAskedEntry || item.label.field == Field::kUsedEntry;
}

}  // namespace

Values::Values(const Block& block) {
  const std::span<const Item> all = block.items;
  const std::size_t first = block.id() ? block.id() - all.data() : 0;
  for (const Item& item : all.subspan(first)) Add(item, item.label.field);
  AddSpares(all.first(first));
}

void Values::Add(const Item& item, Field field) {
  if (field == item.label.field && IsEntry(item)) return entries_.push_back(&item);
  const Item*& known = items_[static_cast<std::size_t>(field)];
  if (!known || known->value.empty() || item.label.rank < known->label.rank) known = &item;
}

void Values::AddSpares(std::span<const Item> items) {
  for (auto item = items.rbegin(); item != items.rend(); ++item) {
    const Field field = item->label.field;
    const bool is_doubted = TellsOfUse(field) || field == Field::kHosts || field == Field::kGpus;
    if (Find(field) || (is_doubted && !item->is_site_line)) continue;
    Add(*item, field);
    is_spare_[static_cast<std::size_t>(field)] = true;
  }
}

void Values::AddEntries() {
  for (const Item* entry : entries_) {
    const Side side = entry->label.field == Field::kUsedEntry ? Side::kUsed : Side::kAsked;
    const Field field = FindLabel(entry->name, side).field;
    // Torque's `nodes=2:ppn=8` is a language of its own.
    if (field != Field::kNone && (field != Field::kNodes || ParseCount(entry->value))) Add(*entry, field);
  }
}

std::string_view Values::Plain(Field field) const { return Find(field) ? PlainValue(Find(field)->value) : ""; }

std::string_view Values::Word(Field field) const {
  const std::string_view value = Plain(field);
  const bool is_word = std::ranges::any_of(value, IsLetter) && std::ranges::none_of(value, IsBlank);
  // An account may be a number, where a user's number is only a uid.
  return is_word || (field == Field::kAccount && ParseInteger(value)) ? value : "";
}

Number Values::Count(Field field) {
  const Number count = ParseCount(Plain(field));
  Expect(count || Plain(field).empty(), field, "a whole number");
  return count;
}

Number Values::Stamp(Field field, StampReader& stamps) {
  const Number stamp = Plain(field).empty() ? Number() : stamps.Read(Plain(field));
  Expect(stamp || Plain(field).empty(), field, "a time such as 2025-03-04T01:56:00 (see --date-order)");
  return stamp;
}

Share Values::Duration(Field field) {
  // In PBS's lists, a bare number is seconds.
  const Number unit = Find(field) && IsEntry(*Find(field)) ? Number(kMilli) : Number();
  return ReadAmounts(field, TakeMilliseconds, unit, "a duration such as 1-02:03:04, or have its unit");
}

Share Values::Size(Field field) {
  return ReadAmounts(field, TakeBytes, {}, "the job's size with its unit, such as 2.50G");
}

Share Values::ReadAmounts(Field field, TakeAmount take, Number unit, std::string_view expected) {
  const std::string_view value = Plain(field);
  if (value.empty() || value.ends_with('?')) return {};  // Slurm's mark on a size that is out of range.
  const std::optional<Share> share = ReadShare(Find(field)->value, take, Find(field)->label.unit.Or(unit));
  Expect(share.has_value(), field, expected);
  return share.value_or(Share());
}

void Values::Expect(bool is_valid, Field field, std::string_view expected) {
  if (is_valid || is_spare_[static_cast<std::size_t>(field)]) return;
  // A label that was understood holds only known words, so naming it gives nothing away.
  const Item& item = *Find(field);
  const std::string_view name = item.name.empty() ? UsualLabel(field) : item.name;
  faults_.push_back({item.value, fmt::format("{} should be {}", name, expected)});
}

}  // namespace effarchive::summary
