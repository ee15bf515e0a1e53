// Facts that few records have, kept as named values in one text so that they cost the other records nothing.
#pragma once

#include <string_view>

#include "base/number.h"
#include "base/text.h"

namespace effarchive {

// The archive stores these names.
namespace note {
// Percentages, in thousandths, from a source that prints them without the figures behind them.
inline constexpr std::string_view kCpuEff = "cpu_eff", kMemEff = "mem_eff", kTimeEff = "time_eff";
inline constexpr std::string_view kGpuEff = "gpu_eff", kGpuMemEff = "gpu_mem_eff";
// Which of a step's tasks set an extreme.
inline constexpr std::string_view kMinCpuTask = "min_cpu_task", kMaxRssTask = "max_rss_task";
inline constexpr std::string_view kMaxReadTask = "max_read_task", kMaxWriteTask = "max_write_task";
inline constexpr std::string_view kMaxPages = "max_pages", kAvePages = "ave_pages";
// 1 where a table cut the cell of such a figure.
inline constexpr std::string_view kCutCpu = "cut_cpu", kCutMemory = "cut_memory", kCutDisk = "cut_disk";
inline constexpr std::string_view kJs1 = "js1";              // The jobstats blob as it was printed.
inline constexpr std::string_view kExclusive = "exclusive";  // 1 if no other job could share its nodes.
inline constexpr std::string_view kExecGpus = "exec_gpus";   // The GPUs that Torque gave it: `n1-gpu/0+n1-gpu/1`.
// Under Grid Engine: where a record of a parallel job was written, and the peak of address space if that was limited.
inline constexpr std::string_view kHost = "host", kAddressSpace = "address_space";

// Of a workflow's task: a mark that all its attempts share, and which attempt this is. The last is 1 where the task was
// only a part of the scheduler's job whose id it has.
inline constexpr std::string_view kTask = "task", kAttempt = "attempt", kWithinJob = "within_job";
// For a stamp that the clock showed twice, and that is given as the first: the seconds until the second.
inline constexpr std::string_view kTwice = "twice_";
inline constexpr std::string_view kSubmitTwice = "twice_submit", kEligibleTwice = "twice_eligible";
inline constexpr std::string_view kStartTwice = "twice_start", kEndTwice = "twice_end";
}  // namespace note

// Empty if there is no such note.
std::string_view FindNote(Text notes, std::string_view name);
Number FindNumberNote(Text notes, std::string_view name);

// `notes` and one more, whose value holds no line break. An empty or unknown value adds nothing.
Text WithNote(Text notes, std::string_view name, std::string_view value, TextPool& texts);
Text WithNote(Text notes, std::string_view name, Number value, TextPool& texts);

}  // namespace effarchive
