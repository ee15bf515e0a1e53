// The schema changed with nearly every release. Each value is read in all the forms it ever had, so no version is told.

#include "parsers/slurm/sacct_json_job.h"

#include <fmt/format.h>
#include <simdjson.h>

#include "base/quantity.h"
#include "base/strings.h"
#include "model/rules/task_set.h"
#include "parsers/limits.h"
#include "parsers/slurm/js1.h"
#include "parsers/slurm/labels.h"
#include "parsers/slurm/no_hosts.h"
#include "parsers/slurm/task_mask.h"
#include "parsers/slurm/tres.h"
#include "parsers/slurm/workflow_rule.h"

namespace effarchive {
namespace {

static_assert(kPiecePadding >= simdjson::SIMDJSON_PADDING);

// A value of the document, or one that is missing.
class SlurmJson {
 public:
  explicit SlurmJson(simdjson::simdjson_result<simdjson::dom::element> value) : value_(std::move(value)) {}

  SlurmJson operator[](std::string_view key) const { return SlurmJson(value_[key]); }
  bool is_list() const { return value_.is_array(); }
  bool is_object() const { return value_.is_object(); }

  // Plain, or from 23.02 `{"set": true, "infinite": false, "number": 5}`. Slurm's negative numbers mean "not set".
  Number number() const {
    if (is_object()) {
      const bool is_finite = (*this)["set"].is_true() && !(*this)["infinite"].is_true();
      return is_finite ? (*this)["number"].number() : Number();
    }
    // A tool that rewrote the document may have added `.0`.
    double value = 0;
    const bool is_figure = value_.get(value) == simdjson::SUCCESS && value >= 0 && value < 1e18;
    return is_figure ? Number(static_cast<std::int64_t>(value)) : Number();
  }

