#include "parsers/summary/summaries.h"

#include <fmt/format.h>

#include <utility>
#include "base/strings.h"
#include "parsers/pbs/values.h"
#include "parsers/summary/job.h"
#include "parsers/summary/jobstats.h"
#include "parsers/text/cells.h"
#include "parsers/text/lines.h"

namespace effarchive::summary {
namespace {

constexpr std::string_view kHowToDescribe = "describe its lines under [summary] in the settings";
constexpr std::string_view kWordsOfUse = "used usage utili efficien elapsed peak maxrss consumed cput";

char FirstOf(std::string_view word) { return word.front(); }

bool HasNoWholeLine(std::string_view text) { return Trim(text.substr(0, WholeLinesSize(text))).empty(); }

bool HasEntry(const Block& block, Field side, std::string_view name) {
  return std::ranges::any_of(block.items,
                             [&](const Item& item) { return item.label.field == side && item.name == name; });
}

bool IsDescribedBySite(const Block& block) { return std::ranges::any_of(block.items, &Item::is_site_line); }

// Each of the common tools has a label that no other has.
std::optional<Source> ToolOf(const Block& block) {
  if (block.HasName("QOS/Partition")) return Source::kJobstats;
  if (block.HasName("Reserved walltime")) return Source::kJobinfo;
  const auto is_seffs = [](const Item& item) { return item.value.ends_with("core-walltime"); };
  if (std::ranges::any_of(block.items, is_seffs) || (block.HasName("User/Group") && block.HasName("Cluster"))) {
    return Source::kSeff;
  }
  return std::nullopt;
}

bool IsOfPbs(const Block& block, std::string_view id, const LogName& name) {
  if (NamesPbsServer(id)) return true;
  if (name.is_default) return name.scheduler == Scheduler::kPbs;
  const auto is_pbs_entry = [](const Item& item) { return Contains(item.value, "ppn=") || item.name == "cpupercent"; };
  return Mentions(block.title, "pbs torque") || std::ranges::any_of(block.items, is_pbs_entry);
}

// Whether the scheduler's side wrote it. A script may echo the job's id, and its program may time itself, so the fewer
// figures of use there are, the more else there must be that only the scheduler knows.
bool IsOfScheduler(const Block& block, const LogName& name) {
  using enum Field;
  const bool has_pbs_list = HasEntry(block, kUsedEntry, "cput") && HasEntry(block, kUsedEntry, "walltime");
  if (block.tool || has_pbs_list || IsDescribedBySite(block)) return true;
  const Item* id = block.id();
  if (!id && !name.is_default) return false;
  const int requests = block.Has(kTimeLimit) + block.Has(kAskedMemory) + block.Has(kAskedCpus) +
                       2 * (block.Has(kAskedEntry) || block.Has(kTres));
  const bool has_ending = block.Has(kExitCode) || block.Has(kEnd) || block.Has(kPrintedAt);
  const bool is_from_accounting =
      (block.Has(kState) && !block.HasName("Status")) || block.Has(kSubmit) || (requests > 0 && has_ending);
  const bool tells_place = block.Has(kPartition) || block.Has(kCpus) || block.Has(kNodes) || requests > 0;
  const bool has_title = !block.title.empty() && (id || tells_place || Mentions(block.title, "slurm pbs epilog"));
  const int usage = block.CountUsage();
  if (usage < 2) return id && is_from_accounting;
  if (is_from_accounting || has_title || requests > 1 || (id && block.Has(kState))) return true;
  return usage > 2 && (id ? tells_place || NamesPbsServer(id->value) : requests > 0 || block.Has(kPartition));
}

// A prologue has the same labels, but no figures of use.
bool TellsEnough(const Block& block, const Record& job) {
  const bool has_memory = job.sum_rss_bytes || job.max_rss_bytes || job.notes;
  if (block.tool) return job.state != State::kUnknown || job.elapsed_s;
  if (IsDescribedBySite(block)) return job.elapsed_s || job.cpu_ms || has_memory;
  // A bare `Walltime` in a prologue is the limit.
  const bool has_ended = (job.state != State::kUnknown && !IsLive(job.state)) || job.exit_code;
  const bool may_be_limit = block.Has(Field::kWalltime) && !block.Has(Field::kTimeLimit) && !job.cpu_ms &&
                            !block.Has(Field::kCpuTime) && !has_ended;
  return job.elapsed_s ? !may_be_limit : job.source == Source::kEpilogue && job.cpu_ms && has_memory;
}

// The lines from a block's first on that may be its own, understood or not.
std::string_view WithLinesBelow(const Block& block, std::string_view after) {
  constexpr int kLinesBelowTitle = 12;
  std::string_view rest = after;
  for (int lines = 0; lines <= kLinesBelowTitle && !block.title.empty(); ++lines) TakeLine(rest);
  return {block.text.data(), rest.data()};
}

bool LooksLikeSummary(const Block& block, std::string_view after) {
  const bool ends_text = std::ranges::none_of(after, IsLetter);
  // Many programs end with their own times, but few with their memory too.
  if (block.title.empty() && !block.id()) return block.CountUsage() > 2 && ends_text;
  const std::string_view text = WithLinesBelow(block, after);
  // Figures stand in short lines, where prose has long ones.
  constexpr int kMostWords = 10;
  bool has_cpu = false, has_memory = false, has_time = false, tells_of_use = Mentions(block.title, kWordsOfUse);
  int lines_with_figures = 0;
  Cells words;
  for (std::string_view rest = text; !rest.empty();) {
    const std::string_view line = TakeLine(rest);
    SplitWords(line, words);
    if (std::ranges::count_if(words, IsLetter, &FirstOf) > kMostWords ||
        (!block.title.empty() && Contains(line, block.title)))
      continue;
    has_cpu |= Mentions(line, "cpu core");
    has_memory |= Mentions(line, "mem rss");
    has_time |= Mentions(line, "time elapsed");
    tells_of_use |= Mentions(line, kWordsOfUse);
    lines_with_figures += std::ranges::any_of(words, IsDigit, &FirstOf);
  }
  // The less it is announced, the more it must speak of: a script's `Job ID` may stand above any output.
  const bool is_announced =
      !block.title.empty() || block.Has(Field::kState) || (block.Has(Field::kExitCode) && block.CountUsage() > 1);
  const bool is_all_unread =
      block.CountUsage() == 0 && Mentions(block.title, "job") && Mentions(block.title, "summary");
  const int kinds_needed = is_all_unread ? 1 : is_announced ? 2 : 3;
  return has_cpu + has_memory + has_time >= kinds_needed && tells_of_use && lines_with_figures > 1 &&
         (is_announced || ends_text);
}

// One of a log's last lines that has Slurm's or PBS's words for two figures: a sentence, or a table's header.
std::string_view FindUsageNearEnd(std::string_view text) {
  constexpr int kLastLines = 8;
  for (int lines = 0; lines < kLastLines && !text.empty(); ++lines) {
    const std::string_view line = text.substr(LineStart(text, text.size() - 1));
    text.remove_suffix(line.size());
    const bool has_cpu = Mentions(line, "cput totalcpu"), has_memory = Mentions(line, "maxrss");
    if (has_cpu + has_memory + Mentions(line, "walltime elapsed") > 1) return line;
  }
  return {};
}

class SummaryReader {
 public:
  SummaryReader(std::string_view text, Log& log) : text_(text), log_(log) {}

