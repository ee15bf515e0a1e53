#include "parsers/summary/job.h"

#include <array>
#include <cstdlib>

#include "base/strings.h"
#include "base/values.h"
#include "model/host_list.h"
#include "model/notes.h"
#include "model/record.h"
#include "parsers/pbs/job_reader.h"
#include "parsers/pbs/states.h"
#include "parsers/slurm/tres.h"
#include "parsers/text/named_values.h"

namespace effarchive::summary {
namespace {

// jobinfo lists the states of the job and of its steps. Some sites' versions put the job's first, and others sort
// them, but a step is CANCELLED whenever its job is killed, so that says the least.
State ReadStateList(std::string_view list) {
  constexpr std::array kMostTellingFirst{State::kRunning,   State::kTimeout,  State::kNodeFail,
                                         State::kPreempted, State::kRequeued, State::kOutOfMemory};
  const std::vector<std::string_view> listed = SplitList(list);
  for (const State state : kMostTellingFirst) {
    if (std::ranges::find(listed, state, ParseState) != listed.end()) return state;
  }
  const auto is_bad = [](std::string_view name) { return ParseState(name) != State::kCompleted; };
  const auto first_bad = std::ranges::find_if(listed, is_bad);
  return ParseState(first_bad != listed.end() ? *first_bad : listed.empty() ? "" : listed.front());
}

// `2`, `a100=2`, `gpu:a100:2` or `v100 (x2)`, and lists of those by type. `0,1` numbers devices, and is no count.
Number CountGpus(const Item* item) {
  if (!item) return {};
  const std::vector<std::string_view> types = SplitList(item->value);
  Number gpus = types.empty() ? Number() : 0;
  for (std::string_view type : types) {
    const std::size_t times = type.find("(x");
    type = times == std::string_view::npos ? WithoutRemark(type) : type.substr(0, type.find(')', times));
    const std::size_t count_start = times == std::string_view::npos ? type.find_last_of("=:") + 1 : times + 2;
    gpus = gpus + (count_start == 0 && types.size() > 1 ? Number() : ParseInteger(type.substr(count_start)));
  }
  return gpus;
}

class JobReader {
 public:
  JobReader(Values& values, Record record, std::string_view text, Log& log)
      : values_(values), job_(record), text_(text), log_(log) {}

  Record ReadSlurmJob() {
    values_.AddEntries();
    ReadNames();
    job_.state = ReadStateList(values_.Plain(kState));
    values_.Expect(job_.state != State::kUnknown || values_.Plain(kState).empty(), kState, "a state such as COMPLETED");
    ReadTimes();
    ReadTres();
    ReadAllocation();
    ReadCpuUse();
    ReadMemory();
    ReadOtherUse();
    ReadDates();
    if (!IsLive(job_.state)) {
      ReadExitCode();
      return job_;
    }
    // Of a running job, accounting has only the steps that have ended.
    kForEachRecordField([&](auto member, FieldRow row) {
      if (row.fold == Fold::kUsed) job_.*member = {};
    });
    job_.end = job_.exit_code = {};
    job_.notes = {};
    return job_;
  }

