#include <algorithm>
#include <optional>

#include "model/error.h"
#include "model/host_list.h"
#include "parsers/site/formats.h"
#include "parsers/slurm/tres.h"
#include "parsers/text/cells.h"
#include "parsers/text/opening.h"
#include "parsers/text/splitters.h"

namespace effarchive {
namespace {

constexpr std::string_view kSinfoHint = "run: sinfo -N -o '%N|%R|%c|%m|%Z|%G'";

class SinfoLayout {
 public:
  explicit SinfoLayout(std::string_view header) {
    // Commas cannot part the cells, since lists of hosts and of resources hold them.
    if (const std::size_t at = header.find_first_of("|;\t"); at != std::string_view::npos) {
      delimiter_ = header.substr(at, 1);
    }
    names_ = Split(header);
  }

  Cells Split(std::string_view line) const {
    Cells cells;
    if (delimiter_.empty()) {
      SplitWords(line, cells);
    } else {
      SplitCells(line, delimiter_, cells);
    }
    std::ranges::transform(cells, cells.begin(), Trim);
    return cells;
  }

  bool Has(std::string_view name) const { return std::ranges::count(names_, name) > 0; }

  // The last of that name: with %all, the second PARTITION is the one without the default's star.
  std::string_view Get(const Cells& cells, std::string_view name) const {
    const auto index = static_cast<std::size_t>(names_.rend() - std::find(names_.rbegin(), names_.rend(), name));
    return index > 0 && index <= cells.size() ? cells[index - 1] : std::string_view();
  }

 private:
  std::string_view delimiter_;
  Cells names_;
};

bool IsSinfoHeader(std::string_view line) {
  // A script that prints such a header has it in quotes.
  if (!Contains(line, "PARTITION") || line.find_first_of("\"'") != std::string_view::npos) return false;
  const SinfoLayout layout(line);
  const bool tells_of_nodes = layout.Has("AVAIL") || layout.Has("CPUS") || layout.Has("MEMORY");
  return layout.Has("PARTITION") && tells_of_nodes && !layout.Has("JOBID") && !layout.Has("NAME");
}

void ReadSinfoRow(const SinfoLayout& layout, std::string_view line, RecordSink& sink) {
  const Cells cells = layout.Split(line);
  const std::string_view cpus = layout.Get(cells, "CPUS");
  const std::string_view memory = layout.Get(cells, "MEMORY");
  if (cpus.ends_with('+') || memory.ends_with('+')) {
    throw Error("sinfo has put nodes of different sizes on one line", std::string(kSinfoHint));
  }
  const std::string_view host_list = layout.Get(cells, layout.Has("NODELIST") ? "NODELIST" : "HOSTNAMES");
  const Number count = ParseInteger(layout.Get(cells, "NODES"));
  if (count == 0 || cpus == "0") return;  // A partition without nodes.
  const auto hosts = ExpandHostList(host_list);
  if (!hosts || hosts->empty() || (count && count != std::ssize(*hosts))) {
    sink.Reject(line, "NODELIST is cut short or is not a list of hosts");
    return;
  }
  if (!ParseInteger(cpus) || (layout.Has("MEMORY") && !ParseInteger(memory))) {
    sink.Reject(line, "CPUS or MEMORY is not a whole number");
    return;
  }

  const std::string_view shape = layout.Get(cells, "S:C:T");
  const Number mebibytes = ParseInteger(memory);
  std::string_view partition = layout.Get(cells, "PARTITION");
  if (partition.ends_with('*')) partition.remove_suffix(1);
  ListedNode node{.partition = std::string(partition),
                  .cpus = ParseInteger(cpus),
                  .mem_bytes = mebibytes > 1 ? mebibytes * kMiB : Number(),
                  .gpus = layout.Has("GRES") ? Number(CountGresGpus(layout.Get(cells, "GRES")).OrZero()) : Number(),
                  .threads_per_core =
                      ParseInteger(layout.Get(cells, "THREADS")).Or(ParseInteger(shape.substr(shape.rfind(':') + 1)))};
  for (const std::string& host : *hosts) {
    node.host = host;
    sink.AcceptNode(node);
  }
}

void ReadSinfo(std::string_view text, RecordSink& sink) {
  text = FromOpeningLine(text, IsSinfoHeader).value_or("");
  const std::string_view header = TakeLine(text);
  const SinfoLayout layout(header);
  if (!layout.Has("CPUS") || !(layout.Has("NODELIST") || layout.Has("HOSTNAMES"))) {
    throw Error("this form of sinfo does not give the nodes' names and CPUs", std::string(kSinfoHint));
  }
  while (!text.empty()) {
    const std::string_view line = TakeLine(text);
    if (!Trim(line).empty() && line != header) ReadSinfoRow(layout, line, sink);
  }
}

}  // namespace

const Format kSinfoFormat{
    "sinfo",
    [](const InputHead& head) { return FromOpeningLine(head.text, IsSinfoHeader).has_value(); },
    [](const InputHead& /*head*/) { return KeepWhole(ReadSinfo); },
};

}  // namespace effarchive