  // As a UseBlock.
  std::size_t Read(Block& block, std::string_view after) {
    const bool is_cut = DropUnfinishedValue(block);
    block.tool = ToolOf(block);
    const bool is_prologue = block.CountUsage() == 0 && !block.tool;
    const Outcome outcome = is_prologue ? Outcome::kTooLittle : ReadJobOf(block, after, is_cut);
    if (outcome == Outcome::kRead) {
      has_found_any_ = true;
      FlushDoubt(block);
      prologue_.clear();
      return std::exchange(size_read_below_, 0);
    }
    if (is_prologue && block.id()) prologue_ = block.items;
    if (outcome == Outcome::kNoId) {
      has_found_any_ = true;
      log_.sink.LeaveUnread(block.text,
                            "this summary names no job: put the id in the file's name, as in summary-123.out");
    } else if (!doubt_ && (block.tool || LooksLikeSummary(block, after))) {
      doubt_ = Doubt{block.text, WithLinesBelow(block, after), HasNoWholeLine(after) || is_cut};
    }
    if (doubt_ && block.text.data() > doubt_->reach.data() + doubt_->reach.size()) FlushDoubt({});
    return 0;
  }

  void Finish() {
    FlushDoubt({});
    if (has_found_any_ || !log_.name.job || !log_.claimed.empty()) return;
    if (const std::string_view line = FindUsageNearEnd(text_); !line.empty()) NameSummary(line, "was not understood");
  }

 private:
  enum class Outcome { kRead, kNoId, kTooLittle };
  struct Doubt {
    std::string_view text, reach;
    bool may_be_cut;
  };