  // PBS's own reader knows its languages of requests and exit statuses, so the figures go through it.
  std::optional<Record> ReadPbsJob() {
    using enum PbsAttribute;
    PbsJobReader reader(job_.source, log_.stamps, log_.sink);
    const std::string id = job_.id.ToString();
    PbsAttributes& attributes = reader.Begin(id, text_);
    const auto set = [&](PbsAttribute attribute, Number value) {
      if (value) attributes.Rewrite(attribute, [&](std::string& text) { text = std::to_string(*value); });
    };
    ReadTimes();
    ReadAllocation();
    ReadCpuUse();
    ReadMemory();
    set(kUsedTime, job_.elapsed_s);
    set(kTimeLimit, job_.time_limit_s);
    set(kUsedCpuTime, job_.cpu_ms / kMilli);
    set(kUsedMemory, job_.sum_rss_bytes.Or(job_.max_rss_bytes));
    set(job_.req_mem_scope == MemoryScope::kPerCpu ? kMemoryPerCpu : kMemory,
        job_.mem_alloc_bytes.Or(job_.req_mem_bytes * (job_.req_mem_scope == MemoryScope::kPerNode ? job_.nodes : 1)));
    set(kCpus, job_.cpus);
    set(kGpus, job_.gpus);
    set(kNodeCount, job_.nodes);
    std::string_view status = values_.Plain(Field::kExitCode);
    set(kExitStatus, ParseInteger(TakeUntil(status, ' ')));
    if (Contains(values_.Plain(Field::kExecHost), "/")) attributes.Set(kExecHost, values_.Plain(Field::kExecHost));
    bool shows_whole_request = values_.Find(Field::kAskedCpus) && !Mentions(text_, "gpu");
    for (const Item* entry : values_.entries()) {
      shows_whole_request |= entry->label.field == Field::kAskedEntry;
      const std::string list = entry->label.field == Field::kUsedEntry ? "resources_used." : "Resource_List.";
      attributes.Add(list + std::string(entry->name), entry->value);
      // A list's count of CPUs is better than none, even on the side of use.
      if (entry->name == "ncpus" && !attributes.Has(kCpus)) attributes.Set(kCpus, entry->value);
    }
    const std::optional<Record> listed =
        reader.Finish(ParsePbsStateLetter(values_.Plain(Field::kState)).value_or(State::kUnknown));
    if (!listed) return std::nullopt;

    const bool is_rounded = Contains(values_.Plain(Field::kPeak), ".") || Contains(attributes[kUsedMemory], ".") ||
                            Contains(values_.Plain(Field::kAskedMemory), ".");
    const Number gpus = shows_whole_request ? listed->gpus : job_.gpus;
    job_ = *listed;
    job_.gpus = gpus;
    job_.rounded_cells = is_rounded ? 1 : 0;
    ReadNames();
    ReadDates();
    return job_;
  }

 private:
  using enum Field;

  Text Intern(std::string_view text) { return log_.sink.texts().Intern(text); }

  // seff, jobinfo and jobstats are known to mean what they say, and so is a line that the site has described.
  bool IsSure(Field field) const {
    return job_.source != Source::kEpilogue || (values_.Find(field) && values_.Find(field)->is_site_line);
  }

  void ReadNames() {
    std::string_view user = values_.Word(kUser);
    const std::string_view account = values_.Word(kAccount);
    job_.user = Intern(TakeUntil(user, '@'));
    job_.group = Intern(values_.Word(kGroup));
    job_.account = Intern(account == "_pbs_project_default" ? "" : account);
    job_.partition = Intern(values_.Word(kPartition));
    job_.qos = Intern(values_.Word(kQos));
    job_.cluster = Intern(values_.Word(kCluster));
    if (const Item* name = values_.Find(kName)) job_.name = Intern(name->value);
  }

  void ReadExitCode() {
    std::string_view value = values_.Plain(kExitCode);
    if (value.empty()) return;
    job_.exit_code = TakeDigits(value);
    if (Consume(value, ":")) job_.exit_signal = TakeDigits(value);
    const bool is_valid = job_.exit_code && (value.empty() || value.starts_with(' '));
    values_.Expect(is_valid, kExitCode, "a status such as 0:0");
    if (!is_valid) job_.exit_code = job_.exit_signal = {};
  }

  void ReadTimes() {
    // A bare `Walltime` beside a run time may well be the limit. But seff's is not, and a run time that is no clock
    // beside one that is was printed by the job's program.
    const bool is_of_program =
        Contains(values_.Plain(kWalltime), ":") && !Contains(values_.Plain(kElapsed), ":") && !values_.Find(kState);
    const bool prefers_walltime = values_.Find(kWalltime) && (job_.source == Source::kSeff || is_of_program);
    const Share time = values_.Duration(values_.Find(kElapsed) && !prefers_walltime ? kElapsed : kWalltime);
    const Share share = values_.Duration(kTimeShare);
    job_.elapsed_s = time.amount.Or(share.amount) / kMilli;
    job_.time_limit_s = (values_.Duration(kTimeLimit).amount.Or(time.whole).Or(share.whole) / kMilli).IfPositive();
  }

