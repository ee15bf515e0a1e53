#include "archive/codec/schema.h"

#include "model/record.h"

namespace effarchive {
namespace {

using Rule = Predictor::Rule;

// Lets a schema be written with members (`row.end`, `anchor.start`), and works out their offsets.
template <class Row>
struct Probes {
  Row row, anchor;

  Predictor::Operand Locate(const void* member) const {
    const auto offset =
        static_cast<std::size_t>(static_cast<const char*>(member) - reinterpret_cast<const char*>(this));
    return {offset % sizeof(Row), offset >= sizeof(Row)};
  }
  Predictor Like(const auto& member, Rule rule = Rule::kCopy) const { return {rule, Locate(&member), Locate(&member)}; }
  Predictor From(const Number& a, Rule rule, const Number& b) const { return {rule, Locate(&a), Locate(&b)}; }

  StoredColumn operator()(std::string_view name, const Number& member, Predictor predictor = {}) const {
    return {name, StoredColumn::Type::kNumber, Locate(&member).offset, predictor};
  }
  StoredColumn operator()(std::string_view name, const Text& member, Predictor predictor = {}) const {
    return {name, StoredColumn::Type::kText, Locate(&member).offset, predictor};
  }
  template <class Enumeration>
  requires(sizeof(Enumeration) == 1) StoredColumn operator()(std::string_view name, const Enumeration& member,
                                                             Enumeration highest) const {
    return {name, StoredColumn::Type::kEnumeration, Locate(&member).offset, {}, static_cast<std::uint8_t>(highest)};
  }
};

constexpr Predictor kPreviousRow{Rule::kPreviousRow};

Schema DeclareRecordColumns(RecordKind kind) {
  const Probes<Record> column{};
  const Record& row = column.row;
  const Record& job = column.anchor;
  const auto like_job = [&](const auto& member, Predictor otherwise = {}) {
    return kind == RecordKind::kAllocation ? otherwise : column.Like(member);
  };
  // In most jobs the batch step does all the work.
  const auto all_of_job = [&](const Number& member) {
    return kind == RecordKind::kBatchStep ? column.Like(member) : Predictor();
  };
  return {
      column("number", row.id.number, like_job(job.id.number, kPreviousRow)),
      column("id_form", row.id.form, IdForm::kLast),
      column("index", row.id.index, like_job(job.id.index, kPreviousRow)),
      column("range", row.id.range),
      column("raw_id", row.raw_id, like_job(job.raw_id, kPreviousRow)),
      column("step", row.step),
      column("source", row.source, static_cast<Source>(kSources.size() - 1)),
      column("state", row.state, State::kLast),
      column("req_mem_scope", row.req_mem_scope, MemoryScope::kPerNode),
      column("rounded_cells", row.rounded_cells, std::uint8_t{255}),
      column("cluster", row.cluster, like_job(job.cluster)),
      column("user", row.user),
      column("group", row.group),
      column("account", row.account, like_job(job.account)),
      column("partition", row.partition),
      column("qos", row.qos),
      column("name", row.name),
      column("node_list", row.node_list, like_job(job.node_list)),
      column("submit", row.submit, kPreviousRow),
      column("eligible", row.eligible, column.Like(row.submit)),
      column("start", row.start, like_job(job.start, column.Like(row.eligible))),
      column("elapsed_s", row.elapsed_s, like_job(job.elapsed_s)),
      column("end", row.end, column.From(row.start, Rule::kSum, row.elapsed_s)),
      column("time_limit_s", row.time_limit_s),
      column("exit_code", row.exit_code),
      column("exit_signal", row.exit_signal),
      column("nodes", row.nodes, like_job(job.nodes)),
      column("cpus", row.cpus, like_job(job.cpus)),
      column("tasks", row.tasks),
      column("gpus", row.gpus, like_job(job.gpus)),
      column("billing", row.billing, like_job(job.billing, column.Like(row.cpus))),
      column("mem_alloc_bytes", row.mem_alloc_bytes, like_job(job.mem_alloc_bytes)),
      column("req_mem_bytes", row.req_mem_bytes, column.Like(row.mem_alloc_bytes)),
      column("alloc_tres", row.alloc_tres, like_job(job.alloc_tres)),
      column("req_tres", row.req_tres, column.Like(row.alloc_tres)),
      column("cpu_ms", row.cpu_ms, all_of_job(job.cpu_ms)),
      column("system_cpu_ms", row.system_cpu_ms, all_of_job(job.system_cpu_ms)),
      column("user_cpu_ms", row.user_cpu_ms, column.From(row.cpu_ms, Rule::kDifference, row.system_cpu_ms)),
      column("sum_cpu_ms", row.sum_cpu_ms, column.Like(row.cpu_ms, Rule::kWholeSeconds)),
      column("ave_cpu_ms", row.ave_cpu_ms, column.Like(row.sum_cpu_ms)),
      column("min_cpu_ms", row.min_cpu_ms, column.Like(row.ave_cpu_ms)),
      column("max_rss_bytes", row.max_rss_bytes),
      column("ave_rss_bytes", row.ave_rss_bytes, column.Like(row.max_rss_bytes)),
      column("sum_rss_bytes", row.sum_rss_bytes, column.From(row.ave_rss_bytes, Rule::kProduct, row.tasks)),
      column("sum_read_bytes", row.sum_read_bytes),
      column("max_read_bytes", row.max_read_bytes, column.Like(row.sum_read_bytes)),
      column("ave_read_bytes", row.ave_read_bytes, column.Like(row.sum_read_bytes)),
      column("sum_write_bytes", row.sum_write_bytes),
      column("max_write_bytes", row.max_write_bytes, column.Like(row.sum_write_bytes)),
      column("ave_write_bytes", row.ave_write_bytes, column.Like(row.sum_write_bytes)),
      column("sum_gpu_peak_milli", row.sum_gpu_peak_milli),
      column("sum_gpu_mem_bytes", row.sum_gpu_mem_bytes),
      column("energy_joules", row.energy_joules),
      column("node_usage", row.node_usage),
      column("notes", row.notes),
      column("output", row.output),
      column("inputs", row.inputs, like_job(job.inputs)),
  };
}

std::array<Schema, kJobBlocks> DeclareJobSchemas() {
  const Probes<Job> column{};
  const Job& row = column.row;
  return {
      Schema{
          column("account", row.account),
          column("user", row.user),
          column("elapsed_s", row.elapsed_s),
          column("time_limit_s", row.time_limit_s),
          column("nodes", row.nodes),
          column("cpus", row.cpus),
          column("core_s", row.core_s, column.From(row.elapsed_s, Rule::kProduct, row.cpus)),
          column("measured_core_s", row.measured_core_s, column.Like(row.core_s)),
          column("gpus", row.gpus),
          column("gpu_s", row.gpu_s, column.From(row.elapsed_s, Rule::kProduct, row.gpus)),
          column("cpu_ms", row.cpu_ms),
          column("mem_alloc_bytes", row.mem_alloc_bytes),
          column("mem_peak_bytes", row.mem_peak_bytes),
          column("gpu_eff_milli", row.gpu_eff_milli),
          column("printed_cpu_eff_milli", row.printed_cpu_eff_milli),
          column("printed_mem_eff_milli", row.printed_mem_eff_milli),
          column("printed_time_eff_milli", row.printed_time_eff_milli),
      },
      Schema{
          column("number", row.id.number, kPreviousRow),
          column("id_form", row.id.form, IdForm::kLast),
          column("index", row.id.index, kPreviousRow),
          column("range", row.id.range),
          column("raw_id", row.raw_id, kPreviousRow),
          column("scheduler", row.scheduler, kLastScheduler),
          column("state", row.state, State::kLast),
          column("cluster", row.cluster),
          column("partition", row.partition),
          column("qos", row.qos),
          column("attempts", row.attempts),
          column("exit_code", row.exit_code),
          column("submit", row.submit, kPreviousRow),
          column("wait_s", row.wait_s),
          column("start", row.start, column.From(row.submit, Rule::kSum, row.wait_s)),
          column("end", row.end, column.From(row.start, Rule::kSum, row.elapsed_s)),
          column("runs", row.runs),
          column("billing", row.billing, column.Like(row.cpus)),
          column("node_usage", row.node_usage),
      },
      Schema{
          column("group", row.group),
          column("name", row.name),
          column("node_list", row.node_list),
          column("gpu_type", row.gpu_type),
          column("output", row.output),
          column("system_cpu_ms", row.system_cpu_ms),
          column("disk_read_bytes", row.disk_read_bytes),
          column("disk_write_bytes", row.disk_write_bytes),
          column("energy_joules", row.energy_joules),
          column("gpu_mem_eff_milli", row.gpu_mem_eff_milli),
          column("gpu_peak_milli", row.gpu_peak_milli),
          column("task_balance_milli", row.task_balance_milli),
          column("mem_peak_nodes", row.mem_peak_nodes),
      },
  };
}

}  // namespace

const Schema& RecordSchema(RecordKind kind) {
  using enum RecordKind;
  static const std::array schemas{DeclareRecordColumns(kAllocation), DeclareRecordColumns(kBatchStep),
                                  DeclareRecordColumns(kExternStep), DeclareRecordColumns(kOtherStep)};
  return schemas[static_cast<std::size_t>(kind)];
}

const std::array<Schema, kJobBlocks>& JobSchemas() {
  static const auto schemas = DeclareJobSchemas();
  return schemas;
}

WordSet AnchorWordsOf(const Schema& schema) {
  WordSet words = 0;
  for (const StoredColumn& column : schema) {
    for (const Predictor::Operand operand : {column.predictor.a, column.predictor.b}) {
      if (operand.is_of_anchor) words |= WordAt(operand.offset);
    }
  }
  return words;
}

FieldSet WithPredictorOperands(FieldSet fields) {
  // Operands come before the columns that they serve, so one pass backwards finds them all.
  for (auto schema = JobSchemas().rbegin(); schema != JobSchemas().rend(); ++schema) {
    for (auto column = schema->rbegin(); column != schema->rend(); ++column) {
      if (!fields.HasByte(column->offset) || column->predictor.rule <= Rule::kPreviousRow) continue;
      fields.AddBytes(column->predictor.a.offset, sizeof(Number));
      fields.AddBytes(column->predictor.b.offset, sizeof(Number));
    }
  }
  return fields;
}

}  // namespace effarchive
