#include "analysis/letters/log.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "base/calendar.h"
#include "base/error.h"
#include "base/stamps.h"
#include "base/strings.h"

namespace effarchive {
namespace {

std::size_t PlaceInLog(const Table& sheet, std::string_view name) {
  return std::ranges::find(sheet.headings, name, &Heading::name) - sheet.headings.begin();
}

LoggedWorkload ReadEntry(const Table& sheet, const Row& row, Zone& zone) {
  const auto text = [&](std::string_view name) {
    if (PlaceInLog(sheet, name) == row.size()) throw Error(fmt::format("there is no column '{}'", name));
    return std::string(TextOf(row[PlaceInLog(sheet, name)]));
  };
  const auto moment = [&](std::string_view name) {
    if (const Number wall = ParseWallTime(text(name))) return *wall;
    throw Error(fmt::format("the {} '{}' is not a date", name, text(name)), "write dates as 2025-10-31");
  };
  const auto amount = [&](std::string_view name) {
    std::string digits = text(name);
    std::ranges::replace(digits, ',', '.');
    if (const double value = OrNan(ParseReal(digits)); value >= 0 && value < 1e15) return value;
    throw Error(fmt::format("the {} '{}' is not a number", name, text(name)));
  };
  return {moment("date"),
          text("user"),
          text("workload"),
          {zone.ToEpoch(moment("period_from")), zone.ToEpoch(moment("period_until"))},
          std::llround(amount("jobs")),
          amount("held_hours"),
          amount("wasted_hours"),
          text("findings")};
}

}  // namespace

LetterLog::LetterLog(Table saved, Zone zone) : sheet(std::move(saved)) {
  for (const Row& row : sheet.rows) entries.push_back(ReadEntry(sheet, row, zone));
}

void LetterLog::Add(const LoggedWorkload& entry, Zone zone) {
  entries.push_back(entry);
  sheet.rows.emplace_back(sheet.headings.size());
  const auto set = [&](const char* name, std::string_view text) {
    if (PlaceInLog(sheet, name) == sheet.headings.size()) {
      sheet.headings.push_back({name});
      for (Row& row : sheet.rows) row.emplace_back();
    }
    sheet.rows.back()[PlaceInLog(sheet, name)] = ToCell(text);
  };
  set("date", FormatDay(entry.day));
  set("user", entry.user);
  set("to", entry.to);
  set("cc", entry.copy_to);
  set("period_from", FormatStamp(zone.ToWall(entry.period.since)));
  set("period_until", FormatStamp(zone.ToWall(entry.period.until)));
  set("workload", entry.workload);
  set("findings", entry.findings);
  set("jobs", fmt::to_string(entry.jobs));
  // With two decimals, no spreadsheet takes the point for a mark of thousands.
  set("held_hours", fmt::format("{:.2f}", entry.held_hours));
  set("wasted_hours", fmt::format("{:.2f}", entry.wasted_hours));
}

}  // namespace effarchive