  void ReadDates() {
    // One of the summary's dates may tell which number of 03/04/2025 is the day.
    std::optional<StampReader> in_own_order;
    if (log_.options.date_order == DateOrder::kUnknown && Contains(values_.Plain(kStart), "/")) {
      in_own_order.emplace(log_.options.zone, ProvenDateOrder(text_));
    }
    StampReader& stamps = in_own_order ? *in_own_order : log_.stamps;
    job_.submit = values_.Stamp(kSubmit, stamps);
    job_.start = values_.Stamp(kStart, stamps);
    job_.end = values_.Stamp(kEnd, stamps).Or(stamps.Read(values_.Plain(kPrintedAt)));
    // Dates that do not fit the run time are those of something else that the job printed.
    const Number slack = job_.end - job_.start - job_.elapsed_s;
    if (job_.source != Source::kJobinfo && slack && (slack < -kMinute || slack > 10 * kMinute) &&
        std::abs(*slack) != kHour) {
      job_.submit = job_.start = job_.end = {};
    }
  }

  void ReadTres() {
    if (values_.Plain(kTres).empty()) return;
    const std::optional<Tres> tres = ParseTres(values_.Plain(kTres));
    values_.Expect(tres.has_value(), kTres, "a list such as cpu=4,mem=8G,node=1");
    if (tres) ApplyAllocatedTres(*tres, job_);
  }

  void ReadAllocation() {
    const std::string_view hosts = values_.Word(kHosts);
    const Number counted = hosts.empty() ? Number() : CountHosts(hosts);
    job_.nodes = job_.nodes.Or(values_.Count(kNodes)).Or(counted).IfPositive();
    // One host of several is only the script's own.
    if (counted != 1 || job_.nodes == 1) job_.node_list = Intern(hosts);
    job_.cpus = job_.cpus.Or(values_.Count(kCpus).IfPositive());
    job_.cpus = job_.cpus.Or(job_.nodes * values_.Count(kCpusPerNode)).Or(values_.Count(kAskedCpus)).IfPositive();
    if (job_.cpus == 1) job_.nodes = job_.nodes.Or(1);
    job_.gpus = job_.gpus.Or(CountGpus(values_.Find(kGpus)));
  }

  // Sites that mimic PBS print Slurm's CPUTime, which is CPUs x run time whatever was used.
  bool IsTimeHeld() const {
    constexpr std::int64_t kHundredthOfHourMs = 36'000;  // To which one that is no clock may be rounded.
    const Number cpus = job_.cpus.Or(job_.cpu_ms / kMilli / job_.elapsed_s);
    const Number off_ms = job_.cpu_ms - cpus * job_.elapsed_s * kMilli;
    const bool is_rounded = job_.cpu_ms.OrZero() % kHundredthOfHourMs == 0 && !Contains(values_.Plain(kCpuTime), ":");
    return off_ms && std::abs(*off_ms) < (is_rounded ? kHundredthOfHourMs : 1);
  }

  void ReadCpuUse() {
    const Share time = values_.Duration(kCpuTime), share = values_.Duration(kCpuShare);
    const Number core_s = share.whole.Or(time.whole) / kMilli;
    // seff has no wall-clock line before Slurm 17.11. Its cores per node are rounded down, so this tells the true
    // count.
    job_.elapsed_s = job_.elapsed_s.Or(core_s / job_.cpus);
    if (const Number cpus = core_s / job_.elapsed_s; cpus > 0 && cpus * job_.elapsed_s == core_s) job_.cpus = cpus;
    job_.cpu_ms = time.amount.Or(share.amount);

    // The time may be cut to whole seconds, where the efficiency beside it was worked out with the fraction.
    const Number exact_ms = job_.elapsed_s * job_.cpus * share.percent_milli / 100;
    if (job_.source == Source::kJobinfo && job_.cpu_ms && exact_ms >= job_.cpu_ms && exact_ms < job_.cpu_ms + kMilli) {
      job_.cpu_ms = exact_ms;
    }
    mimics_pbs_ = IsTimeHeld() && !IsSure(kCpuTime) && !core_s && !share.percent_milli;
    if (mimics_pbs_) job_.cpu_ms = {};
    if (!job_.cpu_ms) AddNote(note::kCpuEff, kCpuShare, share.percent_milli);
  }

