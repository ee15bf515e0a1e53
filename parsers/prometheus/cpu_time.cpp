#include "parsers/prometheus/cpu_time.h"

#include <limits>

#include "base/quantity.h"

namespace effarchive {
namespace {

// A dump goes through every node for one CPU after another, so all nodes' steps are held until its last CPU.
constexpr std::int64_t kMostCpuSteps = 6000;

}  // namespace

NodeCpuTime::NodeCpuTime(std::span<const Point> first) : grid_{0, UsualStep(first)} {
  grid_.start = std::llround(first.front().moment) - grid_.step_s;
}

void NodeCpuTime::Add(std::string_view cpu, std::string_view mode, bool is_counter, std::span<const Point> points) {
  if (!cpu.empty()) cpus_.emplace(cpu);
  modes_.emplace(mode);
  Cover(points);
  const std::int64_t step_s = UsualStep(points);
  const bool is_idle = mode == "idle", is_resting = is_idle || mode == "iowait";
  for (std::size_t i = 0; i < points.size(); ++i) {
    const bool is_alone = i == 0 || FollowsGap(points, i, step_s);
    const auto [until, value] = points[i];
    const double from = is_alone ? until - static_cast<double>(step_s) : points[i - 1].moment;
    if (is_counter && is_alone) continue;
    // A counter falls when its node starts again, and how long the node was down is not known.
    const double rate = is_counter ? (value - points[i - 1].value) / (until - from) : value;
    if (!(rate >= 0 && rate < 1e9)) continue;
    const auto share = static_cast<float>(rate);
    AddInterval(from, until, {is_resting ? share : 0, share, is_idle && !cpu.empty() ? 1.0F : 0});
  }
}

// Series come in the order of their labels, so one whose labels have changed may lie before those that came first.
void NodeCpuTime::Cover(std::span<const Point> points) {
  const std::int64_t first = std::llround(points.front().moment), last = std::llround(points.back().moment);
  const std::int64_t from = first < grid_.start ? first - grid_.step_s : grid_.start;
  const std::int64_t until = std::max(last, grid_.start + std::ssize(steps_) * grid_.step_s);
  while (until - from > kMostCpuSteps * grid_.step_s) DoubleStep();
  const std::int64_t earlier = (grid_.start - from + grid_.step_s - 1) / grid_.step_s;
  steps_.insert(steps_.begin(), static_cast<std::size_t>(earlier), Seconds());
  grid_.start -= earlier * grid_.step_s;
  const std::int64_t steps = std::max<std::int64_t>(last - grid_.start - 1, 0) / grid_.step_s + 1;
  steps_.resize(std::max(steps_.size(), static_cast<std::size_t>(steps)));
}

void NodeCpuTime::AddInterval(double from, double until, const Seconds& each_second) {
  grid_.Spread(from, until, [&](std::size_t step, double seconds) {
    const auto weight = static_cast<float>(seconds);
    steps_[step].resting += each_second.resting * weight;
    steps_[step].in_any_mode += each_second.in_any_mode * weight;
    steps_[step].watched += each_second.watched * weight;
  });
}

void NodeCpuTime::DoubleStep() {
  const std::vector<Seconds> finer = std::exchange(steps_, std::vector<Seconds>((steps_.size() + 1) / 2));
  for (std::size_t i = 0; i < finer.size(); ++i) {
    Seconds& step = steps_[i / 2];
    step = {step.resting + finer[i].resting, step.in_any_mode + finer[i].in_any_mode, step.watched + finer[i].watched};
  }
  grid_.step_s *= 2;
}

std::vector<Series> NodeCpuTime::Finish(const std::string& host) const {
  // A share of all the modes holds however a query has joined the CPUs, and however its steps fell among the scrapes.
  const bool has_all_modes = modes_.contains("user") && modes_.contains("system");
  if (!modes_.contains("idle") || (!has_all_modes && cpus_.empty())) return {};
  Series idle{host, "cpu_idle", grid_.start, grid_.step_s};
  idle.samples.reserve(steps_.size());
  for (const Seconds& step : steps_) {
    const double whole = has_all_modes ? step.in_any_mode : step.watched;
    // Far more than all the time is no rate of seconds: a query has scaled it.
    const bool is_known = whole > 0 && step.resting <= 2 * whole && (cpus_.empty() || step.watched > 0);
    idle.samples.push_back(is_known ? std::min(100 * step.resting / whole, 100.0)
                                    : std::numeric_limits<double>::quiet_NaN());
  }
  if (cpus_.empty()) return {std::move(idle)};
  const std::int64_t step_s = std::max(grid_.step_s, std::min(kHour, std::ssize(steps_) * grid_.step_s));
  const auto count = static_cast<std::size_t>((std::ssize(steps_) * grid_.step_s + step_s - 1) / step_s);
  return {std::move(idle),
          {host, "cpu_num", grid_.start, step_s, std::vector(count, static_cast<double>(cpus_.size()))}};
}

}  // namespace effarchive
