#include "parsers/ganglia/naming.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <filesystem>

#include "base/strings.h"

namespace effarchive {
namespace {

// gmond's own. Any other is read too, but cannot be told from a host's name where the two stand together.
constexpr auto kWellKnownMetrics = std::to_array<std::string_view>({
    "load_one",   "load_five",     "load_fifteen", "cpu_user",   "cpu_nice",   "cpu_system",  "cpu_idle",   "cpu_wio",
    "cpu_steal",  "cpu_num",       "mem_total",    "mem_free",   "mem_cached", "mem_buffers", "mem_shared", "mem_slab",
    "mem_used",   "mem_available", "swap_total",   "swap_free",  "bytes_in",   "bytes_out",   "pkts_in",    "pkts_out",
    "disk_total", "disk_free",     "proc_run",     "proc_total", "gpu_num",
});

// The captions of ganglia-web's load, CPU and memory reports. The last is drawn in bytes.
struct ReportCaption {
  std::string_view caption, metric;
  double scale = 1;
};
constexpr double kKiBPerByte = 1.0 / kKiB;
constexpr auto kReportCaptions = std::to_array<ReportCaption>({
    {"1-min", "load_one"},
    {"CPUs", "cpu_num"},
    {"Procs", "proc_run"},
    {"User", "cpu_user"},
    {"Nice", "cpu_nice"},
    {"System", "cpu_system"},
    {"Wait", "cpu_wio"},
    {"Idle", "cpu_idle"},
    {"Steal", "cpu_steal"},
    {"Use", "mem_used", kKiBPerByte},
    {"Share", "mem_shared", kKiBPerByte},
    {"Cache", "mem_cached", kKiBPerByte},
    {"Buffer", "mem_buffers", kKiBPerByte},
    {"Slab", "mem_slab", kKiBPerByte},
    {"Free", "mem_free", kKiBPerByte},
    {"Total", "mem_total", kKiBPerByte},
});

// The GPU module's metrics are `gpu0_util` and the like. A host can be called gpu01, but no index starts with 0.
bool IsGpuMetric(std::string_view name) {
  if (!Consume(name, "gpu") || (name.starts_with('0') && !name.starts_with("0_"))) return false;
  if (!TakeDigits(name) || !Consume(name, "_")) return false;
  return name == "util" || name == "mem_util" || name == "mem_total" || name == "fb_memory";
}

// `load_one`, `cn01_load_one`, `cn01 load_one`. Empty if the text ends in no well-known metric.
SeriesName SplitHostFromMetric(std::string_view text) {
  const std::string lower = Lowercase(text);
  for (std::size_t start = 0; start < lower.size(); ++start) {
    if (start > 0 && !Contains("_-./: ", std::string_view(&lower[start - 1], 1))) continue;
    const std::string_view metric = std::string_view(lower).substr(start);
    if (IsWellKnownMetric(metric)) {
      return {std::string(Trim(text.substr(0, start ? start - 1 : 0))), std::string(metric)};
    }
  }
  return {};
}

// ganglia-web pads its captions, and ends some with rrdtool's `\g`.
std::string_view BareLabel(std::string_view label) {
  label = Trim(label.substr(0, label.find('\\')));
  return label == "sum" ? "" : label;  // What gmetad calls every data source.
}

SeriesName ReadLabel(std::string_view label) {
  const auto* report = std::ranges::find(kReportCaptions, label, &ReportCaption::caption);
  if (report != kReportCaptions.end()) return {"", std::string(report->metric), report->scale};
  // The graph of a single metric is captioned `cn01 last hour`.
  if (const std::size_t range = label.find(" last "); range != std::string_view::npos) {
    return {.host = std::string(label.substr(0, range))};
  }
  return SplitHostFromMetric(label);
}

std::string StemOfExport(std::filesystem::path path) {
  constexpr auto kExtensions = std::to_array<std::string_view>(
      {".gz", ".zst", ".bz2", ".xz", ".xml", ".json", ".csv", ".txt", ".dump", ".fetch", ".xport", ".rrd"});
  while (std::ranges::find(kExtensions, Lowercase(path.extension().string())) != kExtensions.end()) path = path.stem();
  const std::string stem = path.filename().string();
  return stem == "-" || stem.starts_with("ganglia-metrics") ? "" : stem;  // The name of every download.
}

std::string FolderOfExport(const std::filesystem::path& path) {
  const std::string folder = path.lexically_normal().parent_path().filename().string();
  return folder == ".." ? "" : folder;
}

}  // namespace

bool IsWellKnownMetric(std::string_view name) {
  return IsGpuMetric(name) || std::ranges::find(kWellKnownMetrics, name) != kWellKnownMetrics.end();
}

SeriesNamer::SeriesNamer(const InputHead& head)
    : given_host_(head.options.host),
      given_metric_(head.options.metric),
      folder_(FolderOfExport(head.path)),
      stem_(StemOfExport(head.path)),
      in_stem_(SplitHostFromMetric(stem_)) {}

std::vector<std::optional<SeriesName>> SeriesNamer::Name(std::span<const std::string> labels, RecordSink& sink) const {
  std::vector<std::optional<SeriesName>> names(labels.size());
  const auto counts_hosts = [](std::string_view label) { return Trim(label) == "num" || BareLabel(label) == "Nodes"; };
  if (folder_ == "__SummaryInfo__" || std::ranges::any_of(labels, counts_hosts)) {
    sink.Warn("Ganglia's totals over a cluster describe no single node, and are left out");
    return names;
  }
  for (std::size_t i = 0; i < labels.size(); ++i) {
    SeriesName name = NameColumn(BareLabel(labels[i]), labels.size() == 1, sink);
    name.host = Lowercase(name.host);
    if (name.metric.empty()) {
      sink.Warn("nothing names the metric, so it is left out: give --metric, or call the file HOST_METRIC.xml");
    } else if (name.host.empty()) {
      sink.Warn("nothing names the host, so it is left out: give --host, or keep the file as HOST/METRIC.xml");
    } else {
      names[i] = std::move(name);
    }
  }
  return names;
}

SeriesName SeriesNamer::NameColumn(std::string_view label, bool is_only_column, RecordSink& sink) const {
  SeriesName name = ReadLabel(label);
  const std::string& metric_of_file = given_metric_.empty() ? in_stem_.metric : given_metric_;
  if (name.host.empty() && name.metric.empty()) {
    // In an export of one metric, several columns are several hosts.
    if (metric_of_file.empty()) name.metric = label;
    if (!metric_of_file.empty() && !is_only_column) name.host = label;
  }
  if (!given_metric_.empty() && is_only_column) name.metric = given_metric_;
  if (name.metric.empty()) name.metric = metric_of_file.empty() ? stem_ : metric_of_file;

  if (!given_host_.empty() && (is_only_column || name.host.empty())) name.host = given_host_;
  if (name.host.empty()) name.host = in_stem_.host;
  if (name.host.empty()) name.host = GuessHost(name.metric, sink);
  return name;
}

std::string SeriesNamer::GuessHost(std::string_view metric, RecordSink& sink) const {
  if (!in_stem_.metric.empty() || stem_ == metric) return folder_;
  // Nodes are numbered.
  const std::string& host = std::ranges::any_of(stem_, IsDigit) ? stem_ : folder_;
  if (!host.empty()) sink.Warn(fmt::format("the host is taken to be '{}'; give --host if it is not", host));
  return host;
}

}  // namespace effarchive
