#include <fmt/format.h>

#include <algorithm>

#include "base/error.h"
#include "base/quantity.h"
#include "base/values.h"
#include "model/host_list.h"
#include "parsers/site/formats.h"
#include "parsers/site/threads.h"
#include "parsers/slurm/tres.h"
#include "parsers/text/cells.h"
#include "parsers/text/scan.h"
#include "parsers/text/splitters.h"

namespace effarchive {
namespace {

constexpr std::string_view kSinfoHint = "run: sinfo -N -o '%N|%R|%c|%m|%z|%G|%l'";

class SinfoLayout {
 public:
  explicit SinfoLayout(std::string_view header) {
    if (const std::size_t at = header.find_first_of("|;\t,"); at != std::string_view::npos) {
      delimiter_ = header.substr(at, 1);
    }
    names_ = Split(header, header_storage_);
  }

  // A spreadsheet may have quoted them, and then they point into `storage`.
  Cells Split(std::string_view line, std::string& storage) const {
    Cells cells;
    if (delimiter_.empty()) {
      SplitWords(line, cells);
    } else if (!SplitQuotedCells(line, delimiter_, storage, cells)) {
      SplitCells(line, delimiter_, cells);
    }
    std::ranges::transform(cells, cells.begin(), Trim);
    return cells;
  }

  // REASON adds words at a row's end. Further commas are those of a list, and shift all that follows it.
  bool Fits(const Cells& cells) const {
    return delimiter_ == "," ? cells.size() == names_.size() : cells.size() >= names_.size();
  }

  bool DescribesNodes() const { return Has("CPUS") && (Has("NODELIST") || Has("HOSTNAMES")); }
  bool IsDelimited() const { return !delimiter_.empty(); }
  bool Has(std::string_view name) const { return Find(name) != names_.rend(); }

  std::string_view Get(const Cells& cells, std::string_view name) const {
    const auto index = static_cast<std::size_t>(names_.rend() - Find(name));
    return index > 0 && index <= cells.size() ? cells[index - 1] : std::string_view();
  }

  std::string_view Hosts(const Cells& cells) const { return Get(cells, Has("NODELIST") ? "NODELIST" : "HOSTNAMES"); }

 private:
  // The last of that name: with %all, the second PARTITION is the one without the default's star.
  Cells::const_reverse_iterator Find(std::string_view name) const {
    return std::find_if(names_.rbegin(), names_.rend(), [&](auto one) { return EqualsIgnoringCase(one, name); });
  }

