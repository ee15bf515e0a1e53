#include "parsers/site/budgets.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <map>
#include <optional>
#include <string>

#include "base/calendar.h"
#include "base/error.h"
#include "base/stamps.h"
#include "parsers/site/amounts.h"
#include "parsers/text/cells.h"
#include "parsers/text/lines.h"
#include "parsers/text/plain_text.h"
#include "parsers/text/thousands.h"

namespace effarchive {
namespace {

constexpr std::string_view kBudgetsHint = "the columns are: account, core_hours or gpu_hours, start, end, contact";

enum class BudgetField : std::uint8_t { kAccount, kCoreHours, kGpuHours, kHours, kResource, kStart, kEnd, kContact };

// Headings in lower case, without anything but their letters. Of two headings for one field, the earlier here wins.
constexpr auto kBudgetHeadings = std::to_array<std::pair<BudgetField, std::string_view>>({
    {BudgetField::kAccount, "account,accountname,slurmaccount,accountid,acct,projectid,projectcode,project"},
    {BudgetField::kCoreHours, "corehours,cpuhours,cpucorehours,corehour,cpuhour,corehrs,cpuhrs,coreh,cpuh"},
    {BudgetField::kGpuHours, "gpuhours,gpuhour,gpuhrs,gpuh"},
    {BudgetField::kHours, "hours,budget,award,allocation,amount"},
    {BudgetField::kResource, "resource,unit,units"},
    {BudgetField::kStart, "start,startdate,starts,from,validfrom,begin,begindate,periodstart"},
    {BudgetField::kEnd, "end,enddate,ends,to,until,validto,validuntil,expires,expiry,expirydate,periodend"},
    {BudgetField::kContact, "contact,contactemail,email,pi,piemail,owner"},
});

// `Budget (core-hours)` and `Core hours awarded` are both `corehours`.
std::string BareHeading(std::string_view heading) {
  std::string letters = Lowercase(heading);
  std::erase_if(letters, [](char byte) { return !IsLetter(byte); });
  for (const std::string_view word : {"budget", "awarded", "award", "allocated", "allocation", "granted", "optional"}) {
    const std::size_t at = letters.find(word);
    if (at != std::string::npos && letters != word) letters.erase(at, word.size());
  }
  return letters;
}

// `Core-hours (1000)`, `CPU minutes`, `M core-h`: the amounts would be wrong by a factor.
void RequirePlainHours(std::string_view unit) {
  const std::string words = Lowercase(unit);
  const auto is_there = [&](std::string_view part) { return Contains(words, part); };
  const std::string letters = BareHeading(unit);
  const auto starts = [&](std::string_view prefix) { return letters.starts_with(prefix); };
  if (std::ranges::any_of(SplitList("000,thousand,million,min,sec,day,year"), is_there) ||
      std::ranges::any_of(SplitList("kcore,kcpu,kgpu,mcore,mcpu,mgpu"), starts)) {
    throw Error(fmt::format("'{}' is not in plain hours", unit), "give hours, such as 250000 or 250k");
  }
}

// A spreadsheet may keep the no-break spaces of pasted text, and Excel for the Mac can end lines in returns alone.
std::string WithOrdinaryBlanks(std::string_view text) {
  std::string plain;
  while (!text.empty()) {
    if (Consume(text, kNoBreakSpace)) {
      plain += ' ';
    } else {
      plain += text.front();
      text.remove_prefix(1);
    }
  }
  if (!Contains(plain, "\n")) std::ranges::replace(plain, '\r', '\n');
  return plain;
}

// People type blanks between a separator and a quote: `physics, "250,000" , 2025-10`.
std::string WithoutBlanksAroundQuotes(std::string_view record) {
  std::string tight;
  for (bool is_quoted = false; !record.empty(); is_quoted = !is_quoted) {
    const bool ends_in_quote = Contains(record, "\"");
    std::string_view part = TakeUntil(record, '"');
    while (!is_quoted && part.starts_with(' ')) part.remove_prefix(1);
    while (!is_quoted && part.ends_with(' ')) part.remove_suffix(1);
    tight.append(part).append(ends_in_quote ? "\"" : "");
  }
  return tight;
}

// A record ends at the first line break outside quotes.
std::string_view TakeCsvRecord(std::string_view& text) {
  const std::string_view first = TakeLine(text);
  std::string_view last = first;
  for (auto quotes = std::ranges::count(first, '"'); quotes % 2 != 0 && !text.empty();) {
    last = TakeLine(text);
    quotes += std::ranges::count(last, '"');
  }
  return Spanning(first, last);
}

// The order that every date of the file can be read in, if only one will do.
DateOrder OrderOfDates(std::string_view text) {
  StampReader day_first(Zone(), DateOrder::kDayFirst);
  StampReader month_first(Zone(), DateOrder::kMonthFirst);
  bool needs_day_first = false;
  bool needs_month_first = false;
  while (!text.empty()) {
    const std::string_view word = text.substr(0, text.find_first_not_of("0123456789/-"));
    text.remove_prefix(std::max<std::size_t>(word.size(), 1));
    needs_day_first |= day_first.Read(word) && !month_first.Read(word);
    needs_month_first |= month_first.Read(word) && !day_first.Read(word);
  }
  if (needs_day_first == needs_month_first) return DateOrder::kUnknown;
  return needs_day_first ? DateOrder::kDayFirst : DateOrder::kMonthFirst;
}

// Completes a month, `2025-10` or `Oct 2025`. An ISO stamp loses its time, whose offset could move it to another day.
std::string FirstDayOf(std::string_view date) {
  if (date.size() > 4 && date[4] == '-' && IsDigit(date.front())) {
    return date.size() <= 7 ? fmt::format("{}-01", date) : std::string(date.substr(0, date.find_first_of("T ")));
  }
  const std::size_t year = date.find_first_of("0123456789");
  const bool is_named_month =
      year > 0 && year != std::string_view::npos && year + 4 == date.size() && ParseInteger(date.substr(year));
  return is_named_month ? fmt::format("1 {}", date) : std::string(date);
}

// A spreadsheet saves a date that lost its format as the days since 1899, such as 45931. Only those of this century.
Number MidnightOfSerial(std::string_view text) {
  constexpr std::int64_t kOf1970 = 25'569, kOf2000 = 36'526, kOf2100 = 73'051;
  std::string digits = WithoutThousands(text, '.', /*is_whole=*/true);
  std::ranges::replace(digits, ',', '.');
  const Real days = ParseReal(digits);
  return days >= kOf2000 && days < kOf2100 ? (static_cast<std::int64_t>(*days) - kOf1970) * kDay : Number();
}

class BudgetSheet {
 public:
  explicit BudgetSheet(std::string_view text) : text_(text), stamps_(Zone(), OrderOfDates(text)) {}

