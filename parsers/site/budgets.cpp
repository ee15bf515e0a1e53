#include "parsers/site/budgets.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <map>
#include <optional>
#include <set>
#include <string>

#include "base/calendar.h"
#include "base/error.h"
#include "base/stamps.h"
#include "parsers/site/amounts.h"
#include "parsers/site/sheet.h"
#include "parsers/text/thousands.h"

namespace effarchive {
namespace {

constexpr std::string_view kBudgetsHint =
    "the columns are: account, core_hours or gpu_hours or service_units, start, end, contact, cluster";

enum class BudgetField : std::uint8_t {
  kAccount,
  kCoreHours,
  kGpuHours,
  kServiceUnits,
  kHours,
  kTopUp,
  kResource,
  kStart,
  kEnd,
  kContact,
  kCluster
};

// Headings in lower case, without anything but their letters. Of two headings for one field, the earlier here wins.
constexpr auto kBudgetHeadings = std::to_array<std::pair<BudgetField, std::string_view>>({
    {BudgetField::kAccount, "account,accountname,slurmaccount,accountid,acct,projectid,projectcode,project"},
    {BudgetField::kCoreHours, "corehours,cpuhours,cpucorehours,corehour,cpuhour,corehrs,cpuhrs,coreh,cpuh"},
    {BudgetField::kGpuHours, "gpuhours,gpuhour,gpuhrs,gpuh"},
    {BudgetField::kServiceUnits, "serviceunits,serviceunit,sus,su,billinghours,billingunits,billing"},
    {BudgetField::kHours, "hours,budget,award,awarded,allocation,amount"},
    {BudgetField::kTopUp, "topup,topups,toppedup,supplement"},
    {BudgetField::kCluster, "cluster,clustername"},
    {BudgetField::kResource, "resource,unit,units"},
    {BudgetField::kStart, "start,startdate,starts,from,validfrom,begin,begindate,periodstart"},
    {BudgetField::kEnd, "end,enddate,ends,to,until,validto,validuntil,expires,expiry,expirydate,periodend"},
    {BudgetField::kContact, "contact,contactemail,email,pi,piemail,owner"},
});

// Other columns are named in a warning, unless they plainly say nothing about the award. Those of the second list would
// narrow it.
constexpr std::string_view kRemarkHeadings = "note,notes,comment,comments,description,title,name,remarks,other";
constexpr std::string_view kNarrowingHeadings = "partition,partitions,queue,qos,user,users,gputype";

constexpr auto kAmountFields = std::to_array<std::pair<BudgetField, Budget::Resource>>({
    {BudgetField::kCoreHours, Budget::Resource::kCores},
    {BudgetField::kGpuHours, Budget::Resource::kGpus},
    {BudgetField::kServiceUnits, Budget::Resource::kServiceUnits},
});

// `Budget (core-hours)` and `Core hours awarded` are both `corehours`.
std::string BareHeading(std::string_view heading) {
  std::string letters = Lowercase(heading);
  std::erase_if(letters, [](char byte) { return !IsLetter(byte); });
  for (const std::string_view word : {"budget", "awarded", "award", "allocated", "allocation", "granted", "optional"}) {
    if (letters == "awarded") break;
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
      std::ranges::any_of(SplitList("kcore,kcpu,kgpu,ksu,kservice,mcore,mcpu,mgpu,msu,mservice"), starts)) {
    throw Error(fmt::format("'{}' is not in plain hours", unit), "give hours, such as 250000 or 250k");
  }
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

using KindOfBudget = std::tuple<std::string, std::string, Budget::Resource>;
KindOfBudget KindOf(const Budget& budget) {
  return {Lowercase(budget.account), Lowercase(budget.cluster), budget.resource};
}
bool LiesIn(const Budget& inner, const Budget& outer) { return inner.start >= outer.start && inner.end <= outer.end; }

// A row whose period lies within that of another of its kind is a top-up of that one.
std::vector<Budget> WithTopUpsJoined(std::vector<Budget> rows) {
  std::ranges::stable_sort(rows, {}, [](const Budget& row) { return std::tuple(KindOf(row), row.start, -row.end); });
  std::vector<Budget> awards;
  for (Budget& row : rows) {
    if (awards.empty() || KindOf(awards.back()) != KindOf(row) || !LiesIn(row, awards.back())) {
      awards.push_back(std::move(row));
      continue;
    }
    row.top_ups.push_back({row.start, row.hours});
    std::ranges::copy(row.top_ups, std::back_inserter(awards.back().top_ups));
  }
  return awards;
}

class BudgetSheet {
 public:
  BudgetSheet(std::string_view text, std::function<void(const std::string&)> warn)
      : text_(text), warn_(std::move(warn)), stamps_(Zone(), OrderOfDates(text)) {}

  std::vector<Budget> Read() {
    if (!ReadSheet(text_, std::bind_front(&BudgetSheet::IsHeader, this), std::bind_front(&BudgetSheet::ReadRow, this)))
      throw Error("no row of headings has a column 'account'", std::string(kBudgetsHint));
    if (budgets_.empty()) throw Error("there is no budget under its headings");
    for (const std::string& warning : warnings_) warn_(warning);
    return WithTopUpsJoined(budgets_);
  }

 private:
  using enum BudgetField;

  bool IsHeader(const SheetRow& row) {
    row_ = row;
    FindColumns();
    if (!columns_.contains(kAccount) || columns_.size() < 2) return false;
    if (!HasColumnOfUnit() && !columns_.contains(kHours)) {
      throw Error("no column holds the hours awarded", std::string(kBudgetsHint));
    }
    if (!columns_.contains(kStart) || !columns_.contains(kEnd)) {
      throw Error(fmt::format("there is no column '{}'", columns_.contains(kStart) ? "end" : "start"),
                  std::string(kBudgetsHint));
    }
    for (const auto& [amounts, resource] : kAmountFields) RequirePlainHours(Get(amounts));
    if (!HasColumnOfUnit()) RequirePlainHours(Get(kHours));
    header_.assign(row.cells.begin(), row.cells.end());
    return true;
  }

  bool HasColumnOfUnit() const {
    return std::ranges::any_of(kAmountFields, [&](const auto& amounts) { return columns_.contains(amounts.first); });
  }

  void AccountForOtherCells() {
    for (std::size_t i = 0; i < header_.size(); ++i) {
      const std::string heading = BareHeading(header_[i]);
      const auto is_among = [&](std::string_view names) { return std::ranges::count(SplitList(names), heading) > 0; };
      const bool is_read = std::ranges::any_of(columns_, [i](const auto& column) { return column.second == i; });
      if (is_read || row_[i].empty() || is_among(kRemarkHeadings)) continue;
      if (is_among(kNarrowingHeadings)) {
        warnings_.insert(fmt::format("the column '{}' is passed over, so each award counts all the jobs of its account",
                                     header_[i]));
      } else {
        warnings_.insert(fmt::format("the column '{}' is passed over", header_[i]));
      }
    }
  }

  void FindColumns() {
    std::vector<std::string> bare(row_.cells.size());
    std::ranges::transform(row_.cells, bare.begin(), BareHeading);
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
    return column != columns_.end() ? row_[column->second] : "";
  }

  void ReadRow(const SheetRow& row) {
    row_ = row;
    if (Contains(Lowercase(Get(kAccount)), "total") && Get(kStart).empty()) return;
    if (Get(kAccount).empty()) throw Error("the account is missing");
    if (row_.delimiter == ",") RequireWholeAmounts();

    Budget budget{
        .account = std::string(Get(kAccount)),
        .start = ReadDays(kStart).first,
        .end = ReadDays(kEnd).second,
        .contact = std::string(Get(kContact)),
        .cluster = std::string(Get(kCluster) == "*" || EqualsIgnoringCase(Get(kCluster), "all") ? "" : Get(kCluster))};
    AccountForOtherCells();
    if (budget.end <= budget.start) throw Error("it ends before it starts");
    if (!AddAwards(budget)) throw Error(fmt::format("{} has no hours", budget.account));
  }

  // Without quotes, `250,000` fills two cells. Only where both are for amounts can `250,500` be meant so.
  void RequireWholeAmounts() const {
    const auto is_amount = [&](std::size_t column) {
      return std::ranges::any_of(
          std::array{kCoreHours, kGpuHours, kServiceUnits, kHours, kTopUp},
          [&](BudgetField field) { return columns_.contains(field) && columns_.at(field) == column; });
    };
    for (std::size_t column = 0; column + 1 < row_.cells.size(); ++column) {
      const std::string_view amount = Trim(row_.cells[column]), next = row_.cells[column + 1];
      const bool may_be_one = amount.size() <= 3 && ParseInteger(amount) > 0 && next.size() == 3 && ParseInteger(next);
      if (is_amount(column) && may_be_one && (next.front() == '0' || !is_amount(column + 1))) {
        throw Error(fmt::format("'{},{}' could be one number or two cells", amount, next),
                    "leave out the comma of a number");
      }
    }
  }

  // False if all their cells are blank.
  bool AddAwards(const Budget& budget) {
    const std::size_t before = budgets_.size();
    bool has_any = !HasColumnOfUnit() && AddAward(budget, NamedResource(), Get(kHours));
    if (HasColumnOfUnit() && !columns_.contains(kCoreHours) && StartsWithOneOf(Get(kHours), "0123456789")) {
      throw Error(fmt::format("the column '{}' may or may not be core-hours", header_.at(columns_.at(kHours))),
                  "call it core_hours if it is, and else by a name such as 'other'");
    }
    for (const auto& [amounts, resource] : kAmountFields) has_any |= AddAward(budget, resource, Get(amounts));
    // The column may also just mark the rows that are top-ups.
    if (!StartsWithOneOf(Get(kTopUp), "0123456789") || Get(kTopUp) == "0" || Get(kTopUp) == "1") return has_any;
    if (budgets_.size() != before + 1) throw Error("its top-up could be of any unit", "give it a row of its own");
    budgets_.back().top_ups.push_back(
        {budget.start, ParseAmount(Get(kTopUp), /*has_decimal_comma=*/row_.delimiter == ";")});
    return true;
  }

  Budget::Resource NamedResource() {
    RequirePlainHours(Get(kResource));
    const std::string unit = Lowercase(Get(kResource));
    if (Contains(unit, "gpu")) return Budget::Resource::kGpus;
    if (unit == "su" || unit == "sus" || unit.starts_with("service") || unit.starts_with("billing"))
      return Budget::Resource::kServiceUnits;
    if (unit.empty())
      warnings_.insert(fmt::format("'{}' has no unit, and is read as core-hours; a column 'unit' can say service_units",
                                   header_.at(columns_.at(kHours))));
    if (unit.empty() || Contains(unit, "cpu") || Contains(unit, "core")) return Budget::Resource::kCores;
    throw Error(fmt::format("'{}' is not core-hours, GPU-hours or service units", Get(kResource)));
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
    budget.hours = ParseAmount(amount, /*has_decimal_comma=*/row_.delimiter == ";");
    if (budget.hours == 0) return true;
    std::vector<Budget>& others = alike_[KindOf(budget)];
    for (const Budget& other : others) {
      if (other.start >= budget.end || budget.start >= other.end) continue;
      const bool is_repeat = other.start == budget.start && other.end == budget.end && other.hours == budget.hours;
      if (is_repeat && Get(kTopUp).empty())
        throw Error(fmt::format("{} already has just this budget", budget.account),
                    "if it is a top-up, add the two up in one row");
      if (LiesIn(budget, other) || LiesIn(other, budget)) continue;
      throw Error(fmt::format("{} already has a budget for a part of this period", budget.account),
                  "a top-up must lie within the period of its award");
    }
    others.push_back(budget);
    budgets_.push_back(std::move(budget));
    return true;
  }

  std::string_view text_;
  std::function<void(const std::string&)> warn_;
  std::set<std::string> warnings_;
  StampReader stamps_;
  std::vector<std::string> header_;
  std::map<BudgetField, std::size_t> columns_;
  SheetRow row_;
  std::vector<Budget> budgets_;
  std::map<KindOfBudget, std::vector<Budget>> alike_;
};

}  // namespace

std::vector<Budget> ParseBudgets(std::string_view text, const std::function<void(const std::string&)>& warn) {
  return BudgetSheet(text, warn).Read();
}

}  // namespace effarchive
