#include "model/rules/unite.h"

#include <tuple>

#include "base/strings.h"
#include "model/input_set.h"
#include "model/scheduler.h"

namespace effarchive {
namespace {

bool IsCutFrom(Text cut, Text whole) {
  const std::string_view kept = cut.view().substr(0, cut.view().size() - 1);
  return cut.view().ends_with('+') && whole.view().size() > cut.view().size() && whole.view().starts_with(kept);
}

// A source with the job's comment puts a workflow's rule before the name: `rule_align (NAME)`.
bool AddsRuleTo(Text name, Text fuller) {
  std::string_view rest = fuller.view();
  if (!Consume(rest, "rule_")) return false;
  TakeUntil(rest, '(');
  return Consume(rest, name.view()) && rest == ")";
}

int Progress(const Record& record) {
  if (record.state == State::kPending) return 1;
  if (IsSnapshot(record)) return 2;
  const bool says_nothing_of_time = record.state == State::kUnknown && !record.elapsed_s && !record.end;
  return says_nothing_of_time && Describe(record.source).trust == Trust::kHint ? 0 : 3;
}

auto Rank(const Record& record) {
  return std::tuple(Progress(record), Describe(record.source).trust, record.elapsed_s.Or(record.end - record.start),
                    -record.rounded_cells, record.source, record.state);
}

Text InputsOfAll(std::span<const Record* const> records, TextPool& texts) {
  if (records.size() == 2) return UniteInputSets(records[0]->inputs, records[1]->inputs, texts);
  std::vector<InputId> inputs;
  for (const Record* record : records) std::ranges::copy(DecodeInputSet(record->inputs), std::back_inserter(inputs));
  return EncodeInputSet(std::move(inputs), texts);
}

}  // namespace

bool NamesAgree(Text a, Text b) { return !a || !b || a == b || IsCutFrom(a, b) || IsCutFrom(b, a); }

bool Outranks(const Record* a, const Record* b) {
  const auto order = Rank(*a) <=> Rank(*b);
  return order != 0 ? order > 0 : *a > *b;
}

Record Unite(std::span<const Record* const> records, TextPool& texts) {
  Record united = *records.front();
  united.inputs = InputsOfAll(records, texts);
  for (const Record* other : records.subspan(1)) {
    // What a snapshot had used, and for how long, says nothing of the end.
    const bool has_ended = united.state != State::kUnknown || united.end ||
                           (SchedulerOf(united).ends_without_state && Describe(united.source).trust != Trust::kHint);
    const bool is_outdated = IsSnapshot(*other) && !IsSnapshot(united) && has_ended;
    const Number elapsed_s = united.elapsed_s;
    if (!united.req_mem_bytes) united.req_mem_scope = other->req_mem_scope;
    kForEachRecordField([&]<class Type, class Owner>(Type Owner::*member, FieldRow row) {
      if (row.fold == Fold::kByRule || (row.fold == Fold::kUsed && is_outdated)) return;
      if constexpr (std::is_same_v<Type, Text>) {
        if (IsCutFrom(united.*member, other->*member)) united.*member = Text();
      }
      united.*member = (united.*member).Or(other->*member);
    });
    if (AddsRuleTo(united.name, other->name)) united.name = other->name;
    if (is_outdated) {
      united.elapsed_s = elapsed_s;
      continue;
    }
    if (united.state == State::kUnknown) united.state = other->state;
    if (!Contains(united.notes.view(), other->notes.view())) {
      united.notes = texts.Intern(united.notes.str() + other->notes.str());
    }
  }
  return united;
}

}  // namespace effarchive
