#include "base/zone.h"

#include <date/tz.h>
#include <fmt/format.h>

#include <cstdlib>
#include <fstream>

#include "base/error.h"
#include "base/strings.h"

#if __has_include(<date/ptz.h>)
// ptz.h, written before C++20, would not know which of two such classes it means.
namespace Posix {
using date::hh_mm_ss;
}
#include <date/ptz.h>
#else
// Some packages of the library leave that header out. Zones such as `JST-9` are then unknown, and those with names
// work.
class Posix::time_zone {
 public:
  explicit time_zone(const std::string& name) { throw std::runtime_error(name); }
  auto get_info(auto moment) const { return date::current_zone()->get_info(moment); }
};
#endif

namespace effarchive {
namespace {

// What follows the first abbreviation of a POSIX zone: `JST`, or `<+09>`.
std::string_view FromPosixOffset(std::string_view name) {
  return name.substr(name.starts_with('<') ? name.find('>') + 1
                                           : std::ranges::find_if_not(name, IsLetter) - name.begin());
}

// POSIX counts hours westwards, so whoever types `UTC+2` or `JST+9` is likely to mean the opposite.
bool InvitesWrongSign(std::string_view name) {
  const std::string_view offset = FromPosixOffset(name);
  const bool is_of_utc = Lowercase(name).starts_with("utc") || Lowercase(name).starts_with("gmt");
  return !name.starts_with('<') && (offset.starts_with('+') || (is_of_utc && offset.starts_with('-')));
}

// Null if the name is none, or leaves it to each system when its summer time begins, as `CET-1CEST` does.
std::shared_ptr<const Posix::time_zone> ReadPosixZone(const std::string& name) {
  const bool has_one_offset = FromPosixOffset(name).find_first_not_of("+-:0123456789") == std::string_view::npos;
  if (!has_one_offset && !Contains(name, ",")) return nullptr;
  try {
    return std::make_shared<Posix::time_zone>(name);
  } catch (const std::runtime_error&) {
    return nullptr;
  }
}

// A zone's file lists its changes until 2037 or, if it is slim, only until they become regular. Its last line is the
// POSIX rule for the rest, which the library passes over.
std::string LastingRuleOf(const std::string& name) {
  std::ifstream file("/usr/share/zoneinfo/" + name);
  std::string last;
  for (std::string line; std::getline(file, line);) last = line;
  return Contains(last, ",M") ? last : "";
}

bool IsAfterListedChanges(const date::sys_info& period) {
  return period.end > date::sys_days(date::year(9999) / 1 / 1);
}
bool IsAfterListedChanges(const date::local_info& info) { return IsAfterListedChanges(info.first); }

date::local_seconds OnClock(std::int64_t wall) { return date::local_seconds(std::chrono::seconds(wall)); }

}  // namespace

Zone::Zone(std::string name) : name_(std::move(name)) {
  if (name_ != "UTC" && name_ != "Etc/UTC") until_ = from_;
}

Zone Zone::OfSystem() {
  const char* variable = std::getenv("TZ");
  std::string_view name = variable ? variable : "";
  Consume(name, ":");
  if (variable && (name.empty() || name == "UTC0")) return {};
  if (!variable || name == "/etc/localtime") return Zone(date::current_zone()->name());
  Consume(name, "/usr/share/zoneinfo/");
  // Here the sign is POSIX's beyond doubt, and the brackets say so.
  const std::string_view offset = FromPosixOffset(name);
  Zone zone(InvitesWrongSign(name) ? fmt::format("<{}>{}", name.substr(0, name.size() - offset.size()), offset)
                                   : std::string(name));
  zone.is_from_variable_ = true;
  return zone;
}

void Zone::Load() {
  try {
    named_rules_ = date::locate_zone(name_);
  } catch (const std::runtime_error&) {
    posix_rules_ = InvitesWrongSign(name_) ? nullptr : ReadPosixZone(name_);
  }
  if (const std::string rule = named_rules_ ? LastingRuleOf(name_) : ""; !rule.empty()) {
    posix_rules_ = ReadPosixZone(rule);
    if (!posix_rules_ && IsAfterListedChanges(named_rules_->get_info(std::chrono::system_clock::now())))
      throw Error(fmt::format("cannot read the rule '{}' of the time zone {}", rule, name_),
                  "build effarchive with the header date/ptz.h, or use UTC");
  }
  if (named_rules_ || posix_rules_) return;
  throw Error(
      fmt::format("unknown time zone '{}'{}", name_, is_from_variable_ ? " in the environment variable TZ" : ""),
      "name a zone such as Europe/Oslo, America/Denver or UTC");
}

auto Zone::InfoAt(auto moment) const {
  if (!named_rules_) return posix_rules_->get_info(moment);
  auto listed = named_rules_->get_info(moment);
  return posix_rules_ && IsAfterListedChanges(listed) ? posix_rules_->get_info(moment) : listed;
}

void Zone::LookUp(std::int64_t epoch) {
  if (until_ == kForever) return;
  if (!named_rules_ && !posix_rules_) Load();
  const date::sys_info period = InfoAt(date::sys_seconds(std::chrono::seconds(epoch)));
  from_ = period.begin.time_since_epoch().count();
  until_ = period.end.time_since_epoch().count();
  offset_ = period.offset.count();
}

std::int64_t Zone::Resolve(std::int64_t wall) {
  LookUp(wall);
  return until_ == kForever ? wall : wall - InfoAt(OnClock(wall)).first.offset.count();
}

std::optional<Zone::Repeat> Zone::FindRepeat(std::int64_t wall) {
  LookUp(wall);
  if (until_ == kForever) return std::nullopt;
  const date::local_info info = InfoAt(OnClock(wall));
  if (info.result != date::local_info::ambiguous) return std::nullopt;
  return Repeat{(info.first.offset - info.second.offset).count(), info.first.abbrev, info.second.abbrev};
}

}  // namespace effarchive
