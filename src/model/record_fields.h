// A Record's members as lists, for code that treats them all alike.
#pragma once

#include <array>

#include "model/record.h"

namespace effarchive {

// Who ran what, when and on what.
inline constexpr std::array kRecordTexts{&Record::cluster,   &Record::user,       &Record::group, &Record::account,
                                         &Record::partition, &Record::qos,        &Record::name,  &Record::node_list,
                                         &Record::req_tres,  &Record::alloc_tres, &Record::output};
inline constexpr std::array kRecordNumbers{
    &Record::raw_id,       &Record::submit,       &Record::eligible,  &Record::start,       &Record::end,
    &Record::elapsed_s,    &Record::time_limit_s, &Record::exit_code, &Record::exit_signal, &Record::nodes,
    &Record::cpus,         &Record::tasks,        &Record::gpus,      &Record::billing,     &Record::mem_alloc_bytes,
    &Record::req_mem_bytes};

// What it used.
inline constexpr std::array kRecordUsage{&Record::cpu_ms,
                                         &Record::user_cpu_ms,
                                         &Record::system_cpu_ms,
                                         &Record::sum_cpu_ms,
                                         &Record::ave_cpu_ms,
                                         &Record::min_cpu_ms,
                                         &Record::sum_rss_bytes,
                                         &Record::ave_rss_bytes,
                                         &Record::max_rss_bytes,
                                         &Record::sum_read_bytes,
                                         &Record::ave_read_bytes,
                                         &Record::max_read_bytes,
                                         &Record::sum_write_bytes,
                                         &Record::ave_write_bytes,
                                         &Record::max_write_bytes,
                                         &Record::sum_gpu_peak_milli,
                                         &Record::sum_gpu_mem_bytes,
                                         &Record::energy_joules};

// Calls `visit` with every Text of a Record, const or not.
void ForEachText(auto& record, auto visit) {
  for (auto* text : {&record.id.range, &record.step, &record.node_usage, &record.notes, &record.inputs}) visit(*text);
  for (const auto member : kRecordTexts) visit(record.*member);
}

// Adds a copy that owes nothing to the pool of the original.
inline Record& CopyInto(RecordBatch& batch, const Record& record) {
  Record& copy = batch.records.emplace_back(record);
  ForEachText(copy, [&](Text& text) { text = batch.texts.Intern(text); });
  return copy;
}

// The id, the step, the word of small enumerations, and node_usage, notes and inputs are the rest.
static_assert(sizeof(Record) ==
              sizeof(JobId) + 8 * (5 + kRecordTexts.size() + kRecordNumbers.size() + kRecordUsage.size()));

}  // namespace effarchive
