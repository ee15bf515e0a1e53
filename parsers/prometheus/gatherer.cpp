#include "parsers/prometheus/gatherer.h"

#include <fmt/format.h>

#include <array>
#include <limits>

#include "base/error.h"
#include "base/quantity.h"
#include "base/strings.h"
#include "parsers/ganglia/naming.h"

namespace effarchive {
namespace {

struct ExportedMetric {
  std::string_view name, metric;
  double scale = 1;
  double most = 1e18;  // DCGM says that it has no value by a huge one.
};

constexpr double kKiBInByte = 1.0 / kKiB, kMostGpuMib = 1e8;

// A metric that starts with `_` is of one GPU.
constexpr auto kExportedMetrics = std::to_array<ExportedMetric>({
    {"node_load1", "load_one"},
    {"node_memory_MemTotal", "mem_total", kKiBInByte},
    {"node_memory_MemAvailable", "mem_available", kKiBInByte},
    {"node_memory_MemFree", "mem_free", kKiBInByte},
    {"node_memory_Cached", "mem_cached", kKiBInByte},
    {"node_memory_Buffers", "mem_buffers", kKiBInByte},
    {"DCGM_FI_DEV_GPU_UTIL", "_util", 1, 100},
    {"DCGM_FI_DEV_FB_USED", "_fb_memory", 1, kMostGpuMib},
    {"DCGM_FI_DEV_FB_FREE", "_fb_free", 1, kMostGpuMib},
    {"DCGM_FI_DEV_FB_TOTAL", "_mem_total", 1, kMostGpuMib},
});

std::string_view LabelOf(const SeriesLabels& labels, std::string_view name) {
  const auto found = labels.find(name);
  return found == labels.end() ? std::string_view() : found->second;
}

// A target's address has its exporter's port: `cn01:9100`, `[fd00::1]:9100`.
std::string HostOfLabels(const SeriesLabels& labels) {
  for (const std::string_view name : {"Hostname", "hostname", "nodename", "host", "node", "instance"}) {
    std::string_view host = LabelOf(labels, name);
    if (Consume(host, "[")) return Lowercase(TakeUntil(host, ']'));
    if (!host.empty()) return Lowercase(std::ranges::count(host, ':') == 1 ? TakeUntil(host, ':') : host);
  }
  return {};
}

// A sum of counters has lost its name as a rate has, and would give the share since the node started.
void RequireRate(std::string_view mode, std::span<const Point> points) {
  constexpr double kMostCpus = 4096;
  constexpr std::size_t kEnoughPoints = 10;
  const auto does_not_rise = [](const Point& point, const Point& next) { return !(next.value > point.value); };
  if (mode == "idle" && points.size() >= kEnoughPoints && points.front().value > kMostCpus &&
      std::ranges::adjacent_find(points, does_not_rise) == points.end())
    throw Error("its CPU time is a sum of counters", "ask for node_cpu_seconds_total itself, or for its rate()");
}

}  // namespace

std::optional<SeriesGatherer::Meaning> SeriesGatherer::Interpret(const SeriesLabels& labels) {
  const auto leave_out = [&](std::string_view why) {
    harvest_.warnings.emplace(why);
    return std::nullopt;
  };
  Meaning meaning{host_.empty() ? HostOfLabels(labels) : Lowercase(host_),
                  {},
                  std::string(LabelOf(labels, "cpu")),
                  std::string(LabelOf(labels, "mode"))};
  std::string_view name = LabelOf(labels, "__name__");
  // CPU time that has lost its name is a rate, whatever --metric says.
  if (name.empty() && meaning.mode.empty()) name = metric_;
  // node_exporter's names got their units with version 0.16.
  if (name.ends_with("_bytes")) name = name.substr(0, name.rfind('_'));
  meaning.is_counter = name == "node_cpu_seconds_total" || name == "node_cpu";
  if (const auto* known = std::ranges::find(kExportedMetrics, name, &ExportedMetric::name);
      known != kExportedMetrics.end()) {
    std::tie(meaning.metric, meaning.scale, meaning.most) = std::tuple(known->metric, known->scale, known->most);
  } else if (IsWellKnownMetric(name)) {
    meaning.metric = name;
  } else if (name.empty() && meaning.mode.empty()) {
    return leave_out(
        "series whose query has dropped their name are left out: give it with --metric, as in --metric node_load1");
  } else if (meaning.mode.empty() || !(meaning.is_counter || name.empty())) {
    return std::nullopt;
  }
  if (meaning.metric.starts_with('_')) {
    if (!LabelOf(labels, "GPU_I_ID").empty())
      return leave_out("the figures of MIG slices are left out, since none of them speaks for its GPU");
    const Number gpu = ParseInteger(LabelOf(labels, "gpu"));
    if (!(gpu >= 0)) return leave_out("GPU series without the label `gpu` are left out");
    meaning.metric = fmt::format("gpu{}{}", *gpu, meaning.metric);
  }
  if (meaning.host.empty())
    return leave_out("series without the label `instance` are left out: give --host if they are of one node");
  return meaning;
}

bool SeriesGatherer::Begin(const SeriesLabels& labels) {
  EndSeries();
  meaning_ = Interpret(labels);
  return meaning_.has_value();
}

bool SeriesGatherer::Add(Point point) {
  constexpr double kEarliest = 1e8, kLatest = 1e10;
  constexpr std::size_t kMostHeld = 1'000'000;
  if (!(point.moment > kEarliest && point.moment < kLatest)) return false;
  // The same series again, from a second export in the same file.
  if (!points_.empty() && point.moment <= points_.back().moment) EndSeries();
  if (meaning_ && !(std::abs(point.value) <= meaning_->most)) point.value = std::numeric_limits<double>::quiet_NaN();
  points_.push_back(point);
  if (points_.size() == kMostHeld) {
    EndSeries();
    points_.push_back(point);
  }
  return true;
}

void SeriesGatherer::EndSeries() {
  if (meaning_ && points_.size() == 1)
    harvest_.warnings.emplace("a single sample does not show what span of time it covers, and is left out");
  if (meaning_ && points_.size() > 1) {
    has_any_ = true;
    if (meaning_->metric.empty()) {
      if (!meaning_->is_counter) RequireRate(meaning_->mode, points_);
      cpu_time_.try_emplace(meaning_->host, points_)
          .first->second.Add(meaning_->cpu, meaning_->mode, meaning_->is_counter, points_);
    } else {
      for (Series& series : EvenOutGauge(points_, meaning_->scale)) {
        std::tie(series.host, series.metric) = std::tie(meaning_->host, meaning_->metric);
        harvest_.series.push_back(std::move(series));
      }
    }
  }
  points_.clear();
}

void SeriesGatherer::EndCpuTime() {
  while (!cpu_time_.empty()) {
    const auto node = cpu_time_.extract(cpu_time_.begin());
    std::vector<Series> series = node.mapped().Finish(node.key());
    if (series.empty())
      harvest_.warnings.emplace("CPU time is left out: export it with all its modes, or the mode idle for each CPU");
    std::ranges::move(series, std::back_inserter(harvest_.series));
  }
}

Piece SeriesGatherer::EndPiece(std::size_t size, bool is_last) {
  if (is_last) {
    EndSeries();
    EndCpuTime();
    if (!has_any_) harvest_.warnings.emplace("it has no samples of the load, CPU, memory or GPU metrics that are read");
  }
  if (size == 0 && !is_last) return {};
  return {size,
          [harvest = std::make_shared<Harvest>(std::exchange(harvest_, {}))](std::string_view text, RecordSink& sink) {
            for (Series& series : harvest->series) sink.Accept(std::move(series));
            for (const auto& [offset, cause] : harvest->rejections) sink.Reject(text.substr(offset), cause);
            for (const std::string& warning : harvest->warnings) sink.Warn(warning);
          }};
}

}  // namespace effarchive
