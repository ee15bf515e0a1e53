#include <map>

#include "parsers/pbs/values.h"
#include "parsers/site/formats.h"
#include "parsers/text/splitters.h"

namespace effarchive {
namespace {

// A node is its name at the margin, and then indented lines of `name = value`.
bool IsNodeAttribute(std::string_view line) { return line.starts_with(' ') && Contains(line, " = "); }
bool NamesPbsNode(std::string_view line) { return !line.empty() && !IsBlank(line.front()); }

class PbsNode {
 public:
  explicit PbsNode(std::string_view name_line) : name_(Trim(name_line)) {}

  void Add(std::string_view line) {
    const std::string_view name = Trim(TakeUntil(line, '='));
    last_ = &(attributes_[Lowercase(name)] = Trim(line));
  }
  // A long value goes on in a line that starts with a tab.
  void Continue(std::string_view line) {
    if (last_) *last_ += Trim(line);
  }

  void Report(RecordSink& sink) {
    if (attributes_.empty()) return;  // A prompt or a date.
    const Number cpus = ParseInteger(attributes_["resources_available.ncpus"]).Or(ParseInteger(attributes_["np"]));
    if (!cpus) sink.Reject(name_, "a node has neither resources_available.ncpus nor np");
    if (cpus <= 0) return;  // The parent of vnodes, which hold its CPUs.
    ListedNode node{
        .host = std::string(name_),
        .cpus = cpus,
        .mem_bytes = ParsePbsSize(attributes_["resources_available.mem"]).Or(TorqueMemory()).IfPositive(),
        .gpus = ParseInteger(attributes_["resources_available.ngpus"]).Or(ParseInteger(attributes_["gpus"])).OrZero(),
        .threads_per_core = ThreadsPerCore(cpus)};
    // Qlist is the resource by which the administrator's guide ties a node to several queues.
    const std::string& queues = attributes_[attributes_["queue"].empty() ? "resources_available.qlist" : "queue"];
    if (queues.empty()) sink.AcceptNode(node);
    for (const std::string_view queue : SplitList(queues)) {
      node.partition = queue;
      sink.AcceptNode(node);
    }
  }

 private:
  Number TorqueMemory() {
    for (std::string_view item : SplitList(attributes_["status"])) {
      if (Consume(item, "physmem=")) return ParsePbsSize(item);
    }
    return {};
  }

  // Only Torque 6 tells, and it matters only where the threads are what jobs are given.
  Number ThreadsPerCore(Number cpus) {
    const Number threads = ParseInteger(attributes_["total_threads"]);
    return threads == cpus ? threads / ParseInteger(attributes_["total_cores"]) : Number();
  }

  std::string_view name_;
  std::map<std::string, std::string> attributes_;
  std::string* last_ = nullptr;
};

void ReadPbsNodes(std::string_view text, RecordSink& sink) {
  PbsNode node(text.substr(0, 0));
  while (!text.empty()) {
    const std::string_view line = TakeLine(text);
    if (IsNodeAttribute(line)) {
      node.Add(line);
    } else if (line.starts_with('\t')) {
      node.Continue(line);
    } else if (!Trim(line).empty()) {
      node.Report(sink);
      node = PbsNode(line);
    }
  }
  node.Report(sink);
}

bool OpensPbsNode(std::string_view text) {
  const std::string_view name = TakeLine(text), first = FirstLine(text);
  return NamesPbsNode(name) && !Contains(Trim(name), " ") && IsNodeAttribute(first) &&
         (Trim(first).starts_with("Mom = ") || Trim(first).starts_with("state = "));
}

bool OpensPbsNodes(const InputHead& head) {
  return OpensPbsNode(head.text) &&
         (Contains(head.text, " resources_available.ncpus = ") || Contains(head.text, " np = "));
}

std::size_t MeasurePbsNodes(std::string_view text) {
  return MeasureLines(text, [&](std::string_view line) {
    return IsNodeAttribute(line) || line.starts_with('\t') || Trim(line).empty() ||
           OpensPbsNode(text.substr(line.data() - text.data()));
  });
}

std::unique_ptr<Splitter> OpenPbsNodes(const InputHead& /*head*/) {
  return SplitBetweenRecords(
      {MeasurePbsNodes}, [](std::string_view text) { return LastRecordStart(text, NamesPbsNode); },
      [](std::string_view text, bool, RecordSink& sink) { ReadPbsNodes(text, sink); });
}

}  // namespace

const Format kPbsNodesFormat{"pbsnodes",    {"available.ncpus = ", " np = "}, OpensPbsNodes, OpenPbsNodes,
                             kMaxPieceSize, /*may_open_above_mark=*/true};

}  // namespace effarchive
