#include "analysis/advice/limits.h"

#include <algorithm>
#include <bit>
#include <cmath>
#include <span>

#include "analysis/verdict/evidence.h"

namespace effarchive {
namespace {

// A kill shows only that the run needed more than its limit.
constexpr double kNeedOverFatalLimit = 1.5;
// Rarer kills are taken for accidents, such as a hang, that no limit would have prevented.
constexpr double kHabitualKillShare = 0.05;
constexpr double kMostHeadroom = 2;
// Less is not worth an edit.
constexpr double kLeastChange = 0.15;

struct Caution {
  double least_headroom;    // Over the largest need, since samples miss spikes.
  double headroom_of_many;  // Among a hundred runs, a sample has met even a spike of a second.
  double usual_spread;      // The standard deviation of the needs' logarithms, before any run is seen.
};
constexpr Caution kMemoryCaution{kMemoryMargin, 1.1, 0.15}, kTimeCaution{1.25, 1.25, 0.3};

// The need that about one further run in two hundred exceeds, if needs are log-normal. The usual spread counts as two
// runs, so that a few which happen to agree do not pass for a law.
double PredictedCeiling(std::span<const double> needs, double usual_spread) {
  constexpr double kDeviations = 2.6, kWeightOfUsual = 2;
  const auto count = static_cast<double>(needs.size());
  double mean = 0, squares = kWeightOfUsual * usual_spread * usual_spread;
  for (const double need : needs) mean += std::log(need) / count;
  for (const double need : needs) squares += std::pow(std::log(need) - mean, 2);
  return std::exp(mean + kDeviations * std::sqrt(squares / (count - 1 + kWeightOfUsual) * (1 + 1 / count)));
}

// What the kills ask for. A limit that has been raised since may stay as it is.
double NeedOfKilled(const Demand& demand) {
  const auto kills = static_cast<double>(demand.fatal_limits.size()), others = static_cast<double>(demand.needs.size());
  const bool are_habitual = kills > 1 && kills >= kHabitualKillShare * (kills + others);
  if (kills == 0 || !(are_habitual || demand.have_kills_begun)) return 0;
  const double fatal = std::ranges::max(demand.fatal_limits), enough = demand.enough.value_or(0);
  return fatal < kCloseCall * enough ? std::min(kNeedOverFatalLimit * fatal, enough) : kNeedOverFatalLimit * fatal;
}

Number SizeLimit(const Demand& demand, Caution caution, std::size_t least_runs, std::int64_t (*round_up)(double)) {
  constexpr double kBeyondAnyMachine = 1e18;
  if (demand.needs.size() + demand.fatal_limits.size() < least_runs) return {};
  double wanted = NeedOfKilled(demand);
  if (wanted == 0 && demand.needs.empty()) return {};
  wanted = std::max(wanted, demand.least);
  if (!demand.needs.empty()) {
    constexpr std::size_t kManyRuns = 100;
    const double largest = std::ranges::max(demand.needs);
    const double safe = largest * (demand.needs.size() < kManyRuns ? caution.least_headroom : caution.headroom_of_many);
    const double likely =
        std::clamp(PredictedCeiling(demand.needs, caution.usual_spread), safe, largest * kMostHeadroom);
    // Doubt alone is no reason to ask for more than has always been enough.
    wanted = std::max({wanted, demand.is_close ? safe : 0, std::min(likely, demand.enough.value_or(likely))});
  }
  if (!(wanted > 0 && wanted < kBeyondAnyMachine)) return {};
  const std::int64_t rounded = round_up(wanted);
  if (!demand.current) return demand.may_fall || demand.may_rise ? rounded : Number();
  const bool changes = wanted > *demand.current
                           ? demand.may_rise
                           : demand.may_fall && static_cast<double>(rounded) <= (1 - kLeastChange) * *demand.current;
  return changes ? rounded : static_cast<std::int64_t>(*demand.current);
}

// To a figure that people would type.
std::int64_t RoundUpMemory(double bytes) {
  const auto power = static_cast<std::int64_t>(std::bit_floor(static_cast<std::uint64_t>(bytes)));
  return RoundUpTo(bytes, bytes > 8 * kGiB ? std::max(kGiB, power / 16) : std::max(32 * kMiB, power / 8));
}

std::int64_t RoundUpTime(double seconds) {
  if (seconds <= kHour) return RoundUpTo(seconds, 10 * kMinute);
  if (seconds <= 4 * kHour) return RoundUpTo(seconds, 30 * kMinute);
  return RoundUpTo(seconds, seconds <= kDay ? kHour : 6 * kHour);
}

}  // namespace

std::int64_t RoundUpTo(double value, std::int64_t step) {
  return step * std::max<std::int64_t>(1, std::llround(std::ceil(value / static_cast<double>(step))));
}

Number SizeMemory(const Demand& bytes, std::size_t least_runs) {
  return SizeLimit(bytes, kMemoryCaution, least_runs, RoundUpMemory);
}

Number SizeTime(const Demand& seconds, std::size_t least_runs) {
  return SizeLimit(seconds, kTimeCaution, least_runs, RoundUpTime);
}

}  // namespace effarchive
