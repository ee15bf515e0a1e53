#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>

#include "base/number.h"

namespace date {
class time_zone;
}
namespace Posix {
class time_zone;
}

namespace effarchive {

// A time zone. "Wall" time is what a clock there shows, counted in seconds since 1970-01-01T00:00:00 on that clock.
// It remembers the last offset that it looked up, so each thread needs its own copy.
class Zone {
 public:
  Zone() = default;  // UTC.
  // `Europe/Oslo`, or POSIX's `CET-1CEST,M3.5.0,M10.5.0/3`. The name is looked up on first use, since loading the zone
  // database takes as long as a whole report.
  explicit Zone(std::string name);
  // From TZ, else from /etc/localtime.
  static Zone OfSystem();

  const std::string& name() const { return name_; }
  // Throws an Error if there is no zone of this name.
  void Check() { LookUp(0); }

  std::int64_t ToWall(std::int64_t epoch) {
    if (epoch < from_ || epoch >= until_) LookUp(epoch);
    return epoch + offset_;
  }
  // Of a time that the clock shows twice, the first; a skipped time counts in the offset before the skip.
  [[gnu::always_inline]] std::int64_t ToEpoch(std::int64_t wall) {
    return IsFarFromChange(wall) ? wall - offset_ : Resolve(wall);
  }

  // When the clocks go back, they show some times twice.
  struct Repeat {
    std::int64_t after_s;
    std::string first_abbreviation, second_abbreviation;  // `CEST` and `CET`.
  };
  std::optional<Repeat> RepeatOf(std::int64_t wall) { return IsFarFromChange(wall) ? std::nullopt : FindRepeat(wall); }

 private:
  [[gnu::always_inline]] bool IsFarFromChange(std::int64_t wall) const {
    return wall - offset_ >= from_ + kDay && wall - offset_ < until_ - kDay;
  }
  void Load();
  auto InfoAt(auto moment) const;
  void LookUp(std::int64_t epoch);
  std::int64_t Resolve(std::int64_t wall);
  std::optional<Repeat> FindRepeat(std::int64_t wall);

  static constexpr std::int64_t kForever = std::int64_t{1} << 60;
  std::string name_ = "UTC";
  bool is_from_variable_ = false;
  const date::time_zone* named_rules_ = nullptr;
  std::shared_ptr<const Posix::time_zone> posix_rules_;
  std::int64_t from_ = -kForever, until_ = kForever, offset_ = 0;
};

}  // namespace effarchive
