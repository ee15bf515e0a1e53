#include "base/stamps.h"

#include <optional>

namespace effarchive {
namespace {

// Gathers a stamp's parts in whatever order they come.
class StampParts {
 public:
  explicit StampParts(DateOrder order) : order_(order) {}

  bool Read(std::string_view text) {
    while (!text.empty()) {
      if (IsDigit(text.front())) {
        if (!TakeNumeric(text)) return false;
      } else if (IsLetter(text.front())) {
        if (!TakeWord(text)) return false;
      } else if (clock_ && (text.front() == '+' || text.front() == '-')) {
        if (!TakeOffset(text)) return false;
      } else if (Contains(" ,.-/", text.substr(0, 1))) {
        text.remove_prefix(1);
      } else {
        return false;
      }
    }
    return year_ && month_ && day_;
  }

  Number wall() const { return StartOfDay(*year_, *month_, *day_) + clock_.OrZero(); }
  Number offset() const { return offset_; }
  const std::string& zone_name() const { return zone_name_; }

 private:
  bool TakeNumeric(std::string_view& text) {
    const Number first = TakeDigits(text);
    if (Consume(text, ":")) return TakeClock(first, text);
    if (!month_ && text.size() > 1 && Contains("-/.", text.substr(0, 1)) && IsDigit(text[1])) {
      return TakeDate(first, text);
    }
    Number& part = first > 31 || day_ ? year_ : day_;
    if (part || !first) return false;
    part = &part == &year_ ? FullYear(first) : first;
    return true;
  }

  bool TakeDate(Number first, std::string_view& text) {
    const std::string_view separator = text.substr(0, 1);
    text.remove_prefix(1);
    const Number second = TakeDigits(text);
    if (!Consume(text, separator)) return false;
    const Number third = TakeDigits(text);
    if (first > 31) {
      year_ = first, month_ = second, day_ = third;
      return true;
    }
    // No locale puts the month first between dots.
    const DateOrder order = separator == "." ? DateOrder::kDayFirst : order_;
    if (order == DateOrder::kUnknown) return false;
    year_ = FullYear(third);
    day_ = order == DateOrder::kDayFirst ? first : second;
    month_ = order == DateOrder::kDayFirst ? second : first;
    return true;
  }

  bool TakeClock(Number hours, std::string_view& text) {
    const Number minutes = TakeDigits(text);
    const Number seconds = Consume(text, ":") ? TakeDigits(text) : 0;
    if (Consume(text, ".")) TakeDigits(text);
    if (clock_ || hours > 23 || minutes > 59 || seconds > 60) return false;
    clock_ = hours * kHour + minutes * kMinute + seconds;
    return static_cast<bool>(clock_);
  }

  bool TakeOffset(std::string_view& text) {
    const int sign = text.front() == '-' ? -1 : 1;
    text.remove_prefix(1);
    const std::size_t before = text.size();
    const Number digits = TakeDigits(text);
    const bool has_minutes = before - text.size() > 2;
    const Number hours = has_minutes ? digits / 100 : digits;
    const Number minutes = has_minutes ? digits - hours * 100 : Consume(text, ":") ? TakeDigits(text) : 0;
    offset_ = sign * (hours * kHour + minutes * kMinute);
    return offset_ && hours <= 14 && minutes <= 59;
  }

  bool TakeWord(std::string_view& text) {
    const std::string word = Lowercase(text.substr(0, std::ranges::find_if_not(text, IsLetter) - text.begin()));
    text.remove_prefix(word.size());
    const auto is_among = [&](std::string_view names) { return word.size() >= 3 && Contains(names, " " + word); };
    constexpr std::array kMonths{" january", " february", " march",     " april",   " may",      " june",
                                 " july",    " august",   " september", " october", " november", " december"};
    if (const auto* month = std::ranges::find_if(kMonths, is_among); month != kMonths.end() && !month_) {
      month_ = month - kMonths.begin() + 1;
    } else if (word == "am" || word == "pm") {
      if (!clock_ || clock_ >= 13 * kHour) return false;
      clock_ = *clock_ % (12 * kHour) + (word == "pm" ? 12 * kHour : 0);
    } else if (word == "z" || word == "utc" || word == "gmt") {
      offset_ = 0;
    } else {
      const bool names_zone = clock_ && word.size() >= 3 && word.size() <= 5;
      if (names_zone) zone_name_ = word;
      return names_zone || word == "t" || word == "at" ||
             is_among(" monday tuesday wednesday thursday friday saturday sunday");
    }
    return true;
  }

