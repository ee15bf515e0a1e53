#include "parsers/site/processes.h"

#include <algorithm>
#include <cmath>
#include <optional>

#include "base/error.h"
#include "base/values.h"
#include "parsers/text/cells.h"
#include "parsers/text/lines.h"
#include "parsers/text/plain_text.h"

namespace effarchive {
namespace {

// Some locales write `0,2`.
Real ParseDecimal(std::string_view cell) {
  std::string number(cell);
  std::ranges::replace(number, ',', '.');
  const Real value = ParseReal(number);
  return value >= 0 && value < 1e12 ? value : std::nullopt;
}

// ps has `1-02:03:04` or `123:04`. top has `123:04.56`, and as that grows `1234:56`, `20,34` in hours, `123h` or `12d`.
Real ParseCpuTime(std::string_view cell) {
  if (std::ranges::count(cell, ':') == 2) return Divide(ParseDurationMs(cell), 1000);
  const Number whole = TakeDigits(cell);
  if (const Real seconds = ParseDecimal(cell.substr(cell.empty() ? 0 : 1));
      whole && seconds && StartsWithOneOf(cell, ":,"))
    return (OrNan(whole) * kMinute + *seconds) * (cell.front() == ',' ? kMinute : 1);
  return Divide(whole * (cell == "w" ? 7 * kDay : SecondsInUnit(cell)), 1);
}

// KiB, unless top has scaled it: `1.2g`.
Number ParseResident(std::string_view cell) {
  const std::size_t power = cell.empty() ? std::string_view::npos : std::string_view("kmgt").find(ToLower(cell.back()));
  const bool is_scaled = power != std::string_view::npos;
  const Real size = ParseDecimal(cell.substr(0, cell.size() - is_scaled));
  const double bytes = OrNan(size) * std::pow(1024, is_scaled ? power + 1 : 1);
  return bytes < 1e18 ? Number(std::llround(bytes)) : Number();
}

// The first word, without its folder, the branches of a tree, or the dash of a login shell.
std::string ProgramIn(std::span<const std::string_view> words) {
  const auto word = std::ranges::find_if(
      words, [](std::string_view one) { return one.find_first_not_of("\\_|`-+") != std::string_view::npos; });
  if (word == words.end()) return {};
  std::string_view name = *word;
  if (name.starts_with('[')) return std::string(name);
  if (Contains(name, "=")) return "?";  // A program has put its environment there.
  name = name.substr(0, name.find(':'));
  name.remove_prefix(name.rfind('/') + 1);
  Consume(name, "-");
  return std::string(name);
}

class ProcessTable {
 public:
  static std::optional<ProcessTable> Of(const Cells& words) {
    ProcessTable table;
    for (const std::string_view word : words) table.names_.push_back(Uppercase(word));
    const bool is_header =
        table.Has({"PID"}) && table.Has({"CMD", "COMMAND"}) && table.Has({"TIME", "TIME+", "%CPU", "C", "S", "STAT"});
    return is_header && std::ranges::none_of(words, [](auto word) { return IsDigit(word.front()); })
               ? std::optional(table)
               : std::nullopt;
  }

  bool IsOfTop() const { return Has({"TIME+"}) || (Has({"VIRT"}) && Has({"RES"})); }
  bool HasThreadIds() const { return Has({"LWP", "SPID", "TID"}); }

  // Nothing unless the cells fit their columns. Under `ps m`, a thread has a dash for its process.
  std::optional<ProcessRow> Read(Cells cells) const {
    // A day, such as `Mar 04`, is two words.
    if (const std::size_t start = Find({"START", "STARTED", "STIME"});
        start + 1 < cells.size() && cells[start].size() == 3 && IsLetter(cells[start][0]) &&
        ParseInteger(cells[start + 1]))
      cells.erase(cells.begin() + static_cast<std::ptrdiff_t>(start));
    const std::size_t command = Find({"CMD", "COMMAND"});
    if (cells.size() < names_.size() || (command + 1 < names_.size() && cells.size() > names_.size()))
      return std::nullopt;
    const auto cell = [&](std::initializer_list<std::string_view> names) {
      return Has(names) ? cells[Find(names)] : "";
    };
    const std::string_view state = cell({"S", "STAT"});
    ProcessRow row{
        .process = ParseInteger(cell({"PID"})),
        .parent = ParseInteger(cell({"PPID"})),
        .thread = ParseInteger(cell({"LWP", "SPID", "TID"})),
        .user = std::string(cell({"USER", "UID"})),
        .program = ProgramIn(std::span(cells).subspan(command, command + 1 < names_.size() ? 1 : std::dynamic_extent)),
        .state = StartsWithOneOf(state, "RSDTtZI") ? Uppercase(state).front() : '\0',
        .cpu_percent = ParseDecimal(Has({"%CPU"}) ? cell({"%CPU"}) : cell({"C"})),
        .cpu_s = ParseCpuTime(cell({"TIME", "TIME+"})),
        .resident_bytes = ParseResident(cell({"RSS", "RES"})),
        .thread_count = ParseInteger(cell({"NLWP", "NTH", "THCNT"})),
        .has_threads = Contains(state, "l"),
        .memory_mark = std::string(cell({"VIRT"})).append(" ").append(cell({"RES"})).append(" ").append(cell({"SHR"}))};
    row.is_of_kernel =
        row.program.starts_with('[') || row.parent == 2 || row.state == 'I' || cell({"VIRT", "VSZ", "SZ"}) == "0";
    const auto fits = [&](bool is_read, std::string_view text) { return is_read || text.empty() || text == "-"; };
    const bool is_row = fits(bool{row.process}, cell({"PID"})) && fits(row.state != 0, state) &&
                        fits(row.cpu_s.has_value(), cell({"TIME"})) &&
                        fits(row.cpu_percent.has_value(), cell({"%CPU", "C"}));
    return is_row && (row.process || row.state != 0) ? std::optional(std::move(row)) : std::nullopt;
  }