  std::vector<Budget> Read() {
    std::size_t line = 1;
    for (std::string_view rest = text_; !rest.empty();) {
      const std::string_view record = delimiter_.empty() ? TakeLine(rest) : TakeCsvRecord(rest);
      try {
        if (delimiter_.empty()) {
          TryAsHeader(record);
        } else {
          ReadRow(record);
        }
      } catch (const Error& error) {
        throw Error(fmt::format("line {}: {}", line, error.what()), error.hint());
      }
      line += 1 + std::ranges::count(record, '\n');
    }
    if (delimiter_.empty()) throw Error("no row of headings has a column 'account'", std::string(kBudgetsHint));
    if (budgets_.empty()) throw Error("there is no budget under its headings");
    return budgets_;
  }

 private:
  using enum BudgetField;

  void TryAsHeader(std::string_view line) {
    for (const std::string_view delimiter : {",", ";", "\t", "|"}) {
      if (!SplitQuotedCells(WithoutBlanksAroundQuotes(line), delimiter, storage_, cells_)) continue;
      FindColumns();
      if (!columns_.contains(kAccount) || columns_.size() < 2) continue;
      if (!columns_.contains(kCoreHours) && !columns_.contains(kGpuHours) && !columns_.contains(kHours)) {
        throw Error("no column holds the hours awarded", std::string(kBudgetsHint));
      }
      if (!columns_.contains(kStart) || !columns_.contains(kEnd)) {
        throw Error(fmt::format("there is no column '{}'", columns_.contains(kStart) ? "end" : "start"),
                    std::string(kBudgetsHint));
      }
      for (const BudgetField amounts : {kCoreHours, kGpuHours}) RequirePlainHours(Get(amounts));
      if (!columns_.contains(kCoreHours) && !columns_.contains(kGpuHours)) RequirePlainHours(Get(kHours));
      delimiter_ = delimiter;
      header_.assign(cells_.begin(), cells_.end());
      return;
    }
  }

