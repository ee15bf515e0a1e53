#include "parsers/summary/labels.h"

#include <array>
#include <unordered_map>

#include "base/strings.h"
#include "base/text.h"
#include "base/values.h"
#include "parsers/summary/amounts.h"

namespace effarchive::summary {
namespace {

// Each row is a word, and then the others that mean the same. The first row's mean nothing.
constexpr auto kSynonyms = std::to_array<std::string_view>({
    "the of to by in on for this number num no string slurm pbs clock real",
    "job",
    "count",
    "total",
    "at",
    "session",
    "resources resource rsrc",
    "id",
    "raw",
    "array",
    "task",
    "name",
    "user owner netid",
    "group",
    "account charged",
    "project",
    "partition queue",
    "qos",
    "cluster",
    "state status",
    "exit return",
    "code value",
    "submit submitted submission",
    "start started begin",
    "end ended finish finished stop stopped completed completion",
    "epilogue epilog",
    "time date",
    "wall",
    "elapsed run duration",
    "running",
    "cpu core",
    "cpus ncpus cores processors procs nprocs",
    "gpu",
    "gpus ngpus",
    "node",
    "nodes nnodes nodect",
    "list",
    "host hosts",
    "exec execution",
    "memory mem ram",
    "rss",
    "step",
    "tres",
    "disk",
    "read",
    "write written",
    "per",
    "max maximum peak highest",
    "full",
    "average avg ave mean",
    "used use usage utilized utilised consumed actual taken spent",
    "efficiency eff util utilization utilisation",
    "requested request req reserved asked required limit",
    "allocated alloc assigned",
});

struct LabelRow {
  Field field;
  std::string_view labels;
};

// Each row has its surest label first: beside `Memory used`, a `Max memory` is a limit or the program's own figure.
// The words `job`, `total`, `resources` and `at` may be added to any. A label that is not here is left alone, and some
// are left out for being traps: `virtual memory`, `CPU walltime` (CPUs x walltime), a bare `memory` (asked for, or
// used?) and `GPU utilization` (a mean at one site, a peak at the next).
constexpr auto kLabelRows = [] {
  using enum Field;
  return std::to_array<LabelRow>({
      {kJobId, "job id, job"},
      {kRawId, "job id raw"},
      {kArrayId, "array job id, array id"},
      {kArrayTask, "array task id, array task"},
      {kName, "job name, name"},
      {kUser, "user, user id, user name"},
      {kGroup, "group, group id, group name"},
      {kAccount, "account, account name, account id, project, project name, project id"},
      {kPartition, "partition, partition name, execution queue, queue used"},
      {kQos, "qos"},
      {kCluster, "cluster, cluster name"},
      {kSession, "session id"},
      {kState, "state, end state"},
      {kExitCode, "exit code, exit status, exit"},
      {kSubmit, "submit time, submit"},
      {kStart, "start time, start"},
      {kEnd, "end time, end"},
      {kPrintedAt, "epilogue, begin epilogue, finished at"},
      {kNodes, "nodes, node, node count, nodes allocated, nodes requested, nodes used"},
      {kHosts, "node list, nodes list, hosts, host list, hosts allocated"},
      {kExecHost, "exec host"},
      {kCpus, "cpus, cpu cores, cpu count, cpus allocated, cpu cores allocated, cpus used, cpu cores used"},
      {kAskedCpus, "cpus requested, cpu cores requested"},
      {kCpusPerNode, "cpus per node, cpu cores per node"},
      {kGpus, "gpus, gpu count, gpus allocated, gpus requested"},
      {kTimeLimit, "time limit, walltime requested, wall requested, run time limit, walltime allocated, max walltime"},
      {kAskedMemory, "memory requested, memory allocated, cpu memory"},
      {kAskedMemoryPerNode, "memory per node, memory requested per node, memory allocated per node"},
      {kAskedMemoryPerCpu, "memory per cpu, memory requested per cpu, memory allocated per cpu"},
      {kTres, "tres, tres allocated, tres requested"},
      {kElapsed,
       "walltime used, wall used, elapsed walltime, run time used, elapsed, elapsed time, elapsed raw, running time, "
       "time used, execution time"},
      {kWalltime, "walltime, wall"},
      {kTimeShare, "time efficiency, walltime efficiency"},
      {kCpuTime, "cpu time used, cpu used, total cpu, cpu time"},
      {kCpuShare, "cpu efficiency, cpu time efficiency, average cpu efficiency"},
      {kPeak, "full max memory used, max memory used, memory used, cpu memory used, max memory"},
      {kTaskPeak, "max rss, max rss used, max memory rss, max memory node step, max memory used per node"},
      {kMemoryShare, "memory efficiency, max memory efficiency"},
      {kMaxRead, "max disk read"},
      {kMaxWrite, "max disk write"},
      {kSumRead, "total disk read"},
      {kSumWrite, "total disk write"},
      {kGpuPeak, "max gpu utilization, max gpu used"},
      {kGpuMean, "average gpu utilization, average gpu used"},
      {kGpuMemory, "max gpu memory used, max gpu memory, max gpu memory utilization"},
  });
}();

using Words = std::uint64_t;
static_assert(kSynonyms.size() <= 64);

class Vocabulary {
 public:
  Vocabulary() {
    for (std::size_t row = 0; row < kSynonyms.size(); ++row) {
      for (const std::string_view word : SplitList(kSynonyms[row], ' ')) Learn(word, row == 0 ? 0 : Words{1} << row);
    }
    Learn("cput", WordsOf("cpu time").value_or(0));
    for (const auto& [field, labels] : kLabelRows) {
      for (std::uint8_t rank = 0; const std::string_view label : SplitList(labels)) {
        labels_[WordsOf(label).value_or(0)] = {field, rank++};
      }
    }
    labels_[WordsOf("elapsed raw").value_or(0)].unit = kMilli;
  }

