// Snakemake's benchmark files: one job each, with a row for each time that it was repeated.
#include <fmt/format.h>
#include <fmt/ranges.h>
#include <simdjson.h>

#include <algorithm>
#include <filesystem>
#include <map>

#include "base/strings.h"
#include "parsers/text/lines.h"
#include "parsers/text/splitters.h"
#include "parsers/workflow/formats.h"
#include "parsers/workflow/task.h"

namespace effarchive {
namespace {

// Its cells by their names. A map among them is as Python or JSON prints it.
using BenchmarkRow = std::map<std::string, std::string, std::less<>>;

// `align (liver)` for benchmarks/align/liver.tsv and for align.liver.tsv. The path counts from a folder called so, or
// else from the one that was given.
std::string NameInBenchmarkPath(std::string_view path, std::span<const std::string> folders) {
  const auto given = std::ranges::find_if(folders, [&](const std::string& folder) { return path.starts_with(folder); });
  if (given != folders.end()) path.remove_prefix(given->size());
  std::vector<std::string_view> parts = SplitList(path, '/');
  if (parts.empty() || path == "-") return {};
  std::string_view stem = parts.back().substr(0, parts.back().rfind('.'));
  parts.pop_back();
  const auto marker =
      std::find_if(parts.rbegin(), parts.rend(), [](auto part) { return part == "benchmarks" || part == "benchmark"; });
  parts.erase(parts.begin(), marker == parts.rend() && given == folders.end() ? parts.end() : marker.base());
  const std::string rule = parts.empty() ? std::string(TakeUntil(stem, '.')) : fmt::to_string(fmt::join(parts, "/"));
  return stem.empty() ? rule : fmt::format("{} ({})", rule, stem);
}

Real ResourceIn(std::string_view resources, std::string_view name) {
  for (std::string_view item : SplitList(WithoutTrailing(resources, "}"))) {
    const std::string_view key = WithoutTrailing(TakeUntil(item, ':'), "'\" ");
    if (key.substr(key.find_last_of("'\"") + 1) == name) return ParseReal(Trim(item));
  }
  return {};
}

class BenchmarkJob {
 public:
  // False if a figure cannot be read.
  bool Add(const BenchmarkRow& row) {
    bool is_sound = true;
    const auto figure = [&](std::string_view name) {
      const auto cell = row.find(name);
      if (cell == row.end() || cell->second == "NA" || cell->second == "-" || cell->second == "null" ||
          cell->second.empty())
        return Real();
      const Real value = ParseFigure(cell->second);
      is_sound &= value >= 0;
      return value;
    };
    const Real seconds = figure("s"), load = figure("mean_load");
    // Each of the two can be far too low.
    const Real cpu_s = std::max(figure("cpu_time"), seconds && load > 0 ? Real(*seconds * OrNan(load) / 100) : Real());
    const std::array figures{seconds, cpu_s, figure("io_in"), figure("io_out")};
    const Real peak = figure("max_rss"), threads = figure("threads");
    if (!is_sound || !seconds) return false;
    for (std::size_t i = 0; i < figures.size(); ++i) {
      if (const Real value = figures.at(i)) means_.at(i) = {means_.at(i).first + *value, means_.at(i).second + 1};
    }
    std::tie(peak_mib_, threads_, last_) = std::tuple(std::max(peak_mib_, peak), threads, row);
    return true;
  }

  void Deliver(std::string name, RecordSink& sink) {
    if (last_.empty()) return;
    if (const std::string& rule = last_["rule_name"]; !rule.empty() && !name.starts_with(rule + " (") && name != rule)
      name = name.empty() ? rule : fmt::format("{} ({})", rule, name);
    const auto mean = [&](std::size_t i) { return means_.at(i).first / means_.at(i).second; };
    Record job{.source = Source::kSnakemakeBenchmark, .state = State::kCompleted, .elapsed_s = RunSeconds(mean(0))};
    job.name = sink.texts().Intern(name);
    job.cpus = WholeAmount(threads_).IfPositive();
    job.mem_alloc_bytes = WholeAmount(OrNan(ResourceIn(last_["resources"], "mem_mb")) * kMiB).IfPositive();
    job.time_limit_s = WholeAmount(OrNan(ResourceIn(last_["resources"], "runtime")) * kMinute).IfPositive();
    job.sum_rss_bytes = WholeAmount(OrNan(peak_mib_) * kMiB).IfPositive();
    job.cpu_ms = WholeAmount(mean(1) * 1000);
    job.sum_read_bytes = WholeAmount(mean(2) * kMiB);
    job.sum_write_bytes = WholeAmount(mean(3) * kMiB);
    MarkAsTask(fmt::format("{}\n{}\n{}\n{}", name, mean(0), job.cpu_ms.OrZero(), job.sum_rss_bytes.OrZero()), 1,
               sink.texts(), job);
    sink.Accept(job);
  }

