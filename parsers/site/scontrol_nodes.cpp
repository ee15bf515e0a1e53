#include "parsers/site/formats.h"
#include "parsers/site/threads.h"
#include "parsers/slurm/tres.h"
#include "parsers/text/splitters.h"

namespace effarchive {
namespace {

bool OpensScontrolNode(std::string_view line) { return Trim(line).starts_with("NodeName="); }

// The first, since the free text of Reason and Comment comes last.
std::string_view NodeSetting(std::string_view entry, std::string_view key) {
  for (std::size_t at = entry.find(key); at != std::string_view::npos; at = entry.find(key, at + 1)) {
    if (at > 0 && !IsBlank(entry[at - 1])) continue;
    const std::string_view rest = entry.substr(at + key.size());
    return rest.substr(0, rest.find_first_of(" \t\r\n"));
  }
  return {};
}

void ReadScontrolNode(std::string_view entry, RecordSink& sink) {
  // CPUEfctv leaves out the cores that are kept for the system.
  const Number cpus = ParseInteger(NodeSetting(entry, "CPUEfctv=")).Or(ParseInteger(NodeSetting(entry, "CPUTot=")));
  const Number mebibytes = ParseInteger(NodeSetting(entry, "RealMemory="));
  if (!cpus || !mebibytes) {
    sink.Reject(entry, "a node has no CPUTot or no RealMemory");
    return;
  }
  const Number reserved = ParseInteger(NodeSetting(entry, "MemSpecLimit=")).OrZero();
  const auto count = [&](std::string_view key) { return ParseInteger(NodeSetting(entry, key)).IfPositive(); };
  const Number cores = count("Sockets=") * count("CoresPerSocket=");
  ListedNode node{.host = std::string(NodeSetting(entry, "NodeName=")),
                  .cpus = cpus,
                  // RealMemory is 1 where the site does not schedule memory.
                  .mem_bytes = mebibytes > 1 ? ((mebibytes - reserved) * kMiB).IfPositive() : Number(),
                  .gpus = CountGresGpus(NodeSetting(entry, "Gres=")).OrZero(),
                  .threads_per_core = CpusPerCore(count("CPUTot=").Or(cpus), cores, count("ThreadsPerCore="))};
  for (const std::string_view partition : SplitList(NodeSetting(entry, "Partitions="))) {
    node.partition = partition;
    sink.AcceptNode(node);
  }
}

void ReadScontrolNodes(std::string_view text, RecordSink& sink) {
  const char* entry = nullptr;
  while (!text.empty()) {
    const std::string_view line = TakeLine(text);
    if (!OpensScontrolNode(line)) continue;
    if (entry) ReadScontrolNode({entry, line.data()}, sink);
    entry = line.data();
  }
  if (entry) ReadScontrolNode({entry, text.data()}, sink);
}

// slurm.conf has lines that start alike.
bool OpensScontrolNodes(const InputHead& head) {
  constexpr std::size_t kFarthestCpus = 512;
  return OpensScontrolNode(FirstLine(head.text)) && Contains(head.text.substr(0, kFarthestCpus), "CPUTot=");
}

bool ContinuesScontrolNode(std::string_view line) {
  line = Trim(line);
  return Contains(line.substr(0, line.find(' ')), "=") && IsLetter(line.front()) && !line.starts_with("JobId=");
}

std::unique_ptr<Splitter> OpenScontrolNodes(const InputHead& /*head*/) {
  return SplitBetweenRecords(
      RecordsOfLines(OpensScontrolNode, ContinuesScontrolNode),
      [](std::string_view text) { return LastRecordStart(text, OpensScontrolNode); },
      [](std::string_view text, bool, RecordSink& sink) { ReadScontrolNodes(text, sink); });
}

}  // namespace

const Format kScontrolNodesFormat{"scontrol show node", {"nodename="}, OpensScontrolNodes, OpenScontrolNodes};

}  // namespace effarchive
