#include "parsers/summary/line.h"

#include "base/strings.h"
#include "parsers/pbs/values.h"
#include "parsers/text/cells.h"
#include "parsers/text/scan.h"

namespace effarchive::summary {
namespace {

constexpr std::size_t kLongestHeading = 100;
constexpr std::size_t kLongestLineOfValues = 4096;

// The size of a frame's character at the front of `text`: Unicode's box-drawing and block ones too.
std::size_t FrameSize(std::string_view text) {
  if (text.starts_with("\xE2\x94") || text.starts_with("\xE2\x95") || text.starts_with("\xE2\x96")) return 3;
  return StartsWithOneOf(text, "#*>|+-=_~! \t\r") ? 1 : 0;
}

std::string_view WithoutFrame(std::string_view line) {
  line = Trim(line);
  if (line.empty() || IsLetter(line.front())) return line;
  const char frame = line.front();
  // A tag such as `[epilog]` may start every line.
  if (const std::size_t close = line.find("] "); frame == '[' && close != std::string_view::npos) {
    line.remove_prefix(close + 1);
  }
  while (const std::size_t size = FrameSize(line)) line.remove_prefix(std::min(size, line.size()));
  if (frame == '\xE2') return Trim(line.substr(0, line.find(frame)));
  while (frame != '>' && line.ends_with(frame)) line.remove_suffix(1);
  return Trim(line);
}

Side SideOf(std::string_view words) {
  if (Mentions(words, "used usage consumed")) return Side::kUsed;
  return Mentions(words, "request limit asked alloc list") ? Side::kAsked : Side::kUnsaid;
}

// `cput=00:00:21,mem=4160kb`, or the same with blanks, and with any words before it.
bool ReadResourceList(std::string_view line, Side side, std::vector<Item>& items) {
  const std::size_t first = line.find('=');
  if (first == std::string_view::npos || first == 0 || line[first - 1] == ' ') return false;
  const std::string_view lead = line.substr(0, line.substr(0, first).find_last_of(" \t:") + 1);
  const std::string_view list = line.substr(lead.size());
  if (!Mentions(list, "cput= walltime= mem= ncpus= nodes= select= procs= gpus= cpu= cpupercent= energy_used=")) {
    return false;
  }
  const bool names_resources = Mentions(lead, "resource rsrc limit tres");
  if (!lead.empty() && !names_resources && SideOf(lead) == Side::kUnsaid) return false;
  if (SideOf(lead) != Side::kUnsaid) side = SideOf(lead);
  if (side == Side::kUnsaid || (names_resources && SideOf(lead) == Side::kUnsaid)) {
    const bool is_usage = Contains(list, "cput=") && Contains(list, "walltime=") && Contains(list, "mem=") &&
                          !Mentions(list, "nodes= select=") && Mentions(list, "vmem= kb");
    if (!is_usage && !names_resources) return false;
    side = is_usage ? Side::kUsed : Side::kAsked;
  }
  if (side == Side::kAsked && (list.starts_with("cpu=") || Contains(list, ",cpu="))) {
    items.push_back({{Field::kTres}, lead, list});
    return true;
  }
  for (const std::string_view word : SplitList(list, ' ')) {
    for (std::string_view entry : SplitList(word)) {
      if (!Contains(entry, "=")) continue;
      const std::string_view name = TakeUntil(entry, '=');
      items.push_back({{side == Side::kUsed ? Field::kUsedEntry : Field::kAskedEntry}, name, entry});
    }
  }
  return true;
}

// The first `:` or `=` that is no part of a clock and stands outside brackets.
std::size_t FindSeparator(std::string_view text) {
  int depth = 0;
  for (std::size_t at = 0; at < text.size(); ++at) {
    const char c = text[at];
    if (c > '=' || !IsOneOf(c, "():=")) continue;
    depth += c == '(' ? 1 : c == ')' && depth > 0 ? -1 : 0;
    const bool is_in_clock = at > 0 && IsDigit(text[at - 1]) && at + 1 < text.size() && IsDigit(text[at + 1]);
    if (depth == 0 && (c == '=' || (c == ':' && !is_in_clock))) return at;
  }
  return std::string_view::npos;
}

// Where a further label starts in what follows one; the text's size if none does.
std::size_t NextLabelStart(std::string_view text, Field field) {
  const std::string_view before = text.substr(0, FindSeparator(text));
  if (before.size() == text.size()) return text.size();
  const std::string_view words = WithoutTrailing(before, " \t.");
  std::size_t gap = 0;
  for (const std::string_view mark : {"  ", "\t", ", ", "; ", " | "}) {
    if (const std::size_t at = words.rfind(mark); at != std::string_view::npos) gap = std::max(gap, at + mark.size());
  }
  if (gap > 0 && (field != Field::kName || FindLabel(Trim(before.substr(gap))).field != Field::kNone)) return gap;
  // With one blank between, only a label that is known tells. It may follow any of a name's words.
  const bool is_key = text[before.size()] == '=';
  if (is_key && field == Field::kNone && FindLabel(words).field != Field::kNone) return 0;
  for (std::size_t blank = words.find(' '); blank != std::string_view::npos; blank = words.find(' ', blank + 1)) {
    const Field next = FindLabel(Trim(words.substr(blank))).field;
    if (field != Field::kName) return next == Field::kNone ? text.size() : blank + 1;
    if (next == Field::kSession || (is_key && next == Field::kState)) return blank + 1;
  }
  return text.size();
}

// `User/Group: u1/g1`, or `CPUs Requested / Allocated: 4 / 8`.
bool ReadPair(std::string_view name, std::string_view value, std::vector<Item>& items) {
  std::string_view second_name = name;
  const std::string_view first_name = Trim(TakeUntil(second_name, '/'));
  second_name = Trim(second_name);
  const Label first = FindLabel(first_name);
  if (second_name.empty() || first.field == Field::kNone) return false;
  Label second = FindLabel(second_name);
  if (const std::size_t blank = first_name.rfind(' ');
      second.field == Field::kNone && blank != std::string_view::npos) {
    second = FindLabel(std::string(first_name.substr(0, blank + 1)).append(second_name));
  }
  if (second.field == Field::kNone) return false;
  items.push_back({first, name, Trim(TakeUntil(value, '/'))});
  items.push_back({second, name, Trim(value)});
  return true;
}

// `02:00:00 (Timelimit=1-00:00:00)`, `00:00:05 (efficiency: 56.58%)`, `FAILED (exit code 7)`
void ReadRemark(Field field, std::string_view value, std::vector<Item>& items) {
  if (!value.ends_with(')')) return;
  TakeUntil(value, '(');
  std::string_view remark = TakeUntil(value, ')');
  if (remark.empty()) return;
  const std::size_t size =
      std::ranges::find_if(remark, [](char c) { return IsDigit(c) || IsOneOf(c, ":="); }) - remark.begin();
  if (size == remark.size()) return;
  const std::string_view name = Trim(remark.substr(0, size));
  remark.remove_prefix(IsDigit(remark[size]) ? size : size + 1);
  Label label = FindLabel(name);
  if (field == Field::kCpuTime && EqualsIgnoringCase(name, "efficiency")) label = {Field::kCpuShare};
  if (EqualsIgnoringCase(name, "requested") || EqualsIgnoringCase(name, "limit")) {
    if (field == Field::kElapsed || field == Field::kWalltime) label = {Field::kTimeLimit};
  }
  if (label.field != Field::kExitCode && label.field != Field::kTimeLimit && label.field != Field::kCpuShare) return;
  items.push_back({{label.field}, name, Trim(remark)});
}

// `Memory: Requested(8gb), Used(2gb)`
void ReadBothSides(std::string_view name, std::string_view value, std::vector<Item>& items) {
  for (std::string_view part : SplitList(value)) {
    const Side side = SideOf(TakeUntil(part, '('));
    const Label label = FindLabel(name, side);
    if (side != Side::kUnsaid && label.field != Field::kNone) items.push_back({label, name, TakeUntil(part, ')')});
  }
}

void ReadLabelledValue(std::string_view name, Label label, std::string_view value, std::vector<Item>& items) {
  if (label.field != Field::kName) value = WithoutTrailing(value, ",;| ");
  if (std::string_view key = name; Consume(key, "resources_used.")) {
    items.push_back({{Field::kUsedEntry}, key, value});
  } else if (Consume(key, "Resource_List.")) {
    items.push_back({{Field::kAskedEntry}, key, value});
  } else if (value.starts_with("Requested(")) {
    ReadBothSides(name, value, items);
  } else if (label.field != Field::kNone) {
    if (label.field == Field::kNodes && !value.empty() && IsLetter(value.front())) label.field = Field::kHosts;
    items.push_back({label, name, value});
    if (label.field != Field::kName) ReadRemark(label.field, value, items);
  } else if (Contains(name, "/")) {
    ReadPair(name, value, items);
  }
}

// Says whether the line has a label at all.
bool ReadLabelledValues(std::string_view line, Side side, std::vector<Item>& items) {
  bool has_label = false;
  for (std::size_t separator = 0; (separator = FindSeparator(line)) != std::string_view::npos; has_label = true) {
    const std::string_view name = WithoutTrailing(line.substr(0, separator), " \t.");
    const Label label = FindLabel(name, side);
    line = Trim(line.substr(separator + 1));
    const std::size_t next = NextLabelStart(line, label.field);
    ReadLabelledValue(name, label, Trim(line.substr(0, next)), items);
    line = Trim(line.substr(next));
  }
  return has_label;
}

// `Cores     4`, `Cores | 4` or `Cores ..... 4`, but not a table's header.
void ReadSpacedValue(std::string_view line, Side side, std::vector<Item>& items) {
  const auto find_gap = [](std::string_view text) {
    return std::min({text.find("  "), text.find(".."), text.find_first_of("\t|"), text.size()});
  };
  const std::string_view name = Trim(line.substr(0, find_gap(line)));
  const std::string_view value = line.substr(std::min(line.find_first_not_of(" \t|.", name.size()), line.size()));
  const Label label = FindLabel(name, side);
  const bool is_value =
      label.field == Field::kState ? ParseState(value) != State::kUnknown : std::ranges::any_of(value, IsDigit);
  if (is_value && find_gap(value) == value.size()) ReadLabelledValue(name, label, value, items);
}

// `MAX_MEM=8G`, as `env` and `set -x` print it.
bool SetsVariable(std::string_view line) {
  const std::size_t end =
      std::ranges::find_if(line, [](char c) { return (c < 'A' || c > 'Z') && c != '_'; }) - line.begin();
  return line.substr(end).starts_with('=');
}

// The id in `Job 123 summary`, `Statistics for job 123` or `Job Resource Usage Summary for 123.head`.
std::string_view IdInTitle(std::string_view title) {
  Cells words;
  SplitWords(title, words);
  for (std::size_t i = 1; i < words.size(); ++i) {
    const std::string_view id = words[i].substr(0, words[i].find_last_not_of(":,.)") + 1);
    const std::string before = " " + Lowercase(words[i - 1].substr(0, words[i - 1].find(':'))) + " ";
    const bool is_id = !id.empty() && IsDigit(id.front()) &&
                       (id.find_first_not_of("0123456789_") == std::string_view::npos || NamesPbsServer(id));
    if (is_id && Contains(" job for id jobid ", before)) return id;
  }
  return {};
}

// The time in `Resource Usage on 2025-06-02 00:24:42:`, or in `Begin PBS Epilogue DATE EPOCH`.
std::string_view StampInTitle(std::string_view title) {
  for (const std::string_view mark : {"Usage on ", "Epilogue ", "Epilog "}) {
    const std::size_t at = title.find(mark);
    if (at == std::string_view::npos || !Contains(title, ":")) continue;
    const std::string_view last_word = title.substr(title.rfind(' ') + 1);
    if (last_word.size() == 10 && ParseInteger(last_word)) return last_word;
    return title.substr(0, title.find_last_not_of(':') + 1).substr(std::min(at + mark.size(), title.size() - 1));
  }
  return {};
}

bool ReadTitle(std::string_view line, std::vector<Item>& items) {
  if (!Mentions(line, "job resource epilog slurm pbs") || line.starts_with("End ")) return false;
  // A sentence is none.
  constexpr std::size_t kMostWordsBeforeFigure = 7;
  Cells words;
  SplitWords(line.substr(0, line.find_first_of("0123456789(")), words);
  const std::size_t slash = line.find('/');
  const bool has_path = slash != std::string_view::npos && !StartsWithOneOf(line.substr(slash + 1), "0123");
  if (words.size() > kMostWordsBeforeFigure || has_path || Contains(line, ", ") ||
      line.find_first_of("\t=`") != std::string_view::npos) {
    return false;
  }
  const std::string_view id = IdInTitle(line);
  const bool is_banner = !id.empty() && (NamesPbsServer(id) || Contains(line, " for user "));
  if (!is_banner && !Mentions(line, "summary statistics usage report efficiency epilog feedback accounting utili")) {
    return false;
  }
  if (!id.empty()) items.push_back({{Field::kTitleId}, line.substr(0, 0), id});
  if (const std::string_view stamp = StampInTitle(line); !stamp.empty()) {
    items.push_back({{Field::kPrintedAt}, line.substr(0, 0), stamp});
  }
  return true;
}

// `Resources used:`, `REQUESTED`
Side SideOfHeading(std::string_view line) {
  if (std::ranges::any_of(line, IsDigit) || FindSeparator(line) < line.size() - 1) return Side::kUnsaid;
  if (std::ranges::count(line, ' ') > 1 && !Mentions(line, "resource")) return Side::kUnsaid;
  const bool is_used = Mentions(line, "used consumed");
  if (is_used == Mentions(line, "requested allocated")) return Side::kUnsaid;
  return is_used ? Side::kUsed : Side::kAsked;
}

}  // namespace

bool Mentions(std::string_view text, std::string_view words) {
  while (!words.empty()) {
    if (FindIgnoringCase(text, TakeUntil(words, ' ')) != std::string_view::npos) return true;
  }
  return false;
}

bool NamesPbsServer(std::string_view id) {
  const bool is_step = id.ends_with(".batch") || id.ends_with(".extern") || id.ends_with(".out");
  return Contains(id, ".") && std::ranges::any_of(id, IsLetter) && !is_step && !Contains(id, " ") && ParsePbsId(id);
}

Line ReadLine(std::string_view line, Above above, std::span<const SiteLine> site_lines, std::vector<Item>& items) {
  using enum Line::Kind;
  const std::string_view text = WithoutFrame(line);
  if (text.empty() || (text.starts_with('(') && text.ends_with(')'))) return {kGap};
  if (text.size() > kLongestLineOfValues) return {kText, {}, text};
  for (const SiteLine& site_line : site_lines) {
    if (site_line.Match(text, items) || site_line.Match(line, items)) return {kValues, {}, text};
  }
  const std::size_t before = items.size();
  // GNU time's report is of one command, and not of the job that a script has named above it.
  if (SetsVariable(text) || text.starts_with("Command being timed")) return {kText, {}, text};
  const bool has_label = ReadResourceList(text, above.side, items) || ReadLabelledValues(text, above.side, items);
  if (!has_label && above.has_title) ReadSpacedValue(text, above.side, items);
  if (items.size() > before) {
    const bool is_title = items.back().label.field == Field::kPrintedAt && Mentions(text, "epilog");
    return {is_title ? kTitle : kValues, {}, text};
  }
  if (text.size() <= kLongestHeading) {
    if (const Side own = SideOfHeading(text); own != Side::kUnsaid) return {kHeading, own, text};
    if (ReadTitle(text, items)) return {kTitle, {}, text};
  }
  if (has_label) return {kOtherLabel, {}, text};
  // `--- GPU Metrics ---`
  const bool is_framed = Trim(line).size() > text.size() + 3 && !Trim(line).ends_with(text);
  return {is_framed ? kGap : kText, {}, text};
}

}  // namespace effarchive::summary
