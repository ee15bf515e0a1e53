#include "query/sql/percentiles.h"

#include <sqlite3.h>

#include <algorithm>
#include <memory>
#include <vector>

#include "base/statistics.h"

namespace effarchive {
namespace {

struct PercentileState {
  double percent;
  std::vector<double> values;
};

bool IsSqlNumber(sqlite3_value* value) {
  const int type = sqlite3_value_numeric_type(value);
  return type == SQLITE_INTEGER || type == SQLITE_FLOAT;
}

PercentileState** SlotOfState(sqlite3_context* context, int bytes) {
  return static_cast<PercentileState**>(sqlite3_aggregate_context(context, bytes));
}

void AddToPercentile(sqlite3_context* context, int count, sqlite3_value** arguments) {
  const double percent = count == 1 ? 50 : IsSqlNumber(arguments[1]) ? sqlite3_value_double(arguments[1]) : -1;
  PercentileState** state = SlotOfState(context, sizeof(void*));
  if (!state) return sqlite3_result_error_nomem(context);
  if (!*state) *state = std::make_unique<PercentileState>(PercentileState{percent}).release();
  if (percent < 0 || percent > 100 || percent != (*state)->percent)
    return sqlite3_result_error(context, "percentile's second argument must be one number from 0 to 100", -1);
  if (sqlite3_value_type(arguments[0]) == SQLITE_NULL) return;
  if (!IsSqlNumber(arguments[0])) return sqlite3_result_error(context, "median and percentile take numbers", -1);
  (*state)->values.push_back(sqlite3_value_double(arguments[0]));
}

void FinishPercentile(sqlite3_context* context) {
  PercentileState** slot = SlotOfState(context, 0);
  const std::unique_ptr<PercentileState> state(slot ? *slot : nullptr);
  if (!state) return;
  std::ranges::sort(state->values);
  if (const Real value = Quantile(state->values, state->percent / 100)) sqlite3_result_double(context, *value);
}

}  // namespace

int AddPercentileFunctions(sqlite3* connection) {
  const auto add = [&](const char* name, int arguments) {
    return sqlite3_create_function(connection, name, arguments, SQLITE_UTF8 | SQLITE_DETERMINISTIC, nullptr, nullptr,
                                   AddToPercentile, FinishPercentile);
  };
  const int status = add("median", 1);
  return status == SQLITE_OK ? add("percentile", 2) : status;
}

}  // namespace effarchive
