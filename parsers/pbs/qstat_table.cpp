// qstat's two tables. An id can overflow its column and a name can hold blanks, so a row is read by its words.
//
//   plain:  Job id  Name  User  Time Use  S  Queue
//   -a:     Job ID  Username  Queue  Jobname  SessID  NDS  TSK  Memory  Time  S  Time  [hosts] [comment]

#include <span>

#include "base/strings.h"
#include "parsers/pbs/formats.h"
#include "parsers/pbs/job_reader.h"
#include "parsers/pbs/states.h"
#include "parsers/pbs/values.h"
#include "parsers/text/cells.h"
#include "parsers/text/lines.h"
#include "parsers/text/splitters.h"

namespace effarchive {
namespace {

using TableWords = std::span<const std::string_view>;

// Pro ends a cell that it has cut with a star, and Torque starts a name that it has cut with dots.
std::string_view WholeCell(std::string_view cell) {
  return cell == "--" || cell.ends_with('*') || cell.starts_with("...") ? "" : cell;
}

// The cell that spans these words.
std::string_view WholeCell(TableWords words) {
  return words.empty() ? "" : WholeCell(Spanning(words.front(), words.back()));
}

// Torque also cuts without a sign, which only the form of the value shows.
std::string_view CellIf(bool is_whole, std::string_view cell) { return is_whole ? WholeCell(cell) : ""; }

bool IsFigureCell(std::string_view cell) { return cell == "--" || cell == "*" || IsDigit(cell.front()); }

// Tells a row from the hosts and the comment below one, and from a server's name or a date above the table.
bool StartsTableRow(std::string_view line) {
  line = Trim(line);
  const std::string_view id = line.substr(0, line.find_first_of(" \t"));
  if (id.empty() || !IsDigit(id.front()) || id.ends_with(':') || Contains(id, "/")) return false;
  return id.ends_with('*') || (ParsePbsId(id) && (Contains(id, ".") || id.size() < line.size()));
}

// In the wide table the state follows five figures. Its index, or 0 in a row of another form.
std::size_t FindWideState(TableWords words) {
  constexpr std::size_t kFigures = 5, kFirstPlace = 3 + kFigures;
  for (std::size_t at = kFirstPlace; at < words.size(); ++at) {
    const TableWords figures = words.subspan(at - kFigures, kFigures);
    if (ParsePbsStateLetter(words[at]) && std::ranges::all_of(figures, IsFigureCell)) return at;
  }
  return 0;
}

// Two parts are hours and minutes here, where everywhere else they are minutes and seconds.
void SetTableTime(PbsAttribute attribute, std::string_view cell, PbsAttributes& attributes) {
  const auto colons = std::ranges::count(cell, ':');
  if (colons == 0 || !ParsePbsDuration(cell)) return;
  attributes.Rewrite(attribute, [&](std::string& time) { time.append(cell).append(colons == 1 ? ":00" : ""); });
}

class QstatTableParser {
 public:
  explicit QstatTableParser(RecordSink& sink) : reader_(Source::kQstatTable, StampReader(Zone()), sink), sink_(sink) {}

  void Parse(std::string_view text) {
    while (!text.empty()) {
      const std::string_view line = TakeLine(text);
      if (!StartsTableRow(line)) continue;
      SplitWords(line, words_);
      PbsAttributes& attributes = reader_.Begin(words_.front(), line);
      if (const std::size_t state = FindWideState(words_)) {
        ReadWideRow(words_, state, attributes);
        TakeHostLines(text, attributes);
      } else if (!ReadPlainRow(words_, attributes)) {
        sink_.Reject(line, "a row of qstat's table should have all of its columns; it may be cut short");
        continue;
      }
      reader_.AcceptListed();
    }
  }