  // A title that stands just above a summary that was read is that summary's.
  void FlushDoubt(const Block& read) {
    if (!doubt_) return;
    const bool is_explained = !read.text.empty() && read.text.data() < doubt_->reach.data() + doubt_->reach.size();
    if (!is_explained) {
      NameSummary(doubt_->text, doubt_->may_be_cut ? "is cut short or was not understood" : "was not understood");
    }
    doubt_.reset();
  }

  void NameSummary(std::string_view where, std::string_view fault) {
    has_found_any_ = true;
    log_.sink.LeaveUnread(where,
                          fmt::format("this looks like a summary of a job's usage, but {}: {}", fault, kHowToDescribe));
  }

  // A value that ends the text without a line break may have lost its end, unless it shows that it is whole.
  bool DropUnfinishedValue(Block& block) const {
    if (block.items.empty()) return false;
    const std::string_view value = block.items.back().value;
    if (Contains(text_.substr(value.data() - text_.data()), "\n") || !Trim(text_).ends_with(value)) return false;
    const bool ends_in_clock = std::ranges::count(value, ':') > 1 && value.rfind(':') + 3 == value.size();
    const bool is_whole = ends_in_clock || value.ends_with(')') ||
                          (value.ends_with('%') && !block.HasName("User/Group")) || value.ends_with("time") ||
                          value.ends_with("limit") || (!value.empty() && ToLower(value.back()) == 'b');
    if (!is_whole) block.items.pop_back();
    return !is_whole;
  }

  // The block's own id comes first, then the log's name, and then a prologue's.
  std::optional<Record> IdsOf(const Block& block, Values& values, bool& is_of_pbs) {
    TextPool& texts = log_.sink.texts();
    const auto id_in = [](const Values& some) {
      const std::string_view id = some.Plain(some.Find(Field::kJobId) ? Field::kJobId : Field::kTitleId);
      return id.substr(0, id.find(" on "));
    };
    const Block prologue{.items = prologue_};
    const Values above(prologue);
    std::string_view id = id_in(values);
    if (id.empty() && (!log_.name.job || NamesPbsServer(id_in(above)))) id = id_in(above);
    is_of_pbs = !block.tool && IsOfPbs(block, id, log_.name);
    if (id.empty() || id == id_in(above)) values.AddSpares(prologue_);

    Record ids;
    const std::string of_name = id.empty() && log_.name.job ? log_.name.job->ToString() : "";
    if (id.empty()) id = of_name;
    if (is_of_pbs) {
      const std::optional<JobId> pbs_id = ParsePbsId(id);
      return pbs_id ? std::optional(Record{.id = *pbs_id}) : std::nullopt;
    }
    if (!ReadSummaryId(id, texts, ids)) return std::nullopt;
    ids.raw_id =
        ids.raw_id.Or(ParseInteger(values.Plain(Field::kRawId))).Or(ParseInteger(values.Plain(Field::kTitleId)));
    // Outside an array, and for the array's own waiting record, the task is printed as 4294967294.
    std::string task(values.Plain(Field::kArrayId));
    if (!Contains(task, "_")) task.append("_").append(values.Plain(Field::kArrayTask));
    if (!task.ends_with("_4294967294")) ReadSummaryId(task, texts, ids);
    return ids;
  }

  Outcome ReadJobOf(const Block& block, std::string_view after, bool is_cut) {
    if (!IsOfScheduler(block, log_.name)) return Outcome::kTooLittle;
    Values values(block);
    bool is_of_pbs = false;
    const std::optional<Record> ids = IdsOf(block, values, is_of_pbs);
    if (!ids) return block.id() && !block.tool ? Outcome::kTooLittle : Outcome::kNoId;
    const Source source = is_of_pbs ? Source::kPbsEpilogue : block.tool.value_or(Source::kEpilogue);
    std::optional<Record> job = ReadJob(values, source, *ids, block.text, log_);
    if (!job) return Outcome::kRead;
    if (!TellsEnough(block, *job)) return Outcome::kTooLittle;
    if (source == Source::kJobstats) size_read_below_ = AddJobstatsDetails(after, log_.sink.texts(), *job);
    log_.sink.Accept(*job);

    for (const auto& [where, cause] : values.faults()) log_.sink.LeaveUnread(where, cause);
    const bool lacks_last_lines = HasNoWholeLine(after) && block.HasName("User/Group") && !IsLive(job->state) &&
                                  source == Source::kSeff && !block.Has(Field::kMemoryShare);
    if (is_cut || lacks_last_lines) {
      log_.sink.LeaveUnread(is_cut ? text_.substr(text_.size() - 1) : block.text,
                            "the summary may be cut short here, so its last figures are unknown");
    }
    NameUnknownLabels(block, values, after);
    return Outcome::kRead;
  }

