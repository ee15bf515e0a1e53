#include "analysis/advice/sizing.h"

#include <algorithm>
#include <bit>
#include <cmath>
#include <vector>

namespace effarchive {
namespace {

// A kill shows only that the run needed more than its limit.
constexpr double kNeedOverFatalLimit = 1.5;
// Rarer kills are taken for accidents, such as a hang, that no limit would have prevented.
constexpr double kHabitualKillShare = 0.05;
constexpr double kMostHeadroom = 2;
constexpr double kCloseCall = 0.9;
// Less is not worth an edit.
constexpr double kLeastSaving = 0.1;

struct Caution {
  double least_headroom;  // Over the largest need, since samples miss spikes.
  double usual_spread;    // The standard deviation of the needs' logarithms, before any run is seen.
};
constexpr Caution kMemoryCaution{1.2, 0.15}, kTimeCaution{1.25, 0.3};

// What the runs say about one limit.
struct Demand {
  std::vector<double> needs;         // Of the runs that completed.
  std::vector<double> fatal_limits;  // Of those that it killed.
  double least = 0;                  // What the request must exceed in any case.
  Real current;
};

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

Number SizeLimit(const Demand& demand, Caution caution, std::size_t least_runs, std::int64_t (*round_up)(double)) {
  const std::size_t seen = demand.needs.size() + demand.fatal_limits.size();
  const bool are_kills_habitual = !demand.fatal_limits.empty() && static_cast<double>(demand.fatal_limits.size()) >=
                                                                      kHabitualKillShare * static_cast<double>(seen);
  if (seen < least_runs || (demand.needs.empty() && !are_kills_habitual)) return {};

  double wanted = demand.least;
  if (are_kills_habitual) wanted = std::max(wanted, kNeedOverFatalLimit * std::ranges::max(demand.fatal_limits));
  if (!demand.needs.empty()) {
    const double largest = std::ranges::max(demand.needs);
    const double safe = largest * caution.least_headroom;
    const double likely =
        std::clamp(PredictedCeiling(demand.needs, caution.usual_spread), safe, largest * kMostHeadroom);
    // Doubt alone is no reason to ask for more than has always been enough.
    const double enough = demand.current.value_or(likely);
    const bool came_close = largest > kCloseCall * enough || !demand.fatal_limits.empty();
    wanted = std::max({wanted, came_close ? safe : 0, std::min(likely, enough)});
  }
  const std::int64_t rounded = round_up(wanted);
  const double current = demand.current.value_or(0);
  const bool is_current_right = wanted <= current && static_cast<double>(rounded) > (1 - kLeastSaving) * current;
  return is_current_right ? std::llround(current) : rounded;
}

std::int64_t RoundUpTo(double value, std::int64_t step) {
  return step * std::max<std::int64_t>(1, std::llround(std::ceil(value / static_cast<double>(step))));
}

std::int64_t RoundUpMemory(double bytes) {
  const auto eighth = static_cast<std::int64_t>(std::bit_floor(static_cast<std::uint64_t>(bytes)) / 8);
  return RoundUpTo(bytes, bytes > 4 * kGiB ? std::max(kGiB, eighth) : 256 * kMiB);
}

std::int64_t RoundUpTime(double seconds) {
  if (seconds <= kHour) return RoundUpTo(seconds, 10 * kMinute);
  if (seconds <= 4 * kHour) return RoundUpTo(seconds, 30 * kMinute);
  return RoundUpTo(seconds, seconds <= kDay ? kHour : 6 * kHour);
}

// 1, 2, 3, 4, 6, 8, 12, 16, 24 ...
std::int64_t RoundUpCpus(double cpus) {
  const auto half = static_cast<std::int64_t>(std::bit_floor(static_cast<std::uint64_t>(cpus)) / 2);
  return RoundUpTo(cpus, std::max<std::int64_t>(half, 1));
}

// Only a job on one node without GPUs gets fewer: ranks and GPUs' feeders are not counted from CPU time.
Number SizeCpus(std::span<const PastRun> runs, std::size_t least_runs) {
  constexpr double kOneThread = 1.05, kBusyEnough = 0.75, kAimedUse = 0.85;
  const JobShape shape = runs.back().shape;
  std::vector<double> busy;
  for (const PastRun& run : runs) {
    if (const Real cores = run.BusyCores()) busy.push_back(*cores);
  }
  if (busy.size() < least_runs || !shape.cpus) return {};
  const double most = std::ranges::max(busy);
  if (shape.nodes > 1 || shape.gpus || most >= kBusyEnough * static_cast<double>(*shape.cpus)) return shape.cpus;
  return std::min<Number>(shape.cpus, most <= kOneThread ? 1 : RoundUpCpus(most / kAimedUse));
}

// Per node.
Demand MemoryDemand(std::span<const PastRun> runs, double nodes) {
  Demand demand{.current = Divide(runs.back().mem_alloc_bytes, nodes)};
  for (const PastRun& run : runs) {
    const Real need = Divide(run.mem_needed_bytes.IfPositive(), nodes), limit = Divide(run.mem_alloc_bytes, nodes);
    if (run.state == State::kCompleted && need) demand.needs.push_back(*need);
    if (run.state == State::kOutOfMemory && limit) demand.fatal_limits.push_back(*limit);
    // However rare its kind, a killed run needed what it was seen to use.
    if (run.state != State::kCompleted)
      demand.least = std::max(demand.least, need.value_or(0) * kMemoryCaution.least_headroom);
  }
  return demand;
}

Demand TimeDemand(std::span<const PastRun> runs, Number cpus) {
  Demand demand{.current = Divide(runs.back().time_limit_s, 1)};
  for (const PastRun& run : runs) {
    const double seconds = std::max(SecondsOn(cpus, run), 1.0);
    if (run.state == State::kCompleted) demand.needs.push_back(seconds);
    if (run.state != State::kTimeout) continue;
    // The scheduler kills a little late, which would make an odd figure of a round one.
    const double late_s = static_cast<double>((run.elapsed_s - run.time_limit_s).OrZero());
    demand.fatal_limits.push_back(seconds - late_s);
  }
  return demand;
}

}  // namespace

double SecondsOn(Number cpus, const PastRun& run) {
  const auto elapsed_s = static_cast<double>(run.elapsed_s.OrZero());
  if (!cpus || cpus >= run.shape.cpus) return elapsed_s;
  const auto before = static_cast<double>(*run.shape.cpus), after = static_cast<double>(*cpus);
  const double parallel_share = std::max(run.BusyCores().value_or(after) - 1, 0.0) / (before - 1);
  return elapsed_s * (1 - parallel_share + parallel_share * before / after);
}

SizedRequest SizeRequest(std::span<const PastRun> runs, std::size_t least_runs) {
  if (runs.empty()) return {};
  const std::int64_t nodes = *runs.back().shape.nodes.IfPositive().Or(1);
  const Number cpus = SizeCpus(runs, least_runs);
  const Demand memory = MemoryDemand(runs, static_cast<double>(nodes));
  return {cpus, SizeLimit(memory, kMemoryCaution, least_runs, RoundUpMemory) * nodes,
          SizeLimit(TimeDemand(runs, cpus), kTimeCaution, least_runs, RoundUpTime)};
}

}  // namespace effarchive