  // Of a 32-bit field, whose two highest values mean "not set" and "unlimited".
  Number small_number() const { return number() < 0xffff'fffe ? number() : Number(); }

  std::string_view text() const {
    std::string_view value;
    return value_.get(value) == simdjson::SUCCESS ? value : std::string_view();
  }

  // Calls `visit` with each item of a list. From 23.11 some single words are lists too, so a word is its own item.
  void ForEach(auto visit) const {
    simdjson::dom::array items;
    if (value_.get(items) == simdjson::SUCCESS) {
      for (simdjson::dom::element item : items) visit(SlurmJson(std::move(item)));
    } else if (value_.is_string()) {
      visit(*this);
    }
  }

 private:
  bool is_true() const {
    bool value = false;
    return value_.get(value) == simdjson::SUCCESS && value;
  }

  simdjson::simdjson_result<simdjson::dom::element> value_;
};

// A list has the base state and then flags, of which these say more than it does.
State ReadJsonState(const SlurmJson& words) {
  State state = State::kUnknown;
  words.ForEach([&](const SlurmJson& word) {
    const State one = ParseState(word.text());
    const bool says_more = one == State::kRequeued || one == State::kResizing || one == State::kRevoked;
    if (state == State::kUnknown || says_more) state = one;
  });
  return state;
}

void ReadJsonExit(const SlurmJson& exit, Record& record) {
  if (IsLive(record.state)) return;
  const SlurmJson signal = exit["signal"];
  const Number killed_by = signal["id"].number().Or(signal["signal_id"].number()).IfPositive();
  const Number status = killed_by ? 0 : exit["return_code"].small_number();
  // Before 23.11, which made the status a list, every normal exit was printed as 0.
  const bool may_be_lost = !exit["status"].is_list() && status == 0 && !killed_by;
  if (!status || (may_be_lost && record.state != State::kCompleted)) return;
  record.exit_code = status;
  record.exit_signal = killed_by.Or(0);
}

Number ReadJsonCpuMs(const SlurmJson& time) {
  return time["seconds"].number() * kMilli + time["microseconds"].number() / kMilli;
}

void ReadJsonTimes(const SlurmJson& time, Record& record) {
  record.start = time["start"].small_number().IfPositive();
  if (!IsLive(record.state)) record.end = time["end"].small_number().IfPositive();
  record.elapsed_s = time["elapsed"].number();
  record.cpu_ms = ReadJsonCpuMs(time["total"]);
  record.user_cpu_ms = ReadJsonCpuMs(time["user"]);
  record.system_cpu_ms = ReadJsonCpuMs(time["system"]);
}

// Rewrites a list of resources as sacct's text has it.
Tres ReadJsonTres(const SlurmJson& items, TextPool& texts, Text& stored) {
  std::string list;
  items.ForEach([&](const SlurmJson& item) {
    const std::string_view type = item["type"].text();
    const std::string_view name = item["name"].text();
    const Number count = item["count"].number();
    if (!count) return;
    list.append(list.empty() ? "" : ",").append(type).append(name.empty() ? "" : "/").append(name);
    list.append("=").append(std::to_string(*count)).append(type == "mem" ? "M" : "");
  });
  stored = texts.Intern(list);
  return list.empty() ? Tres{} : ParseTres(list).value_or(Tres{});
}

// One statistic of a step's usage, over its tasks.
struct JsonUsage {
  explicit JsonUsage(const SlurmJson& items) {
    items.ForEach([&](const SlurmJson& item) {
      const std::string_view type = item["type"].text();
      const std::string_view name = type == "fs" || type == "gres" ? item["name"].text() : type;
      if (name == "cpu") cpu_ms = item["count"].number();
      if (name == "mem") mem_bytes = item["count"].number();
      if (name == "disk") disk_bytes = item["count"].number();
      if (name == "gpumem") gpu_mem_bytes = item["count"].number();
      if (name == "gpuutil") gpu_percent = item["count"].number();
    });
  }
  Number cpu_ms, mem_bytes, disk_bytes, gpu_mem_bytes, gpu_percent;
};

// `requested` is what went in, such as memory and bytes read, and `consumed` what went out.
void ReadJsonUsage(const SlurmJson& tres, Record& step) {
  const SlurmJson in = tres["requested"], out = tres["consumed"];
  const JsonUsage total(in["total"]), average(in["average"]), most(in["max"]);
  step.sum_cpu_ms = total.cpu_ms;
  step.ave_cpu_ms = average.cpu_ms;
  step.min_cpu_ms = JsonUsage(in["min"]).cpu_ms;
  step.sum_rss_bytes = total.mem_bytes;
  step.ave_rss_bytes = average.mem_bytes;
  step.max_rss_bytes = most.mem_bytes;
  step.sum_read_bytes = total.disk_bytes;
  step.ave_read_bytes = average.disk_bytes;
  step.max_read_bytes = most.disk_bytes;
  step.sum_write_bytes = JsonUsage(out["total"]).disk_bytes;
  step.ave_write_bytes = JsonUsage(out["average"]).disk_bytes;
  step.max_write_bytes = JsonUsage(out["max"]).disk_bytes;
  step.sum_gpu_mem_bytes = total.gpu_mem_bytes;
  step.sum_gpu_peak_milli = total.gpu_percent * kMilli;
  // Where nothing gathers usage, or a step was lost with its node, there is no memory and zero for the times.
  if (!most.mem_bytes && step.cpu_ms == 0) step.cpu_ms = step.user_cpu_ms = step.system_cpu_ms = {};
}

// `0` or `"batch"`; in 23.02 an object around it; from 23.11 `"123.batch"`.
std::string ReadJsonStepName(const SlurmJson& step) {
  const SlurmJson id = step["id"].is_object() ? step["id"]["step_id"] : step["id"];
  if (const Number number = id.number()) {
    const Number component = step["het"]["component"].small_number();
    return component ? fmt::format("{}+{}", *number, *component) : std::to_string(*number);
  }
  return std::string(id.text().substr(id.text().find('.') + 1));
}

Record ReadJsonStep(const SlurmJson& json, const Record& job, TextPool& texts) {
  Record step{.id = job.id,
              .raw_id = job.raw_id,
              .step = texts.Intern(ReadJsonStepName(json["step"])),
              .source = job.source,
              .state = ReadJsonState(json["state"]),
              .tasks = json["tasks"]["count"].small_number()};
  step.cluster = job.cluster;
  step.account = job.account;
  step.name = texts.Intern(json["step"]["name"].text());
  step.node_list = texts.Intern(json["nodes"]["range"].text());
  step.nodes = json["nodes"]["count"].small_number();
  step.energy_joules = json["statistics"]["energy"]["consumed"].number().IfPositive();
  const SlurmJson tres = json["tres"];
  ReadJsonExit(json["exit_code"], step);
  ReadJsonTimes(json["time"], step);
  ApplyAllocatedTres(ReadJsonTres(tres["allocated"], texts, step.alloc_tres), step);
  ReadJsonUsage(tres, step);
  return step;
}

// Those of an array that wait, as sacct's text has them; empty if there are none.
std::string ReadJsonTaskRange(const SlurmJson& array, RecordSink& sink) {
  std::string_view tasks = array["task"].text();
  const std::optional<std::string> range = Consume(tasks, "0x") ? TasksOfMask(tasks) : std::string(tasks);
  if (!range) {
    sink.Warn(fmt::format("arrays whose mask of tasks is damaged, or passes the limit of {}, are kept as one job each",
                          FormatCount(TaskSet::kMaxIndex)));
    return {};
  }
  const Number throttle = array["limits"]["max"]["running"]["tasks"].small_number().IfPositive();
  return throttle && !range->empty() && !Contains(*range, "%") ? fmt::format("{}%{}", *range, *throttle) : *range;
}

JobId ReadJsonJobId(const SlurmJson& json, Number raw_id, RecordSink& sink) {
  const SlurmJson array = json["array"];
  if (const Number number = array["job_id"].small_number().IfPositive()) {
    if (const Number index = array["task_id"].small_number()) return {number, IdForm::kArrayTask, index};
    const Text range = sink.texts().Intern(ReadJsonTaskRange(array, sink));
    if (range) return {.number = number, .form = IdForm::kArrayRange, .range = range};
  }
  const Number leader = json["het"]["job_id"].small_number().IfPositive();
  const Number offset = json["het"]["job_offset"].small_number();
  return leader && offset ? JobId{leader, IdForm::kHetComponent, offset} : JobId{raw_id};
}

void ReadJsonResources(const SlurmJson& json, TextPool& texts, Record& job) {
  const Tres requested = ReadJsonTres(json["tres"]["requested"], texts, job.req_tres);
  ApplyAllocatedTres(ReadJsonTres(json["tres"]["allocated"], texts, job.alloc_tres), job);
  // As sacct's text does, a job that never started shows what it asked for.
  job.nodes = job.nodes.Or(json["allocation_nodes"].small_number().IfPositive()).Or(requested.nodes);
  job.cpus = job.cpus.Or(requested.cpus);
  if (!job.start) job.gpus = job.gpus.Or(0);
  job.req_mem_bytes = requested.mem_bytes;
}

Record ReadJsonJob(const SlurmJson& json, RecordSink& sink) {
  TextPool& texts = sink.texts();
  const Number raw_id = json["job_id"].small_number();
  const SlurmJson time = json["time"];
  Record job{.id = ReadJsonJobId(json, raw_id, sink),
             .raw_id = raw_id,
             .source = Source::kSacctJson,
             .state = ReadJsonState(json["state"]["current"]),
             .submit = time["submission"].small_number().IfPositive(),
             .eligible = time["eligible"].small_number().IfPositive()};
  job.cluster = texts.Intern(json["cluster"].text());
  job.user = texts.Intern(json["user"].text());
  job.group = texts.Intern(json["group"].text());
  job.account = texts.Intern(json["account"].text());
  job.partition = texts.Intern(json["partition"].text());
  job.qos = texts.Intern(json["qos"].text());
  SetLabels({json["reservation"]["name"].text(), json["wckey"]["wckey"].text(), json["state"]["reason"].text()}, texts,
            job);
  job.name = texts.Intern(json["name"].text());
  job.time_limit_s = time["limit"].small_number().IfPositive() * kMinute;
  // slurmrestd leaves the name out where it cannot look it up.
  job.user = job.user.Or(texts.Intern(json["association"]["user"].text()));
  ReadJsonExit(json["exit_code"], job);
  ReadJsonTimes(time, job);
  // Before 23.02 a job's own times are not filled in.
  if (job.cpu_ms == 0) job.cpu_ms = job.user_cpu_ms = job.system_cpu_ms = {};

  const std::string_view hosts = json["nodes"].text();
  if (!NamesNoHosts(hosts)) job.node_list = texts.Intern(hosts);
  DropStartIfNeverRun(job);
  ReadJsonResources(json, texts, job);
  if (!ReadJs1(json["comment"]["administrator"].text(), texts, job)) WarnOfUnusableJs1(sink);
  NameByWorkflowRule(json["comment"]["job"].text(), texts, job);
  return job;
}

// Empty if there is none.
std::string_view FaultOfJsonJob(const Record& job) {
  if (!job.raw_id) return "this job has no job_id";
  if (job.state == State::kUnknown) return "this job's state.current is not one of Slurm's states";
  if (!job.elapsed_s) return "this job's time.elapsed is not a number";
  return {};
}

}  // namespace

void ReadSacctJsonJob(std::string_view json, RecordSink& sink) {
  thread_local simdjson::dom::parser parser;
  auto parsed = parser.parse(json.data(), json.size(), /*realloc_if_needed=*/false);
  std::string mended;
  if (parsed.error() == simdjson::UTF8_ERROR) {
    // Slurm passes on whatever bytes a name or a path holds.
    mended = json;
    std::ranges::replace_if(
        mended, [](char c) { return static_cast<unsigned char>(c) >= 0x80; }, '?');
    parsed = parser.parse(mended);
  }
  if (parsed.error() != simdjson::SUCCESS) {
    sink.Reject(json,
                fmt::format("the job that starts here is not valid JSON: {}", simdjson::error_message(parsed.error())));
    return;
  }

  const SlurmJson root(std::move(parsed));
  const Record job = ReadJsonJob(root, sink);
  if (const std::string_view fault = FaultOfJsonJob(job); !fault.empty()) {
    sink.Reject(json, std::string(fault));
    return;
  }
  sink.Accept(job);
  root["steps"].ForEach([&](const SlurmJson& item) {
    if (const Record step = ReadJsonStep(item, job, sink.texts()); step.IsStep()) {
      sink.Accept(step);
    } else {
      sink.Reject(json, "a step of this job has no step.id");
    }
  });
}

}  // namespace effarchive
