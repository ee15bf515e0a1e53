// All that differs between schedulers, once their records are read. No rule asks which scheduler it has before it.
#pragma once

#include <deque>
#include <functional>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "model/rules/runs.h"

namespace effarchive {

// What a whole job asks for. `nodes` is known, and positive.
struct Request {
  Number nodes, tasks, cpus, gpus, mem_bytes, time_limit_s;
  bool is_memory_per_cpu = false;

  bool HasShapeOf(const Request& other) const {
    return nodes == other.nodes && tasks == other.tasks && cpus == other.cpus && gpus == other.gpus;
  }
  std::int64_t PerNode(Number amount) const { return ((amount + nodes - 1) / nodes).OrZero(); }
  friend auto operator<=>(const Request&, const Request&) = default;
};

// How to change a job's script.
struct ScriptEdit {
  std::vector<std::string> lines;
  std::vector<std::string> replaced;  // The options that have to go, where the script has them.
  std::string_view reminder;          // Of what a new line must not lose.
};

struct RequestChange {
  Request from, to;
  std::string_view gpu_type, new_partition, request_names;  // Any may be empty.
};

struct SchedulerInfo {
  // Its own names for the fields that figures come from, for --explain.
  struct Labels {
    std::string_view cpus, nodes, gpus, memory, time_limit, cpu_time;
  } labels;
  ScriptEdit (*edit_script)(const RequestChange& change);

  Source log_name_source;            // Of the record that says no more than where a job's log is.
  bool has_raw_ids = false;          // Every job has a number of its own, which a plain id shows.
  bool has_steps = false;            // A job's usage is that of its steps.
  bool clips_runs = false;           // Its accounting can cut a run to the window that was asked for.
  bool keeps_submit_time = false;    // When it starts a job again. Its runs are then told apart by their start.
  bool ends_without_state = false;   // It can show that a job has ended without saying how.
  bool may_request_nothing = false;  // A job without a limit has none, and not a default that is unseen.
  Number leeway_s;                   // How far in time a record can lie from its run, if further than zones explain.

  // The rest are null where the common rules are enough.
  // How well a record fits a run; nothing leaves it to those rules.
  std::optional<Fit> (*fit)(const Record& allocation, const Record& run) = nullptr;
  // Reads its own among one id's runs, which are in order of time, in the light of each other. Moves those that count
  // to the front, and says how many they are. Records that it has to change are copied to `storage`.
  std::size_t (*settle_runs)(std::span<Run> runs, std::deque<Record>& storage, TextPool& texts) = nullptr;
  // Whether two of its runs under one id are attempts of one job.
  bool (*is_further_attempt)(const Record& earlier, const Record& later) = nullptr;
  // Why a run's CPU time is not to be believed; empty if it is.
  std::string_view (*doubt_cpu_time)(const Record& run, Number cpu_ms) = nullptr;
  // The GPUs that a record's notes name, as node usage without figures.
  Text (*gpus_in_notes)(Text notes, TextPool& texts) = nullptr;
};

namespace schedulers {
extern const SchedulerInfo EFFARCHIVE_SCHEDULERS;
inline constexpr auto kAll = std::to_array<std::reference_wrapper<const SchedulerInfo>>({EFFARCHIVE_SCHEDULERS});
}  // namespace schedulers

inline const SchedulerInfo& Describe(Scheduler one) { return schedulers::kAll[static_cast<std::size_t>(one)]; }
inline const SchedulerInfo& SchedulerOf(const Record& record) { return Describe(Describe(record.source).scheduler); }

}  // namespace effarchive