 private:
  std::size_t Find(std::initializer_list<std::string_view> names) const {
    return std::ranges::find_first_of(names_, names) - names_.begin();
  }
  bool Has(std::initializer_list<std::string_view> names) const { return Find(names) < names_.size(); }

  std::vector<std::string> names_;
};

// Under `ps m`, each thread follows the row of its process. Under `ps H`, it repeats that process's id.
void GiveThreadsTheirProcesses(ProcessSnapshot& snapshot) {
  std::vector<ProcessRow> rows;
  ProcessRow process;
  for (ProcessRow& row : snapshot.rows) {
    const bool repeats = row.process && row.process == process.process && !row.thread;
    snapshot.shows_threads |= !row.process || repeats;
    if (row.process) {
      process = rows.emplace_back(std::move(row));
    } else if (process.process) {
      if (rows.back().state == 0) rows.pop_back();  // The process as a whole.
      ProcessRow& thread = rows.emplace_back(process);
      std::tie(thread.thread, thread.state, thread.cpu_percent, thread.cpu_s) =
          std::tie(row.thread, row.state, row.cpu_percent, row.cpu_s);
    }
  }
  snapshot.rows = std::move(rows);
}

class SnapshotReader {
 public:
  void Read(std::string_view line) {
    ++line_;
    SplitWords(line, words_);
    if (words_.empty()) return;
    if (words_.size() > 2 && words_[0] == "top" && words_[1] == "-") return StartFrame();
    if (const std::optional<ProcessTable> header = ProcessTable::Of(words_)) return StartTable(*header);
    if (is_in_summary_) {
      shows_threads_ |= words_[0] == "Threads:";
      return;
    }
    if (!table_) return;
    if (std::optional<ProcessRow> row = table_->Read(words_)) return AddRow(std::move(*row));
    // A prompt, or the rest of a long command.
    follows_frame_ = false;
    snapshots_.back().unread_lines +=
        std::ranges::count_if(words_, [](auto word) { return IsDigit(word.front()); }) >= 3;
  }

  std::vector<ProcessSnapshot> Take() {
    std::ranges::for_each(snapshots_, GiveThreadsTheirProcesses);
    return std::move(snapshots_);
  }

 private:
  void StartFrame() {
    is_in_summary_ = true;
    shows_threads_ = false;
  }

  void StartTable(const ProcessTable& table) {
    const bool shows_threads = table.HasThreadIds() || (table.IsOfTop() && shows_threads_);
    const bool goes_on = follows_frame_ && is_in_summary_ && snapshots_.back().shows_threads == shows_threads;
    if (goes_on) {
      ++snapshots_.back().frames;
      snapshots_.back().rows.clear();
    } else {
      snapshots_.push_back({line_, table.IsOfTop(), shows_threads});
    }
    table_ = table;
    follows_frame_ = table.IsOfTop();
    is_in_summary_ = false;
  }

  // Under `top -H`, PID is the thread's id.
  void AddRow(ProcessRow row) {
    ProcessSnapshot& snapshot = snapshots_.back();
    if (snapshot.is_of_top && snapshot.shows_threads) row.thread = row.process;
    snapshot.rows.push_back(std::move(row));
  }

  std::vector<ProcessSnapshot> snapshots_;
  std::optional<ProcessTable> table_;
  Cells words_;
  std::int64_t line_ = 0;
  bool is_in_summary_ = false, shows_threads_ = false, follows_frame_ = false;
};

}  // namespace

std::vector<ProcessSnapshot> ParseProcessSnapshots(std::string_view text) {
  Consume(text, "\xEF\xBB\xBF");
  std::string storage;
  SnapshotReader reader;
  for (text = ToPlainText(text, storage); !text.empty();) reader.Read(TakeLine(text));
  std::vector<ProcessSnapshot> snapshots = reader.Take();
  if (snapshots.empty())
    throw Error("it has no table of ps or top, with its header", "on the job's node, run: top -b -n 2 -H -u USER");
  return snapshots;
}

}  // namespace effarchive
