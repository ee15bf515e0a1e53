#include "parsers/text/named_values.h"

#include <fmt/format.h>

#include <array>

#include "base/strings.h"
#include "base/values.h"

namespace effarchive {
namespace {

constexpr auto kWordsForNoValue =
    std::to_array<std::string_view>({"N/A", "n/a", "-", "None", "None assigned", "Unknown", "unknown", "--", "---",
                                     "UNLIMITED", "Partition_Limit", "INVALID"});

}  // namespace

std::string_view WithoutRemark(std::string_view value) { return Trim(value.substr(0, value.find('('))); }

std::string_view PlainValue(std::string_view value) {
  value = WithoutRemark(value);
  return std::ranges::find(kWordsForNoValue, value) == kWordsForNoValue.end() ? value : std::string_view();
}

void NamedValues::Clear() {
  items_.clear();
  fault_.reset();
}

bool NamedValues::Has(std::string_view name) const {
  return std::ranges::find(items_, name, &Item::name) != items_.end();
}

std::string_view NamedValues::Raw(std::string_view name) const {
  const auto item = std::ranges::find(items_, name, &Item::name);
  return item == items_.end() ? std::string_view() : item->value;
}

std::string_view NamedValues::Plain(std::string_view name) const { return PlainValue(Raw(name)); }

Number NamedValues::Read(std::string_view name, std::string_view expected, auto parse) {
  const std::string_view value = Plain(name);
  if (value.empty()) return {};
  const Number number = parse(value);
  Expect(static_cast<bool>(number), name, expected);
  return number;
}

Number NamedValues::Count(std::string_view name) { return Read(name, "a whole number", ParseCount); }

Number NamedValues::Size(std::string_view name) { return Read(name, "a size such as 2.50G", ParseSize); }

Number NamedValues::Seconds(std::string_view name) {
  return Read(name, "a duration such as 1-02:03:04", ParseDuration);
}

Number NamedValues::Stamp(std::string_view name, StampReader& stamps) {
  return Read(name, "a time such as 2025-03-04T01:56:00", [&](std::string_view value) { return stamps.Read(value); });
}

State NamedValues::JobState(std::string_view name) {
  const State state = ParseState(Plain(name));
  Expect(state != State::kUnknown, name, "a state such as COMPLETED");
  return state;
}

void NamedValues::ReadExitCode(std::string_view name, Record& record) {
  std::string_view value = Plain(name);
  if (value.empty()) return;
  record.exit_code = TakeDigits(value);
  const bool has_signal = Consume(value, ":");
  if (has_signal) record.exit_signal = TakeDigits(value);
  Expect(record.exit_code && value.empty() && (record.exit_signal || !has_signal), name, "a status such as 0:0");
}

void NamedValues::Spoil(std::string_view where, std::string cause) {
  if (!fault_) fault_ = Fault{where, std::move(cause)};
}

void NamedValues::Expect(bool is_valid, std::string_view name, std::string_view expected) {
  if (is_valid) return;
  Spoil(Raw(name), Has(name) ? fmt::format("{} should be {}", name, expected)
                             : fmt::format("{} is missing: is the text cut short?", name));
}

void NamedValues::Deliver(const Record& record, std::string_view start, RecordSink& sink) const {
  if (fault_) {
    sink.Reject(fault_->where.data() == nullptr ? start : fault_->where, fault_->cause);
  } else {
    sink.Accept(record);
  }
}

}  // namespace effarchive