  void ReadMemoryRequest() {
    const Field field = values_.Find(kAskedMemory)          ? kAskedMemory
                        : values_.Find(kAskedMemoryPerNode) ? kAskedMemoryPerNode
                                                            : kAskedMemoryPerCpu;
    const Share asked = values_.Size(field);
    const MemoryScope scope = field == kAskedMemory          ? asked.scope
                              : field == kAskedMemoryPerNode ? MemoryScope::kPerNode
                                                             : MemoryScope::kPerCpu;
    // Slurm's --mem is for each node, and ReqMem for all.
    if (scope == MemoryScope::kJob && job_.nodes > 1 && !IsSure(field)) return;
    job_.req_mem_bytes = asked.amount.IfPositive();
    if (job_.req_mem_bytes) job_.req_mem_scope = scope;
  }

  void ReadMemory() {
    ReadMemoryRequest();
    const Share peak = values_.Size(kPeak), share = values_.Size(kMemoryShare);
    // Without allocated memory seff prints 2^64 MiB, its mark for none, as `16.00 B`.
    const Number whole = share.whole.Or(peak.whole);
    if (whole >= kMiB && whole < (std::int64_t{1} << 60)) job_.mem_alloc_bytes = whole;

    // Zero where no sample was taken. On several nodes, a site's figure may be of one task or of all.
    const bool is_of_job = peak.scope == MemoryScope::kJob && (job_.nodes <= 1 || IsSure(kPeak) || whole);
    // The `mem=` of a list that mimics PBS is the batch step's alone.
    const bool is_of_step = mimics_pbs_ && peak.amount && values_.Find(kPeak)->label.field == kUsedEntry;
    if (is_of_job && !is_of_step) job_.sum_rss_bytes = peak.amount.Or(share.amount).IfPositive();
    if (job_.nodes <= 1 || IsSure(kTaskPeak)) job_.max_rss_bytes = values_.Size(kTaskPeak).amount.IfPositive();
    job_.rounded_cells = 2;

    // Both of seff's figures have two decimals, so the larger is the more exact: 51.75% says more than 3.03 GB.
    std::string_view digits = values_.Plain(kPeak);
    if (job_.source == Source::kSeff && peak.amount > 0 &&
        share.percent_milli > ParsePercentMilli(TakeUntil(digits, ' '))) {
      job_.sum_rss_bytes = (job_.mem_alloc_bytes * share.percent_milli / (100 * kMilli)).Or(job_.sum_rss_bytes);
    }
    if (!peak.amount && !share.amount && share.percent_milli > 0) {
      AddNote(note::kMemEff, kMemoryShare, share.percent_milli);
    }
  }

  // A bare `utilization` may count a core as 100%.
  void AddNote(std::string_view note, Field field, Number percent_milli) {
    if (!percent_milli || (!values_.Find(field)->is_site_line && !Mentions(values_.Find(field)->name, "eff"))) return;
    job_.notes = WithNote(job_.notes, note, percent_milli, log_.sink.texts());
  }

  void ReadOtherUse() {
    const auto bytes = [&](Field field) { return ParseSize(values_.Plain(field)); };
    job_.max_read_bytes = bytes(kMaxRead);
    job_.max_write_bytes = bytes(kMaxWrite);
    job_.sum_read_bytes = bytes(kSumRead);
    job_.sum_write_bytes = bytes(kSumWrite);
    // jobinfo adds up its GPUs' peaks, where others may give the largest.
    if (job_.source == Source::kJobinfo || job_.gpus == 1) {
      job_.sum_gpu_peak_milli = ParsePercentMilli(values_.Plain(kGpuPeak));
      job_.sum_gpu_mem_bytes = ReadShare(values_.Plain(kGpuMemory), TakeBytes, {}).value_or(Share()).amount;
    }
    // Slurm's own `average` is a mean of peaks.
    if (job_.source == Source::kJobinfo || (values_.Find(kGpuMean) && values_.Find(kGpuMean)->is_site_line)) {
      job_.notes = WithNote(job_.notes, note::kGpuEff, ParsePercentMilli(values_.Plain(kGpuMean)), log_.sink.texts());
    }
  }

  Values& values_;
  Record job_;
  std::string_view text_;
  Log& log_;
  bool mimics_pbs_ = false;
};

}  // namespace

std::optional<Record> ReadJob(Values& values, Source source, const Record& ids, std::string_view where, Log& log) {
  JobReader reader(values, {.id = ids.id, .raw_id = ids.raw_id, .source = source}, where, log);
  return source == Source::kPbsEpilogue ? reader.ReadPbsJob() : reader.ReadSlurmJob();
}

}  // namespace effarchive::summary
