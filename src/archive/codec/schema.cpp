#include "archive/codec/schema.h"

#include "model/record.h"

namespace effarchive {
namespace {

using Rule = Predictor::Rule;

// Makes a column of each stored field. What is then said of one, by its member (`row.end`), only makes it smaller or
// quicker to read, so a new field needs no line here.
template <class Row>
class SchemaBuilder {
 public:
  Row row, anchor;
  Schema columns;

  SchemaBuilder(auto for_each_field, std::size_t stored_bytes) {
    Add("number", row.id.number);
    Add("id_form", row.id.form, IdForm::kLast);
    Add("index", row.id.index);
    Add("range", row.id.range);
    Add("state", row.state, State::kLast);
    for_each_field([&](auto member, FieldRow field) {
      if (Locate(&(row.*member)).offset < stored_bytes) Add(field.name, row.*member);
    });
  }

  template <class Member>
  void Add(std::string_view name, const Member& member) {
    using enum StoredColumn::Type;
    columns.push_back({name, std::is_same_v<Member, Text> ? kText : kNumber, Locate(&member).offset});
  }
  template <class Code>
  void Add(std::string_view name, const Code& member, Code highest) {
    columns.push_back(
        {name, StoredColumn::Type::kEnumeration, Locate(&member).offset, {}, static_cast<std::uint8_t>(highest)});
  }

  // Moves the column to the end, so that it follows its operands.
  void Predict(const auto& member, Predictor predictor) {
    columns.push_back(Take(&member));
    columns.back().predictor = predictor;
  }
  Predictor Like(const auto& member, Rule rule = Rule::kCopy) const { return {rule, Locate(&member), Locate(&member)}; }
  Predictor From(const Number& a, Rule rule, const Number& b) const { return {rule, Locate(&a), Locate(&b)}; }

  // Moves the columns to a schema of their own, in this order.
  Schema TakeBlock(const auto&... members) { return {Take(&members)...}; }

 private:
  Predictor::Operand Locate(const void* member) const {
    const auto offset =
        static_cast<std::size_t>(static_cast<const char*>(member) - reinterpret_cast<const char*>(&row));
    return {offset % sizeof(Row), offset >= sizeof(Row)};
  }
  StoredColumn Take(const void* member) {
    const auto found = std::ranges::find(columns, Locate(member).offset, &StoredColumn::offset);
    const StoredColumn column = *found;
    columns.erase(found);
    return column;
  }
};

constexpr Predictor kPreviousRow{Rule::kPreviousRow};

Schema DeclareRecordColumns(RecordKind kind) {
  SchemaBuilder<Record> schema(kForEachRecordField, sizeof(Record));
  const Record &row = schema.row, &job = schema.anchor;
  schema.Add("source", row.source, static_cast<Source>(kSources.size() - 1));
  schema.Add("req_mem_scope", row.req_mem_scope, MemoryScope::kPerNode);
  schema.Add("rounded_cells", row.rounded_cells, std::uint8_t{255});

  const auto like_job = [&](auto member, Predictor otherwise = {}) {
    schema.Predict(row.*member, kind == RecordKind::kAllocation ? otherwise : schema.Like(job.*member));
  };
  const auto like = [&](const auto& member, const auto& other) { schema.Predict(member, schema.Like(other)); };
  schema.Predict(row.id.number, kind == RecordKind::kAllocation ? kPreviousRow : schema.Like(job.id.number));
  schema.Predict(row.id.index, kind == RecordKind::kAllocation ? kPreviousRow : schema.Like(job.id.index));
  like_job(&Record::raw_id, kPreviousRow);
  for (const auto text : {&Record::cluster, &Record::account, &Record::node_list}) like_job(text);
  for (const auto text : {&Record::alloc_tres, &Record::inputs}) like_job(text);
  for (const auto number : {&Record::nodes, &Record::cpus, &Record::gpus}) like_job(number);
  for (const auto number : {&Record::elapsed_s, &Record::mem_alloc_bytes}) like_job(number);
  like_job(&Record::billing, schema.Like(row.cpus));
  schema.Predict(row.submit, kPreviousRow);
  like(row.eligible, row.submit);
  like_job(&Record::start, schema.Like(row.eligible));
  schema.Predict(row.end, schema.From(row.start, Rule::kSum, row.elapsed_s));
  like(row.req_mem_bytes, row.mem_alloc_bytes);
  like(row.req_tres, row.alloc_tres);
  if (kind == RecordKind::kBatchStep) {  // In most jobs it does all the work.
    like(row.cpu_ms, job.cpu_ms);
    like(row.system_cpu_ms, job.system_cpu_ms);
  }
  schema.Predict(row.user_cpu_ms, schema.From(row.cpu_ms, Rule::kDifference, row.system_cpu_ms));
  schema.Predict(row.sum_cpu_ms, schema.Like(row.cpu_ms, Rule::kWholeSeconds));
  like(row.ave_cpu_ms, row.sum_cpu_ms);
  like(row.min_cpu_ms, row.ave_cpu_ms);
  like(row.ave_rss_bytes, row.max_rss_bytes);
  schema.Predict(row.sum_rss_bytes, schema.From(row.ave_rss_bytes, Rule::kProduct, row.tasks));
  for (const Number* bytes : {&row.max_read_bytes, &row.ave_read_bytes}) like(*bytes, row.sum_read_bytes);
  for (const Number* bytes : {&row.max_write_bytes, &row.ave_write_bytes}) like(*bytes, row.sum_write_bytes);
  return schema.columns;
}

std::array<Schema, kJobBlocks> DeclareJobSchemas() {
  SchemaBuilder<Job> schema(kForEachJobField, kStoredBytesOfJob);
  const Job& row = schema.row;
  schema.Add("scheduler", row.scheduler, kLastScheduler);

  for (const Number* rising : {&row.id.number, &row.id.index, &row.raw_id, &row.submit})
    schema.Predict(*rising, kPreviousRow);
  schema.Predict(row.core_s, schema.From(row.elapsed_s, Rule::kProduct, row.cpus));
  schema.Predict(row.measured_core_s, schema.Like(row.core_s));
  schema.Predict(row.gpu_s, schema.From(row.elapsed_s, Rule::kProduct, row.gpus));
  schema.Predict(row.start, schema.From(row.submit, Rule::kSum, row.wait_s));
  schema.Predict(row.end, schema.From(row.start, Rule::kSum, row.elapsed_s));
  schema.Predict(row.billing, schema.Like(row.cpus));
  schema.Predict(row.mem_need_bytes, schema.Like(row.mem_peak_bytes));
  return {schema.TakeBlock(row.account, row.user, row.elapsed_s, row.time_limit_s, row.nodes, row.cpus, row.core_s,
                           row.measured_core_s, row.gpus, row.gpu_s, row.cpu_ms, row.mem_alloc_bytes,
                           row.mem_peak_bytes, row.gpu_eff_milli, row.printed_cpu_eff_milli, row.printed_mem_eff_milli,
                           row.printed_time_eff_milli, row.limits_of_runs_s),
          schema.TakeBlock(row.id.number, row.id.form, row.id.index, row.id.range, row.raw_id, row.scheduler, row.state,
                           row.cluster, row.partition, row.qos, row.attempts, row.exit_code, row.submit, row.wait_s,
                           row.start, row.end, row.runs, row.billing, row.node_usage),
          schema.columns};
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
