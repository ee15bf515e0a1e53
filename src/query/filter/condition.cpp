#include "query/filter/condition.h"

#include <fmt/format.h>

#include <boost/regex.hpp>

#include "base/error.h"
#include "base/strings.h"
#include "base/values.h"
#include "query/filter/moments.h"

namespace effarchive {
namespace {

Error Unreadable(std::string_view condition, std::string_view token, std::string_view reason) {
  const auto at = static_cast<std::size_t>(token.data() - condition.data());
  return Error(fmt::format("{}:\n{}\n{:>{}}", reason, condition, '^', at + 1),
               "conditions look like cpu_eff<25, elapsed_s>=2h, mem_alloc_bytes>64G, user!=u1 or name~^test");
}

Number UnitFactor(std::string_view suffix, Unit unit) {
  if (suffix.empty() || (unit == Unit::kPercent && suffix == "%")) return 1;
  return unit == Unit::kSeconds ? SecondsInUnit(suffix) : unit == Unit::kBytes ? BytesInUnit(suffix) : Number();
}

// The least and the greatest value that equal an operand. They differ for a day, a month or a year.
std::pair<Cell, Cell> ParseOperand(std::string_view text, Unit unit, Zone& zone) {
  if (text.empty()) return {};
  if (unit == Unit::kStamp) {
    const Window span = ParseSpan(text, zone);
    return {span.since, std::max(span.since, span.until - 1)};
  }
  const Cell cell = unit == Unit::kText    ? Cell(std::string(text))
                    : unit == Unit::kState ? ToCell(StateName(ParseState(text)))
                                           : ToCell(ParseQuantity(text, unit));
  return {cell, cell};
}

}  // namespace

Real ParseQuantity(std::string_view text, Unit unit) {
  if (unit == Unit::kSeconds && Contains(text, ":")) return Divide(ParseTypedClock(text), 1);
  if (const Real plain = ParseReal(text)) return plain;
  const std::string_view digits = text.substr(0, text.find_first_not_of("-0123456789."));
  const Real value = ParseReal(digits);
  const Real factor = Divide(UnitFactor(Trim(text.substr(digits.size())), unit), 1);
  return value && factor ? Real(*value * *factor) : std::nullopt;
}

std::function<bool(std::string_view)> CompileSearch(const std::string& regular_expression) {
  try {
    return [pattern = boost::regex(regular_expression)](std::string_view text) {
      return boost::regex_search(text.begin(), text.end(), pattern);
    };
  } catch (const boost::regex_error& error) {
    throw Error(fmt::format("'{}' is not a regular expression: {}", regular_expression, error.what()));
  }
}

Condition ParseCondition(std::string_view text, Zone zone) {
  constexpr std::string_view kSigns = "<>=!~";
  const std::string_view name = text.substr(0, text.find_first_of(kSigns));
  std::string_view sign = text.substr(name.size(), 2);
  if (sign.size() == 2 && !Contains(kSigns, sign.substr(1))) sign.remove_suffix(1);
  std::string_view operand = Trim(text.substr(name.size() + sign.size()));
  if (sign.empty() || !Contains(" < <= > >= = == != ~ !~ ", fmt::format(" {} ", sign))) {
    throw Unreadable(text, sign, "expected one of < <= > >= = != ~ !~");
  }
  const JobColumn* column = &FindJobColumn(Trim(name));
  if (operand.size() >= 2 && operand.front() == operand.back() && Contains("'\"", operand.substr(0, 1))) {
    operand = operand.substr(1, operand.size() - 2);
  }
  const bool is_negated = sign.starts_with('!');

  if (sign.ends_with('~')) {
    if (column->IsNumeric()) throw Unreadable(text, sign, "~ is for columns of text");
    return {column, [=, search = CompileSearch(std::string(operand))](const Job& job) {
              const Cell cell = column->read(job);
              return IsKnown(cell) && search(std::get<std::string>(cell)) != is_negated;
            }};
  }
  const bool takes_less = is_negated || sign.starts_with('<');
  const bool takes_greater = is_negated || sign.starts_with('>');
  if (operand == "unknown" && takes_less == takes_greater) {
    return {column, [=](const Job& job) { return IsKnown(column->read(job)) == is_negated; }};
  }
  const std::pair<Cell, Cell> wanted = ParseOperand(operand, column->heading.unit, zone);
  if (!IsKnown(wanted.first))
    throw Unreadable(text, operand, fmt::format("expected a value for {}", column->heading.name));
  const bool takes_equal = !is_negated && sign.ends_with('=');
  if (column->IsNumeric()) {
    const Condition::Comparison comparison{OrNan(AsReal(wanted.first)), OrNan(AsReal(wanted.second)), takes_less,
                                           takes_equal, takes_greater};
    return {column, [=](const Job& job) { return comparison.Holds(OrNan(AsReal(column->read(job)))); }, comparison};
  }
  return {
      column, [=](const Job& job) {
        const Cell cell = column->read(job);
        return IsKnown(cell) && (cell < wanted.first ? takes_less : cell > wanted.first ? takes_greater : takes_equal);
      }};
}

}  // namespace effarchive