  void FindColumns() {
    std::vector<std::string> bare(cells_.size());
    std::ranges::transform(cells_, bare.begin(), BareHeading);
    columns_.clear();
    for (const auto& [field, headings] : kBudgetHeadings) {
      for (const std::string_view heading : SplitList(headings)) {
        const auto found = std::ranges::find(bare, heading);
        if (found == bare.end() || !columns_.try_emplace(field, found - bare.begin()).second) continue;
        if (std::ranges::count(bare, heading) > 1) throw Error(fmt::format("two columns mean '{}'", heading));
      }
    }
  }

  std::string_view Get(BudgetField field) const {
    const auto column = columns_.find(field);
    return column != columns_.end() && column->second < cells_.size() ? Trim(cells_[column->second]) : "";
  }

  void ReadRow(std::string_view record) {
    if (Trim(record).starts_with('#') || record.starts_with("```")) return;
    if (!SplitQuotedCells(WithoutBlanksAroundQuotes(record), delimiter_, storage_, cells_))
      throw Error("a quote is not closed");
    const auto is_filled = [](std::string_view cell) { return !Trim(cell).empty(); };
    const bool is_total = Contains(Lowercase(Get(kAccount)), "total") && Get(kStart).empty();
    if (std::ranges::none_of(cells_, is_filled) || is_total || std::ranges::equal(cells_, header_)) return;
    if (std::any_of(cells_.begin() + std::min(header_.size(), cells_.size()), cells_.end(), is_filled)) {
      throw Error("it has more cells than there are headings", "put quotes around a cell that holds the separator");
    }
    if (Get(kAccount).empty()) throw Error("the account is missing");
    if (delimiter_ == ",") RequireWholeAmounts();

    Budget budget{.account = std::string(Get(kAccount)),
                  .start = ReadDays(kStart).first,
                  .end = ReadDays(kEnd).second,
                  .contact = std::string(Get(kContact))};
    if (budget.end <= budget.start) throw Error("it ends before it starts");
    if (!AddAwards(budget)) throw Error(fmt::format("{} has no hours", budget.account));
  }

  // Without quotes, `250,000` fills two cells. Only where both are for amounts can `250,500` be meant so.
  void RequireWholeAmounts() const {
    const auto is_amount = [&](std::size_t column) {
      return std::ranges::any_of(std::array{kCoreHours, kGpuHours, kHours}, [&](BudgetField field) {
        return columns_.contains(field) && columns_.at(field) == column;
      });
    };
    for (std::size_t column = 0; column + 1 < cells_.size(); ++column) {
      const std::string_view amount = Trim(cells_[column]), next = cells_[column + 1];
      const bool may_be_one = amount.size() <= 3 && ParseInteger(amount) > 0 && next.size() == 3 && ParseInteger(next);
      if (is_amount(column) && may_be_one && (next.front() == '0' || !is_amount(column + 1))) {
        throw Error(fmt::format("'{},{}' could be one number or two cells", amount, next),
                    "leave out the comma of a number");
      }
    }
  }

