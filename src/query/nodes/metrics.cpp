#include "query/nodes/metrics.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <optional>

#include "model/strings.h"

namespace effarchive {
namespace {

constexpr std::int64_t kMostGpusOnNode = 256;

struct GpuMetric {
  std::size_t number;
  Measure GpuActivity::*figure;
};

// gpuN_mem_util is left out: it is the traffic on the memory bus, not the memory filled.
std::optional<GpuMetric> ParseGpuMetric(std::string_view name) {
  const Number number = Consume(name, "gpu") ? TakeDigits(name) : Number();
  if (!number || number >= kMostGpusOnNode) return std::nullopt;
  const auto index = static_cast<std::size_t>(*number);
  if (name == "_util") return GpuMetric{index, &GpuActivity::use};
  if (name == "_fb_memory") return GpuMetric{index, &GpuActivity::used_mib};
  if (name == "_mem_total") return GpuMetric{index, &GpuActivity::size_mib};
  return std::nullopt;
}

// A figure worked out from several metrics covers what the main one does.
Measure WithMean(Measure main, double mean) {
  main.highest = std::max(mean, 0.0);
  main.integral = main.highest * static_cast<double>(main.covered_s);
  return main;
}

Measure BusyOver(const NodeMetrics& metrics, NodeMetrics::Spans spans) {
  const auto mean = [&](std::string_view metric) { return metrics.Over(metric, spans).Mean(); };
  const Measure user = metrics.Over("cpu_user", spans), idle = metrics.Over("cpu_idle", spans);
  const Real system = mean("cpu_system");
  if (const Real idle_mean = idle.Mean(); idle_mean && (!system || user.covered_s == 0)) {
    return WithMean(idle, 100 - *idle_mean - mean("cpu_wio").value_or(0));
  }
  return WithMean(user, user.Mean().value_or(0) + mean("cpu_nice").value_or(0) + system.value_or(0));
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

Measure NodeMetrics::Over(std::string_view metric, Spans spans) const {
  Measure measure;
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
  return activity;
}

Measure NodeMetrics::MemoryUsedOver(Spans spans) const {
  const Measure used = Over("mem_used", spans), available = Over("mem_available", spans),
                free = Over("mem_free", spans);
  const Real total = Over("mem_total", spans).Mean();
  if (const Real kib = used.Mean()) return WithMean(used, *kib * kKiB);
  if (!total) return {};
  if (const Real kib = available.Mean()) return WithMean(available, (*total - *kib) * kKiB);
  const double caches = Over("mem_cached", spans).Mean().value_or(0) + Over("mem_buffers", spans).Mean().value_or(0);
  return WithMean(free, (*total - free.Mean().value_or(0) - caches) * kKiB);
}

}  // namespace effarchive
