#include "parsers/pbs/job_reader.h"

#include <fmt/format.h>

#include <algorithm>

#include "base/strings.h"
#include "model/notes.h"
#include "model/rules/repeated_hour.h"
#include "parsers/pbs/resources.h"
#include "parsers/pbs/states.h"
#include "parsers/pbs/values.h"

namespace effarchive {
namespace {

constexpr std::int64_t kLaunchFailedStatus = -3;

std::string_view JoinWithCommas(const std::vector<std::string_view>& items, std::string& joined) {
  joined.clear();
  for (const std::string_view item : items) joined.append(joined.empty() ? "" : ",").append(item);
  return joined;
}

// `host:/path`
std::string_view WithoutHost(std::string_view path) {
  return path.substr(path.substr(0, path.find('/')).find(':') + 1);
}

}  // namespace

PbsAttributes& PbsJobReader::Begin(std::string_view id, std::string_view where) {
  id_ = id;
  where_ = where;
  attributes_.Clear();
  fault_.clear();
  return attributes_;
}

std::optional<Record> PbsJobReader::Finish(State state) {
  const std::optional<JobId> id = ParsePbsId(id_);
  if (!id) {
    sink_.Reject(where_, "the job id should be like 123.server or 123[4].server");
    return std::nullopt;
  }
  if (IsArrayParent(*id)) return std::nullopt;

  Record record{.id = *id, .source = source_, .state = state};
  ReadNames(record);
  record.submit = ReadStamp(PbsAttribute::kSubmit);
  record.eligible = ReadStamp(PbsAttribute::kEligible);
  record.time_limit_s = ReadDuration(PbsAttribute::kTimeLimit).IfPositive();
  // A requeued job waits with the attributes of its last run.
  if (state != State::kPending) {
    ReadRun(record);
    ReadHosts(record);
  }
  ReadResources(record);
  NoteRepeats(stamps_, record, sink_.texts());
  if (!IsLive(state)) ReadEnding(record);

  if (fault_.empty()) return record;
  sink_.Reject(where_, fault_);
  return std::nullopt;
}

void PbsJobReader::AcceptListed() {
  const std::optional<State> state = ParsePbsStateLetter(attributes_[PbsAttribute::kState]);
  if (!state) {
    sink_.Reject(where_, "the job should have a job_state such as Q, R or F; it may be cut short");
  } else if (const std::optional<Record> record = Finish(*state)) {
    sink_.Accept(*record);
  }
}

bool PbsJobReader::KeepUnterminated(bool looks_whole) {
  if (looks_whole) {
    sink_.Warn("the last line has no line break, so its last value may be cut short");
  } else {
    sink_.Reject(where_, "the file ends in the middle of this job");
  }
  return looks_whole;
}

bool PbsJobReader::KeepUnterminated() {
  using enum PbsAttribute;
  // Each of these follows the job's request and its usage.
  constexpr std::array kLate{kExitStatus, kSubstate, kEligible, kUser, kProject};
  return KeepUnterminated(std::ranges::any_of(kLate, [&](PbsAttribute late) { return attributes_.Has(late); }));
}

void PbsJobReader::ReadNames(Record& record) {
  using enum PbsAttribute;
  TextPool& texts = sink_.texts();
  std::string_view owner = attributes_[kOwner];
  const std::string_view project = attributes_[kProject] == "_pbs_project_default" ? "" : attributes_[kProject];
  record.user = texts.Intern(owner.empty() ? attributes_[kUser] : TakeUntil(owner, '@'));
  record.group = texts.Intern(attributes_[kGroup]);
  record.account = texts.Intern(attributes_.Has(kAccount) ? attributes_[kAccount] : project);
  record.partition = texts.Intern(attributes_[kQueue]);
  record.qos = texts.Intern(attributes_[kQos]);
  record.name = texts.Intern(attributes_[kName]);
  record.output = texts.Intern(WithoutHost(attributes_[kOutputPath]));
}

void PbsJobReader::ReadRun(Record& record) {
  using enum PbsAttribute;
  record.start = ReadStamp(kStart);
  record.elapsed_s = ReadDuration(kUsedTime);
  record.cpu_ms = ReadDuration(kUsedCpuTime) * 1000;
  // Usage is polled, so a job that ends before the first poll shows no memory.
  record.sum_rss_bytes = ReadSize(kUsedMemory).IfPositive();
}

void PbsJobReader::ReadHosts(Record& record) {
  using enum PbsAttribute;
  TextPool& texts = sink_.texts();
  ListHosts(attributes_[kExecHost], items_);
  record.nodes = Number(std::ssize(items_)).IfPositive();
  record.node_list = texts.Intern(JoinWithCommas(items_, joined_));

  ListDistinctEntries(attributes_[kExecGpus], items_);
  for (const std::string_view gpus : items_) record.gpus = SumKnown(record.gpus, CountSlots(gpus));
  record.notes = WithNote(record.notes, note::kExecGpus, attributes_[kExecGpus], texts);
  if (Contains(attributes_[kPlace], "excl")) record.notes = WithNote(record.notes, note::kExclusive, 1, texts);
}

void PbsJobReader::ReadResources(Record& record) {
  using enum PbsAttribute;
  const Number asked_cpus = ReadCount(kCpus).IfPositive();
  const Number asked_gpus = ReadCount(kGpus);
  const Number asked_memory = ReadSize(kMemory).IfPositive();
  const Number slots = record.node_list ? CountSlots(attributes_[kExecHost]) : Number();
  const PbsResources chunks = ParseSelect(attributes_[kSelect]);
  const PbsResources nodes = ParseNodes(attributes_[kNodes]);
  const PbsResources tasks = ParseTaskRequest(attributes_.TaskRequest());

  if (attributes_.IsPro()) {
    record.cpus = asked_cpus ? asked_cpus : ParseExecVnode(attributes_[kExecVnode]).cpus.Or(chunks.cpus).Or(slots);
    record.cpus = record.cpus.Or(nodes.cpus);
    record.gpus = asked_gpus.Or(chunks.gpus);
  } else {
    // Torque's ncpus is often a queue's default of 1, left beside the real request.
    const Number requested = SumKnown(nodes.cpus, ReadCount(kProcs).IfPositive()).Or(tasks.cpus).Or(chunks.cpus);
    record.cpus = slots.Or(ReadCount(kSlots).IfPositive()).Or(requested).Or(asked_cpus);
    record.gpus = record.gpus.Or(nodes.gpus).Or(asked_gpus).Or(tasks.gpus);
  }
  record.nodes = record.nodes.Or(ReadCount(kNodeCount).IfPositive()).Or(nodes.nodes).Or(chunks.nodes);
  record.mem_alloc_bytes =
      asked_memory.Or(chunks.mem_bytes).Or(ReadSize(kMemoryPerCpu).IfPositive() * record.cpus).Or(tasks.mem_bytes);
  // A whole request that names no GPU holds none. A table shows only a part of the request.
  if (record.cpus && source_ != Source::kQstatTable) record.gpus = record.gpus.Or(0);
}

void PbsJobReader::ReadEnding(Record& record) {
  using enum PbsAttribute;
  record.exit_code = ReadCount(kExitStatus);
  const Number stated_end = ReadStamp(kEnd);
  record.end = stated_end.Or(record.start + record.elapsed_s);
  // An end that is worked out from the start moves with it.
  const Number repeat_s = stamps_.RepeatOf(stated_end.Or(record.start));
  if (record.end) record.notes = WithNote(record.notes, note::kEndTwice, repeat_s, sink_.texts());
  // A job whose launch failed went back to the queue, where it may have waited for days before it was deleted.
  if (record.exit_code == kLaunchFailedStatus && record.start && !record.node_list) {
    record.elapsed_s = record.elapsed_s.Or(0);
  }
  if (record.end >= record.start && !repeat_s && !stamps_.RepeatOf(record.start)) {
    record.elapsed_s = record.elapsed_s.Or(record.end - record.start);
  }

  const bool shows_no_run = !attributes_.Has(kStart) && !record.exit_code && !record.elapsed_s;
  const bool tells_of_runs = source_ == Source::kPbsAccounting || source_ == Source::kQstat;
  const PbsEnding ending{
      .is_pro = attributes_.IsPro(),
      .never_started = attributes_[kStart] == "0" || (shows_no_run && tells_of_runs),
      .reached_time_limit = record.time_limit_s && record.elapsed_s >= record.time_limit_s,
      .exit_status = record.exit_code,
      .substate = ReadCount(kSubstate),
  };
  if (record.state == State::kUnknown) record.state = JudgeEnding(ending);
}

Number PbsJobReader::Read(PbsAttribute attribute, Number (*parse)(std::string_view), std::string_view expected) {
  if (!attributes_.Has(attribute)) return {};
  const Number value = parse(attributes_[attribute]);
  if (!value) NoteUnreadable(attribute, expected);
  return value;
}

Number PbsJobReader::ReadStamp(PbsAttribute attribute) {
  if (!attributes_.Has(attribute) || attributes_[attribute] == "0") return {};  // Not yet.
  const Number stamp = stamps_.Read(attributes_[attribute]);
  if (!stamp) NoteUnreadable(attribute, "a time such as Wed Apr  9 15:01:47 2025 or 1744210907");
  return stamp;
}

Number PbsJobReader::ReadCount(PbsAttribute attribute) { return Read(attribute, ParseInteger, "a whole number"); }

Number PbsJobReader::ReadSize(PbsAttribute attribute) { return Read(attribute, ParsePbsSize, "a size such as 3500kb"); }

Number PbsJobReader::ReadDuration(PbsAttribute attribute) {
  return Read(attribute, ParsePbsDuration, "a duration such as 01:30:00 or 5400");
}

void PbsJobReader::NoteUnreadable(PbsAttribute attribute, std::string_view expected) {
  if (fault_.empty()) fault_ = fmt::format("{} should be {}", PbsAttributeName(attribute), expected);
}

}  // namespace effarchive