  // Where a figure is missing, and a line with another label seems to hold it.
  void NameUnknownLabels(const Block& block, const Values& values, std::string_view after) {
    using enum Field;
    const bool lacks_cpu = !values.Find(kCpuTime) && !values.Find(kCpuShare);
    const bool lacks_memory = !values.Find(kPeak) && !values.Find(kTaskPeak) && !values.Find(kMemoryShare);
    if (block.Has(kUsedEntry) || block.tool == Source::kJobstats || (!lacks_cpu && !lacks_memory)) return;
    for (std::string_view value : block.other_lines) {
      const std::string_view line = value, label = TakeUntil(value, ':');
      const bool is_wanted = (lacks_cpu && Mentions(label, "cpu")) || (lacks_memory && Mentions(label, "mem rss"));
      if (is_wanted && std::ranges::any_of(value, IsDigit) && !Mentions(label, "gpu virt vmem swap vram alloc")) {
        log_.sink.LeaveUnread(line, fmt::format("this label of a job's summary is not known: {}", kHowToDescribe));
      }
    }
    // They may be in a table below it.
    if (!lacks_cpu || !lacks_memory || IsDescribedBySite(block)) return;
    for (std::string_view rest = WithLinesBelow(block, after).substr(block.text.size()); !rest.empty();) {
      const std::string_view line = TakeLine(rest);
      if (Mentions(line, "memory maxrss") && !Contains(line, ":")) return NameSummary(line, "was not understood");
    }
  }

  const std::string_view text_;
  Log& log_;
  std::vector<Item> prologue_;
  std::optional<Doubt> doubt_;
  std::size_t size_read_below_ = 0;
  bool has_found_any_ = false;
};

constexpr auto kSummaryMarks = std::to_array<std::string_view>(
    {"job id",  "jobid",      "job_id",  "pbs job",    "walltime", "wall time", "wall-",     "wall clock", "wallclock",
     "elapsed", "cput=",      "cputime", "cpu time",   "cpu util", "cpu eff",   "maxrss",    "run time",   "runtime",
     "summary", "statistics", "epilog",  "user/group", "usage",    "for user",  "job report"});

// A summary starts some labelled lines above its first mark, or with a title above those.
std::size_t EarliestStart(std::string_view text, std::size_t first_mark) {
  constexpr int kMostLinesAbove = 30, kMostLinesOfText = 2;
  std::size_t start = LineStart(text, first_mark);
  for (int lines = 0, lines_of_text = 0; start > 0 && lines < kMostLinesAbove && lines_of_text < kMostLinesOfText;
       ++lines) {
    start = LineStart(text, start - 1);
    const std::string_view line = FirstLine(text.substr(start));
    lines_of_text += !Contains(line, ":") && !Contains(line, "=") && std::ranges::any_of(line, IsLetter);
  }
  return start;
}

void ReadSummaries(std::string_view text, std::size_t first_mark, Log& log) {
  for (const std::string_view stretch : UnclaimedText(text.substr(EarliestStart(text, first_mark)), log)) {
    SummaryReader reader(stretch, log);
    ForEachBlock(stretch, log.options.summary_lines,
                 [&](Block& block, std::string_view after) { return reader.Read(block, after); });
    reader.Finish();
  }
}

}  // namespace
}  // namespace effarchive::summary

namespace effarchive {

extern const LogLayout kSummaryLayout{summary::kSummaryMarks, summary::ReadSummaries};

std::size_t LastSummaryStart(std::string_view text, std::span<const summary::SiteLine> site_lines) {
  std::size_t start = text.size();
  summary::ForEachBlock(text, site_lines, [&](const summary::Block& block, std::string_view /*after*/) {
    if (block.id() || !block.title.empty() || start == text.size()) start = block.text.data() - text.data();
    return 0;
  });
  return start;
}

std::optional<JobId> FirstPbsJobNamed(std::string_view text) {
  std::optional<JobId> id;
  summary::ForEachBlock(text, {}, [&](const summary::Block& block, std::string_view /*after*/) {
    if (!id && block.id() && summary::NamesPbsServer(block.id()->value)) id = ParsePbsId(block.id()->value);
    return 0;
  });
  return id;
}

}  // namespace effarchive