 private:
  static bool ReadPlainRow(TableWords words, PbsAttributes& attributes) {
    using enum PbsAttribute;
    constexpr std::size_t kAfterName = 4;
    if (words.size() <= kAfterName) return false;
    const TableWords last = words.last(kAfterName);
    if (!IsFigureCell(last[1]) || !ParsePbsStateLetter(last[2])) return false;
    attributes.Set(kName, WholeCell(words.subspan(1, words.size() - 1 - kAfterName)));
    attributes.Set(kUser, WholeCell(last[0]));
    attributes.Set(kUsedCpuTime, CellIf(std::ranges::count(last[1], ':') == 2 && ParsePbsDuration(last[1]), last[1]));
    attributes.Set(kState, last[2]);
    attributes.Set(kQueue, WholeCell(last[3]));
    return true;
  }

  static void ReadWideRow(TableWords words, std::size_t state, PbsAttributes& attributes) {
    using enum PbsAttribute;
    attributes.Set(kUser, WholeCell(words[1]));
    attributes.Set(kQueue, WholeCell(words[2]));
    attributes.Set(kName, WholeCell(words.first(state - 5).subspan(3)));
    attributes.Set(kNodeCount, WholeCell(words[state - 4]));
    attributes.Set(kCpus, WholeCell(words[state - 3]));
    const std::string_view memory = words[state - 2];
    attributes.Set(kMemory, CellIf(IsLetter(memory.back()), memory));
    SetTableTime(kTimeLimit, words[state - 1], attributes);
    attributes.Set(kState, words[state]);

    const TableWords rest = words.subspan(state + 1);
    if (!rest.empty()) SetTableTime(kUsedTime, rest[0], attributes);
    if (rest.size() > 1 && Contains(rest[1], "/")) attributes.Set(kExecHost, rest[1]);
  }

  // With -n the hosts are on indented lines below the row, wrapped anywhere. A comment, unlike them, has blanks.
  static void TakeHostLines(std::string_view& text, PbsAttributes& attributes) {
    const auto take_part = [&]() -> std::string_view {
      std::string_view rest = text;
      const std::string_view line = TakeLine(rest);
      const std::string_view part = Trim(line);
      if (part.data() == line.data() || Contains(part, " ") || part == "--") return {};
      text = rest;
      return part;
    };
    const std::string_view first = take_part();
    if (!Contains(first, "/")) return;
    attributes.Rewrite(PbsAttribute::kExecHost, [&](std::string& hosts) {
      for (std::string_view part = first; !part.empty(); part = take_part()) hosts += part;
    });
  }

  PbsJobReader reader_;
  RecordSink& sink_;
  Cells words_;
};

bool IsTableHeader(std::string_view line) {
  if (!EqualsIgnoringCase(Trim(line).substr(0, 7), "job id ")) return false;
  const std::string header = Lowercase(Trim(line));
  return (Contains(header, " nds ") && Contains(header, " tsk ") && Contains(header, " memory ")) ||
         (Contains(header, " user ") && header.ends_with(" s queue"));
}

// A row, the rule above it, or the hosts and the comment below it.
bool IsOfTable(std::string_view line) {
  const bool is_below_row = line.starts_with(' ') && !Contains(line, ": ") && !Contains(Lowercase(line), "job");
  return StartsTableRow(line) || line.find_first_not_of("- ") == std::string_view::npos || is_below_row;
}

bool IsSurelyTableRow(std::string_view line) {
  if (!StartsTableRow(line)) return false;
  Cells words;
  SplitWords(line, words);
  const bool is_plain = words.size() > 4 && ParsePbsStateLetter(words.end()[-2]) && IsFigureCell(words.end()[-3]);
  return is_plain || FindWideState(words) > 0;
}

std::unique_ptr<Splitter> OpenQstatTable(const InputHead& /*head*/) {
  const auto starts_full_row = [](std::string_view line) { return StartsTableRow(line) && Contains(Trim(line), " "); };
  return SplitBetweenRecords(
      {[](std::string_view text) { return MeasureLines(text, IsOfTable); }, IsSurelyTableRow},
      [=](std::string_view text) { return LastRecordStart(text, starts_full_row); },
      [](std::string_view text, bool, RecordSink& sink) { QstatTableParser(sink).Parse(text); });
}

}  // namespace

const Format kQstatTableFormat{"qstat table", {"job id "}, OpensWith<IsTableHeader>, OpenQstatTable};

}  // namespace effarchive