  static Number FullYear(Number year) { return year < 100 ? year + (year < 70 ? 2000 : 1900) : year; }

  DateOrder order_;
  Number year_, month_, day_, clock_, offset_;
  std::string zone_name_;
};

// A spreadsheet may save `1.761900834E+09`, and drop zeros at the end. With only a few decimals it has rounded.
Number ScientificEpoch(std::string_view text) {
  constexpr std::size_t kFewestDecimals = 7;
  const Real seconds = text.find_first_of("eE") >= 2 + kFewestDecimals ? ParseReal(text) : std::nullopt;
  return seconds >= 1e9 && seconds < 1e10 ? Number(static_cast<std::int64_t>(*seconds)) : Number();
}

}  // namespace

DateOrder ProvenDateOrder(std::string_view text) {
  bool day_first = false;
  bool month_first = false;
  while (!text.empty()) {
    const Number first = TakeDigits(text);
    if (!first || text.empty() || (text.front() != '/' && text.front() != '-')) {
      text.remove_prefix(text.empty() ? 0 : 1);
      continue;
    }
    const std::string_view separator = text.substr(0, 1);
    text.remove_prefix(1);
    const Number second = TakeDigits(text);
    if (!second || !Consume(text, separator) || !TakeDigits(text) || first > 31 || second > 31) continue;
    // A clock must follow, so that a host or a path is not taken for a date.
    if (std::string_view after = text; !Consume(after, " ") || !TakeDigits(after) || !after.starts_with(':')) continue;
    day_first |= first > 12;
    month_first |= second > 12;
  }
  if (day_first == month_first) return DateOrder::kUnknown;
  return day_first ? DateOrder::kDayFirst : DateOrder::kMonthFirst;
}

Number ParseWallTime(std::string_view text) {
  StampParts parts(DateOrder::kUnknown);
  return parts.Read(text) && !parts.offset() && parts.zone_name().empty() ? parts.wall() : Number();
}

Number StampReader::ReadOnNewDay(std::string_view text) {
  if (text[4] != '-' || text[7] != '-' || (text[10] != 'T' && text[10] != ' ')) return ReadAnyForm(text);
  Day& day = days_[text[9] % days_.size()];
  text.copy(day.date.data(), kIsoDateSize);
  const auto part = [&](std::size_t at, std::size_t size) { return FewDigits(&text[at], size); };
  const Number wall = StartOfDay(part(0, 4), part(5, 2), part(8, 2));
  day.midnight = wall ? Number(zone_.ToEpoch(*wall)) : Number();
  if (const Number last = wall + (kDay - 1);
      last && (zone_.ToEpoch(*last) != *day.midnight + kDay - 1 || zone_.RepeatOf(*last))) {
    day.midnight = Number();
  }
  const std::int64_t clock = ClockSeconds(LoadWord<std::uint64_t>(&text[kIsoDateSize]));
  return wall && clock >= 0 ? Number(Place(*wall + clock)) : ReadAnyForm(text);
}

Number StampReader::ReadAnyForm(std::string_view text) {
  std::string_view fraction = text;
  if (const Number epoch = TakeDigits(fraction); fraction.empty() || fraction == ".0") {
    // Nine or ten digits: 1973 to 2286. Anything shorter is more likely a spreadsheet's day number.
    return epoch >= 100'000'000 && epoch < 10'000'000'000 ? epoch : Number();
  }
  StampParts parts(order_);
  if (!parts.Read(text) || !parts.wall()) return ScientificEpoch(text);
  return parts.offset() ? parts.wall() - parts.offset() : Number(Place(*parts.wall(), parts.zone_name()));
}

std::int64_t StampReader::Place(std::int64_t wall, std::string_view zone_name) {
  const std::int64_t first = zone_.ToEpoch(wall);
  const std::optional<Zone::Repeat> repeat = zone_.RepeatOf(wall);
  if (!repeat) return first;
  const bool names_first = EqualsIgnoringCase(zone_name, repeat->first_abbreviation);
  const bool names_second = EqualsIgnoringCase(zone_name, repeat->second_abbreviation);
  if (names_first == names_second) repeats_[first] = repeat->after_s;
  return names_second && !names_first ? first + repeat->after_s : first;
}

Number StampReader::RepeatOf(Number stamp) const {
  const auto found = repeats_.find(stamp);
  return found == repeats_.end() ? Number() : found->second;
}

}  // namespace effarchive
