#include "model/zone.h"

#include <date/tz.h>
#include <fmt/format.h>

#include <cstdlib>

#include "model/error.h"
#include "model/strings.h"

namespace effarchive {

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
  return Zone(std::string(name));
}

void Zone::LookUp(std::int64_t epoch) {
  if (until_ == kForever) return;
  try {
    if (!rules_) rules_ = date::locate_zone(name_);
  } catch (const std::runtime_error&) {
    throw Error(fmt::format("unknown time zone '{}'", name_), "name a zone such as Europe/Oslo, America/Denver or UTC");
  }
  const date::sys_info period = rules_->get_info(date::sys_seconds(std::chrono::seconds(epoch)));
  from_ = period.begin.time_since_epoch().count();
  until_ = period.end.time_since_epoch().count();
  offset_ = period.offset.count();
}

std::int64_t Zone::Resolve(std::int64_t wall) {
  LookUp(wall);
  if (!rules_) return wall;
  return wall - rules_->get_info(date::local_seconds(std::chrono::seconds(wall))).first.offset.count();
}

}  // namespace effarchive