  // Nothing if one is not known. `text` is in lower case.
  std::optional<Words> WordsOf(std::string_view text) const {
    while (StartsWithOneOf(text, " \t-_./()#")) text.remove_prefix(1);
    if (text.empty()) return 0;
    if (!IsLetter(text.front())) return std::nullopt;
    for (const auto& [word, meaning] : by_initial_[text.front() - 'a']) {
      if (!text.starts_with(word)) continue;
      if (const std::optional<Words> rest = WordsOf(text.substr(word.size()))) return meaning | *rest;
    }
    return std::nullopt;
  }

  Label LabelOf(Words words) const {
    for (const std::string_view spare : {"", "resources", "job", "total", "at"}) {
      words &= ~WordsOf(spare).value_or(0);
      if (const auto found = labels_.find(words); found != labels_.end()) return found->second;
    }
    return {};
  }

 private:
  void Learn(std::string_view word, Words meaning) { by_initial_[word.front() - 'a'].emplace_back(word, meaning); }

  std::array<std::vector<std::pair<std::string_view, Words>>, 26> by_initial_;
  std::unordered_map<Words, Label> labels_;
};

Label WorkOutLabel(std::string_view text, Side side) {
  static const Vocabulary vocabulary;
  Number unit;
  if (const std::size_t bracket = text.find_last_of("(["); bracket != std::string_view::npos) {
    const std::string_view remark = text.substr(bracket + 1, text.size() - bracket - 2);
    unit = BytesInUnit(remark).Or(MillisecondsInUnit(remark));
    if (unit || Contains(remark, ":") || remark == "%") text = text.substr(0, bracket);
  }
  const std::optional<Words> words = vocabulary.WordsOf(Lowercase(text));
  if (!words) return {};
  const std::string_view side_word = side == Side::kAsked ? "requested" : side == Side::kUsed ? "used" : "";
  Label label = vocabulary.LabelOf(*words | vocabulary.WordsOf(side_word).value_or(0));
  if (label.field == Field::kNone) {
    // Under `Requested`, a `CPU time` is a limit, unless it says itself that it was used.
    label = vocabulary.LabelOf(*words);
    const bool says_used = (*words & vocabulary.WordsOf("used efficiency elapsed").value_or(0)) != 0;
    if (side == Side::kAsked && TellsOfUse(label.field) && !says_used) return {};
  }
  label.unit = unit.Or(label.unit);
  return label;
}

}  // namespace

Label FindLabel(std::string_view text, Side side) {
  constexpr std::size_t kLongestLabel = 40;
  if (text.empty() || text.size() > kLongestLabel) return {};
  // A site's logs all have the same few labels.
  struct Remembered {
    std::uint64_t hash = 0;
    Label label;
  };
  thread_local std::array<Remembered, 509> remembered;
  const std::uint64_t hash = Hash(text) + static_cast<std::uint64_t>(side);
  Remembered& slot = remembered[hash % remembered.size()];
  if (slot.hash != hash) slot = {hash, WorkOutLabel(text, side)};
  return slot.label;
}

std::string_view UsualLabel(Field field) {
  const auto* row = std::ranges::find(kLabelRows, field, &LabelRow::field);
  return row == kLabelRows.end() ? "" : row->labels.substr(0, row->labels.find(','));
}

std::vector<std::string_view> UsualLabels() {
  std::vector<std::string_view> labels;
  labels.reserve(kLabelRows.size());
  for (const LabelRow& row : kLabelRows) labels.push_back(UsualLabel(row.field));
  return labels;
}

}  // namespace effarchive::summary