 private:
  std::array<std::pair<double, double>, 4>
      means_{};  // Sums and counts, of the time, the CPU time, and what was read and written.
  Real peak_mib_, threads_;
  BenchmarkRow last_;
};

// Rows are repeats of one job, unless they differ in more than their figures, as those of files that were joined do.
std::string JobOfRow(const BenchmarkRow& row) {
  static const std::vector<std::string_view> kFigures =
      SplitList("s,h:m:s,max_rss,max_vms,max_uss,max_pss,io_in,io_out,mean_load,cpu_time,cpu_usage");
  std::string job;
  for (const auto& [name, cell] : row) {
    if (std::ranges::count(kFigures, name) == 0) job.append(cell).append("\n");
  }
  return job;
}

void ReadBenchmark(std::string_view text, const std::string& name,
                   const std::function<BenchmarkRow(std::string_view)>& split, RecordSink& sink) {
  std::map<std::string, BenchmarkJob> jobs;
  while (!text.empty()) {
    const std::string_view line = TakeLine(text);
    if (IsEmptyRow(line)) continue;
    const BenchmarkRow row = split(line);
    if (!jobs[JobOfRow(row)].Add(row))
      sink.Reject(line, "a benchmark's row should have a number or NA for each figure");
  }
  for (auto& [key, job] : jobs) job.Deliver(name, sink);
}

bool IsBenchmarkHeader(std::string_view line) {
  if (!Contains(line, ":")) return false;
  const TaskHeader header(line);
  return header.Has("s") && header.Has("h:m:s");
}

std::unique_ptr<Splitter> OpenBenchmark(const InputHead& head) {
  const TaskHeader header(FirstLine(head.text));
  const auto split = [header](std::string_view line) {
    std::string storage;
    Cells cells;
    header.Split(line, storage, cells);
    BenchmarkRow row;
    for (std::size_t i = 0; cells.size() == header.names.size() && i < cells.size(); ++i)
      row[header.names[i]] = Trim(cells[i]);
    return row;
  };
  return KeepWhole(
      LinesThat([split](std::string_view line) { return !split(line).empty() && !IsBenchmarkHeader(line); }),
      [split, name = NameInBenchmarkPath(head.path, head.options.folders)](std::string_view text, RecordSink& sink) {
        ReadBenchmark(AfterFirstLine(text), name, split, sink);
      });
}

bool IsBenchmarkObject(std::string_view line) { return Trim(line).starts_with('{') && Contains(line, R"("h:m:s")"); }

BenchmarkRow SplitBenchmarkObject(std::string_view line) {
  simdjson::dom::parser parser;
  simdjson::dom::object object;
  BenchmarkRow row;
  if (parser.parse(line.data(), line.size()).get(object) != simdjson::SUCCESS) return row;
  for (const auto [key, value] : object)
    row[std::string(key)] = value.is_string() ? std::string(value.get_string().value()) : simdjson::minify(value);
  return row;
}

std::unique_ptr<Splitter> OpenBenchmarkLines(const InputHead& head) {
  return KeepWhole(LinesThat(IsBenchmarkObject), [name = NameInBenchmarkPath(head.path, head.options.folders)](
                                                     std::string_view text, RecordSink& sink) {
    ReadBenchmark(text, name, SplitBenchmarkObject, sink);
  });
}

}  // namespace

const Format kSnakemakeBenchmarkFormat{"Snakemake benchmark", {"h:m:s"}, OpensWith<IsBenchmarkHeader>, OpenBenchmark};
const Format kSnakemakeJsonLinesFormat{
    "Snakemake JSON lines", {"h:m:s"}, OpensWith<IsBenchmarkObject>, OpenBenchmarkLines};

}  // namespace effarchive
