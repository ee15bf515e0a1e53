#include "query/filter/condition.h"

#include <fmt/format.h>

#include <boost/regex.hpp>
#include <cmath>

#include "base/error.h"
#include "base/strings.h"
#include "query/filter/moments.h"

namespace effarchive {
namespace {

Error Unreadable(std::string_view condition, std::string_view token, std::string_view reason) {
  const auto at = static_cast<std::size_t>(token.data() - condition.data());
  return Error(fmt::format("{}:\n{}\n{:>{}}", reason, condition, '^', at + 1),
               "conditions look like cpu_eff<25, elapsed_s>=2h, mem_alloc_bytes>64G, user!=u1 or name~^test");
}

// As sbatch reads them: `[D-]HH:MM:SS`, `D-HH:MM` or `MM:SS`.
Real ParseClock(std::string_view text) {
  const bool has_days = Contains(text, "-");
  const std::int64_t last_unit = has_days && std::ranges::count(text, ':') == 1 ? kMinute : 1;
  const Number days = has_days ? ParseInteger(TakeUntil(text, '-')) : 0;
  Number count = 0;
  while (!text.empty()) count = count * 60 + ParseInteger(TakeUntil(text, ':'));
  return Divide(days * kDay + count * last_unit, 1);
}

Real UnitFactor(std::string_view suffix, Unit unit) {
  if (suffix.empty() || (unit == Unit::kPercent && suffix == "%")) return 1;
  if (unit == Unit::kSeconds) return Divide(SecondsIn(suffix), 1);
  const std::size_t power = std::string_view("bkmgtp").find(suffix.front());
  const std::string_view rest = suffix.substr(1);
  if (unit != Unit::kBytes || power == std::string_view::npos || !(rest.empty() || rest == "b" || rest == "ib"))
    return {};
  return std::pow(kKiB, power);
}

std::optional<Cell> ParseOperand(std::string_view text, Unit unit, Zone& zone) {
  if (unit == Unit::kText) return Cell(std::string(text));
  const Cell cell = unit == Unit::kState   ? ToCell(StateName(ParseState(text)))
                    : unit == Unit::kStamp ? Cell(ParseSince(text, zone))
                                           : ToCell(ParseQuantity(text, unit));
  return IsKnown(cell) ? std::optional(cell) : std::nullopt;
}

std::partial_ordering Compare(const Cell& a, const Cell& b) {
  if (!IsKnown(a)) return std::partial_ordering::unordered;
  return AsReal(a) ? *AsReal(a) <=> AsReal(b).value_or(0) : a <=> b;
}

}  // namespace

Real ParseQuantity(std::string_view text, Unit unit) {
  if (unit == Unit::kSeconds && Contains(text, ":")) return ParseClock(text);
  if (const Real plain = ParseReal(text)) return plain;
  const std::string_view digits = text.substr(0, text.find_first_not_of("-0123456789."));
  const Real value = ParseReal(digits);
  const Real factor = UnitFactor(Lowercase(Trim(text.substr(digits.size()))), unit);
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
  const std::optional<Cell> wanted = operand.empty() ? std::nullopt : ParseOperand(operand, column->heading.unit, zone);
  if (!wanted) throw Unreadable(text, operand, fmt::format("expected a value for {}", column->heading.name));
  const bool takes_equal = !is_negated && sign.ends_with('=');
  return {column, [=](const Job& job) {
            const std::partial_ordering order = Compare(column->read(job), *wanted);
            return (takes_less && order < 0) || (takes_equal && order == 0) || (takes_greater && order > 0);
          }};
}

}  // namespace effarchive
