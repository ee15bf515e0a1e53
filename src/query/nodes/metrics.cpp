#include "query/nodes/metrics.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <optional>

#include "base/strings.h"

namespace effarchive {
namespace {

constexpr std::int64_t kMostGpusOnNode = 256;

struct GpuMetric {
  std::size_t number;
  SampleSum GpuActivity::*figure;
};

// gpuN_mem_util is left out: it is the traffic on the memory bus, not the memory filled.
std::optional<GpuMetric> ParseGpuMetric(std::string_view name) {
  const Number number = Consume(name, "gpu") ? TakeDigits(name) : Number();
  if (!number || number >= kMostGpusOnNode) return std::nullopt;
  const auto index = static_cast<std::size_t>(*number);
  if (name == "_util") return GpuMetric{index, &GpuActivity::use};
  if (name == "_fb_memory") return GpuMetric{index, &GpuActivity::used_mib};
  if (name == "_fb_free") return GpuMetric{index, &GpuActivity::free_mib};
  if (name == "_mem_total") return GpuMetric{index, &GpuActivity::size_mib};
  return std::nullopt;
}

// `factor` x (`base` + the sum of the terms), and not below zero. It covers what the first term does, and the others
// count where they are known.
SampleSum Combine(double base, double factor, std::initializer_list<SampleSum> terms) {
  const auto mean_by = [&](Real (SampleSum::*mean)() const) {
    double sum = base;
    for (const SampleSum& term : terms) sum += (term.*mean)().value_or(0);
    return std::max(0.0, factor * sum);
  };
  SampleSum sum = *terms.begin();
  sum.highest = mean_by(&SampleSum::Mean);
  sum.integral = sum.highest * static_cast<double>(sum.covered_s);
  sum.whole_integral = mean_by(&SampleSum::MeanOfWholeRows) * static_cast<double>(sum.whole_s);
  return sum;
}

SampleSum RestOf(double whole, double unit, std::initializer_list<SampleSum> parts) {
  return Combine(-whole, -unit, parts);
}

SampleSum BusyOver(const NodeMetrics& metrics, NodeMetrics::Spans spans) {
  const auto over = [&](std::string_view metric) { return metrics.Over(metric, spans); };
  const SampleSum user = over("cpu_user"), system = over("cpu_system");
  if (user.covered_s == 0 || system.covered_s == 0) {
    if (const SampleSum idle = over("cpu_idle"); idle.covered_s > 0) return RestOf(100, 1, {idle, over("cpu_wio")});
  }
  return Combine(0, 1, {user, over("cpu_nice"), system});
}

}  // namespace

Activity& Activity::operator+=(const Activity& other) {
  load += other.load;
  busy += other.busy;
  cpus += other.cpus;
  gpus.resize(std::max(gpus.size(), other.gpus.size()));
  for (std::size_t i = 0; i < other.gpus.size(); ++i) {
    gpus[i].use += other.gpus[i].use;
    gpus[i].used_mib += other.gpus[i].used_mib;
    gpus[i].size_mib += other.gpus[i].size_mib;
  }
  return *this;
}

std::int64_t Activity::CoveredSeconds() const {
  std::int64_t covered_s = std::max(load.covered_s, busy.covered_s);
  for (const GpuActivity& gpu : gpus) covered_s = std::max(covered_s, gpu.use.covered_s);
  return covered_s;
}

bool IsGpuActivityMetric(std::string_view metric) { return metric == "gpu_num" || ParseGpuMetric(metric); }

bool IsActivityMetric(std::string_view metric) {
  constexpr auto kNames = std::to_array<std::string_view>(
      {"load_one", "cpu_user", "cpu_nice", "cpu_system", "cpu_idle", "cpu_wio", "cpu_num"});
  return std::ranges::count(kNames, metric) > 0 || IsGpuActivityMetric(metric);
}

bool IsMemoryMetric(std::string_view metric) {
  constexpr auto kNames = std::to_array<std::string_view>(
      {"mem_used", "mem_total", "mem_available", "mem_free", "mem_cached", "mem_buffers"});
  return std::ranges::count(kNames, metric) > 0;
}

SampleSum NodeMetrics::Over(std::string_view metric, Spans spans) const {
  SampleSum measure;
  if (const auto found = timelines.find(metric); found != timelines.end()) {
    for (const Window span : spans) measure += found->second.Over(span);
  }
  return measure;
}

Activity NodeMetrics::ActivityOver(Spans spans) const {
  Activity activity{Over("load_one", spans), BusyOver(*this, spans), Over("cpu_num", spans)};
  const double stated_gpus = std::clamp<double>(Over("gpu_num", spans).highest, 0, kMostGpusOnNode);
  activity.gpus.resize(std::lround(stated_gpus));
  for (const auto& [name, timeline] : timelines) {
    const std::optional<GpuMetric> metric = ParseGpuMetric(name);
    if (!metric) continue;
    activity.gpus.resize(std::max(activity.gpus.size(), metric->number + 1));
    activity.gpus[metric->number].*metric->figure = Over(name, spans);
  }
  for (GpuActivity& gpu : activity.gpus) {
    if (gpu.size_mib.covered_s == 0 && gpu.used_mib.covered_s > 0)
      gpu.size_mib = Combine(0, 1, {gpu.free_mib, gpu.used_mib});
  }
  return activity;
}

SampleSum NodeMetrics::MemoryUsedOver(Spans spans) const {
  const auto over = [&](std::string_view metric) { return Over(metric, spans); };
  if (const SampleSum used = over("mem_used"); used.covered_s > 0) return Combine(0, kKiB, {used});
  const Real total = over("mem_total").Mean();
  if (!total) return {};
  if (const SampleSum available = over("mem_available"); available.covered_s > 0)
    return RestOf(*total, kKiB, {available});
  return RestOf(*total, kKiB, {over("mem_free"), over("mem_cached"), over("mem_buffers")});
}

}  // namespace effarchive
