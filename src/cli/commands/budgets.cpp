#include "analysis/accounts/budget_use.h"
#include "analysis/ranking/tables.h"
#include "cli/budget_options.h"
#include "cli/options.h"

namespace effarchive {
namespace {

ExitStatus RunBudgets(const Arguments& arguments) {
  const Destination destination = DestinationOf(arguments);
  const JobReader reader(arguments);
  const std::vector<Budget> budgets = BudgetsOf(arguments.operands().front(), arguments, reader);
  Table table =
      Columns(BudgetTable(CountBudgets(reader, budgets, reader.filter.window, /*judges=*/false), reader.source.cells()),
              destination.format.is_for_reading
                  ? "account,cluster?,resource,awarded,topped_up?,used,remaining,used_share,time_share,end,runs_out?,"
                    "alert?,note?"
                  : "account,cluster,unit,awarded,used,remaining,topped_up,start,end,used_share,time_share,per_day,"
                    "projected_share,runs_out,alert,note,contact");
  table.title = reader.TitleFor(destination.format, "Budgets");
  OpenTable(destination)->Write(table);
  reader.TellCaveats(/*is_empty=*/false, /*is_by_time=*/true);
  return kDone;
}

std::string BudgetsDetails() {
  return "FILE is a CSV of account, start, end, and core_hours, gpu_hours or service_units. Use counts from an "
         "award's\n"
         "start to the end of the period, or else to the archive's last day. Other filters choose rows, and never "
         "change\n"
         "a balance.\n";
}

}  // namespace

Command BudgetsCommand() {
  return {.name = "budgets",
          .operands = "FILE",
          .summary = "Say how much of each award is left",
          .examples = {"effarchive budgets sample-data/budgets.csv",
                       "effarchive budgets sample-data/budgets.csv --month 2025-10 --account astro"},
          .option_groups = {FilterOptions(), SourceOptions(), OutputOptions()},
          .run = RunBudgets,
          .details = BudgetsDetails};
}

}  // namespace effarchive