  // False if all their cells are blank.
  bool AddAwards(const Budget& budget) {
    if (!columns_.contains(kCoreHours) && !columns_.contains(kGpuHours)) {
      return AddAward(budget, NamedResource(), Get(kHours));
    }
    if (!columns_.contains(kCoreHours) && !Get(kHours).empty() && IsDigit(Get(kHours).front())) {
      throw Error(fmt::format("the column '{}' may or may not be core-hours", header_.at(columns_.at(kHours))),
                  "call it core_hours if it is, and else by a name such as 'other'");
    }
    const bool has_cores = AddAward(budget, Budget::Resource::kCores, Get(kCoreHours));
    return AddAward(budget, Budget::Resource::kGpus, Get(kGpuHours)) || has_cores;
  }

  Budget::Resource NamedResource() const {
    RequirePlainHours(Get(kResource));
    const std::string unit = Lowercase(Get(kResource));
    if (Contains(unit, "gpu")) return Budget::Resource::kGpus;
    if (unit.empty() || Contains(unit, "cpu") || Contains(unit, "core")) return Budget::Resource::kCores;
    throw Error(fmt::format("'{}' is neither core-hours nor GPU-hours", Get(kResource)));
  }

  // The midnights before and after a day or a month.
  std::pair<std::int64_t, std::int64_t> ReadDays(BudgetField field) {
    const std::string_view text = Get(field);
    if (text.size() == 8 && text[2] == '-' && text[5] == '-') {
      throw Error(fmt::format("'{}' could have its year first or last", text), "write dates as 2025-10-31");
    }
    const std::string day = FirstDayOf(text);
    const bool is_month = day.size() > text.size();
    const Number stamp = MidnightOfSerial(text).Or(ParseInteger(text) ? Number() : stamps_.Read(day));
    if (stamp) {
      const std::int64_t midnight = *stamp - *stamp % kDay;
      return {midnight, is_month ? StartOfMonth(midnight, 1) : midnight + kDay};
    }
    const std::string_view name = field == kStart ? "start" : "end";
    const bool is_ambiguous = static_cast<bool>(StampReader(Zone(), DateOrder::kDayFirst).Read(text));
    const std::string_view fault =
        is_ambiguous && !ParseInteger(text) ? "could be day or month first" : "is not a date";
    throw Error(
        text.empty() ? fmt::format("the {} is missing", name) : fmt::format("the {} '{}' {}", name, text, fault),
        "write dates as 2025-10-31");
  }

  // False if the cell is blank.
  bool AddAward(Budget budget, Budget::Resource resource, std::string_view amount) {
    if (amount.empty() || amount == "-" || EqualsIgnoringCase(amount, "n/a")) return false;
    budget.resource = resource;
    budget.hours = ParseAmount(amount, /*has_decimal_comma=*/delimiter_ == ";");
    if (budget.hours == 0) return true;
    auto& periods = periods_[{Lowercase(budget.account), resource}];
    for (const auto& [start, end] : periods) {
      if (start >= budget.end || budget.start >= end) continue;
      throw Error(fmt::format("{} already has a budget for a part of this period", budget.account),
                  "add the two up in one row");
    }
    periods.emplace_back(budget.start, budget.end);
    budgets_.push_back(std::move(budget));
    return true;
  }

  std::string_view text_;
  StampReader stamps_;
  std::string_view delimiter_;  // Empty until the header is found.
  std::vector<std::string> header_;
  std::map<BudgetField, std::size_t> columns_;
  std::string storage_;
  Cells cells_;
  std::vector<Budget> budgets_;
  std::map<std::pair<std::string, Budget::Resource>, std::vector<std::pair<std::int64_t, std::int64_t>>> periods_;
};

}  // namespace

std::vector<Budget> ParseBudgets(std::string_view text) {
  if (text.starts_with("PK\x03\x04")) throw Error("it is a workbook", "save it as CSV");
  if (Contains(text, std::string_view("\0", 1))) throw Error("it is UTF-16 or binary", "save it as CSV in UTF-8");
  Consume(text, "\xEF\xBB\xBF");
  const std::string lines = WithOrdinaryBlanks(text);
  return BudgetSheet(lines).Read();
}

}  // namespace effarchive