  std::string_view delimiter_;
  std::string header_storage_;
  Cells names_;
};

// pandas saves a column that has a gap as `32.0`.
Number ParseSinfoNumber(std::string_view cell) {
  if (cell.ends_with(".0")) cell.remove_suffix(2);
  return ParseInteger(cell);
}

bool IsSinfoHeader(std::string_view line) {
  if (FindIgnoringCase(line, "partition") == std::string_view::npos || Contains(line, ": ")) return false;
  // A script that prints such a header has it in quotes.
  const bool is_of_script = line.find_first_of("\"'") != std::string_view::npos && !line.starts_with('"');
  if (is_of_script) return false;
  const SinfoLayout layout(line);
  // In other letters than sinfo's own, these words are more often a job's output than a header.
  if (!Contains(line, "PARTITION") && !(layout.IsDelimited() && layout.Has("NODELIST"))) return false;
  const bool tells_of_nodes = layout.Has("AVAIL") || layout.Has("CPUS") || layout.Has("MEMORY");
  return layout.Has("PARTITION") && tells_of_nodes && !layout.Has("JOBID") && !layout.Has("JOBIDRAW") &&
         !layout.Has("NAME");
}

Number ReadCpusPerCore(const SinfoLayout& layout, const Cells& cells, RecordSink& sink) {
  std::string_view shape = layout.Get(cells, "S:C:T");
  const auto take = [&](std::string_view column) {
    return ParseSinfoNumber(layout.Get(cells, column)).Or(ParseSinfoNumber(TakeUntil(shape, ':')));
  };
  const Number sockets = take("SOCKETS"), cores_per_socket = take("CORES"), threads = take("THREADS");
  const Number cores = sockets * cores_per_socket;
  const Number cpus_per_core = CpusPerCore(ParseSinfoNumber(layout.Get(cells, "CPUS")), cores, threads);
  if (cpus_per_core > 1 && !cores) {
    sink.Warn(
        fmt::format("it does not say whether CPUS counts cores or threads, so threads are assumed; {}", kSinfoHint));
  }
  return cpus_per_core;
}

// sinfo prints `30:00`, `2:00:00`, `7-00:00:00` or `infinite`. What a narrow column has cut is none of those.
Number ReadTimeLimit(std::string_view cell) {
  const bool is_whole =
      std::ranges::count(cell, ':') >= (Contains(cell, "-") ? 2 : 1) && cell.rfind(':') + 3 == cell.size();
  return is_whole ? ParseDuration(cell).IfPositive() : Number();
}

// `room` is the number of hosts that the listing may still name.
void ReadSinfoRow(const SinfoLayout& layout, std::string_view line, std::int64_t& room, RecordSink& sink) {
  std::string storage;
  const Cells cells = layout.Split(line, storage);
  const std::string_view cpus = layout.Get(cells, "CPUS");
  const std::string_view memory = layout.Get(cells, "MEMORY");
  if (cpus.ends_with('+') || memory.ends_with('+')) {
    throw Error("sinfo has put nodes of different sizes on one line", std::string(kSinfoHint));
  }
  const std::string_view host_list = layout.Hosts(cells);
  const Number count = ParseSinfoNumber(layout.Get(cells, "NODES"));
  if (count == 0 || cpus == "0") return;  // A partition without nodes.
  std::string_view partition = layout.Get(cells, "PARTITION");
  if (!layout.Fits(cells) || partition.empty())
    return sink.Reject(line, "the row does not fit the columns of its header");
  const Number listed = CountHosts(host_list);
  if (listed > room) {
    throw Error(fmt::format("it lists over {} nodes, which is the limit", FormatCount(kMaxHostsInList)));
  }
  const auto hosts = ExpandHostList(host_list);
  if (!hosts || hosts->empty() || (count && count != listed)) {
    return sink.Reject(line, "NODELIST is cut short or is not a list of hosts");
  }
  if (!ParseSinfoNumber(cpus) || (layout.Has("MEMORY") && !ParseSinfoNumber(memory))) {
    return sink.Reject(line, "CPUS or MEMORY is not a whole number");
  }
  room -= *listed;

  const Number mebibytes = ParseSinfoNumber(memory);
  if (partition.ends_with('*')) partition.remove_suffix(1);
  ListedNode node{.partition = std::string(partition),
                  .cpus = ParseSinfoNumber(cpus),
                  .mem_bytes = mebibytes > 1 ? mebibytes * kMiB : Number(),
                  .gpus = layout.Has("GRES") ? Number(CountGresGpus(layout.Get(cells, "GRES")).OrZero()) : Number(),
                  .threads_per_core = ReadCpusPerCore(layout, cells, sink),
                  .time_limit_s = ReadTimeLimit(layout.Get(cells, "TIMELIMIT"))};
  for (const std::string& host : *hosts) {
    node.host = host;
    sink.AcceptNode(node);
  }
}

void ReadSinfo(std::string_view text, RecordSink& sink) {
  const std::string_view header = TakeLine(text);
  const SinfoLayout layout(header);
  if (!layout.DescribesNodes()) {
    throw Error("this form of sinfo does not give the nodes' names and CPUs", std::string(kSinfoHint));
  }
  for (std::int64_t room = kMaxHostsInList; !text.empty();) {
    const std::string_view line = TakeLine(text);
    if (!IsEmptyRow(line) && line != header) ReadSinfoRow(layout, line, room, sink);
  }
}

// Scripts print the plain form, which is of no use, for their own reasons.
bool OpensSinfo(const InputHead& head) {
  const std::string_view header = FirstLine(head.text);
  return IsSinfoHeader(header) && (!head.is_in_log || SinfoLayout(header).DescribesNodes());
}

std::unique_ptr<Splitter> OpenSinfo(const InputHead& head) {
  const auto header = std::make_shared<const std::string>(FirstLine(head.text));
  const auto is_row = [header, layout = std::make_shared<const SinfoLayout>(*header)](std::string_view line) {
    std::string storage;
    const Cells cells = layout->Split(line, storage);
    const auto is_number = [&](std::string_view name) {
      const std::string_view cell = layout->Get(cells, name);
      return !layout->Has(name) || ParseSinfoNumber(cell.substr(0, cell.find('+')));
    };
    const bool has_hosts = layout->Fits(cells) && std::ranges::any_of(layout->Hosts(cells), IsLetter) &&
                           !Contains(line, ": ") && layout->Hosts(cells).find_first_of("\"{") == std::string_view::npos;
    return layout->Has("CPUS") && has_hosts && is_number("CPUS") && is_number("MEMORY");
  };
  return KeepWhole(LinesThat(is_row), ReadSinfo);
}

}  // namespace

const Format kSinfoFormat{"sinfo", {"partition"}, OpensSinfo, OpenSinfo};

}  // namespace effarchive
