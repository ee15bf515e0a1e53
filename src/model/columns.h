// The one table of a job's columns. Listings, filters, sorts, histograms, exports and help all come from it.
#pragma once

#include <functional>
#include <span>
#include <string_view>
#include <vector>

#include "base/zone.h"
#include "model/job.h"
#include "result/table.h"

namespace effarchive {

struct JobColumn {
  // `figure` takes a job, and gives a Cell or what ToCell takes.
  JobColumn(Heading named, std::string_view about, FieldSet fields, auto figure)
      : heading(std::move(named)),
        help(about),
        needs(fields),
        read([figure](const Job& job) { return ToCell(std::invoke(figure, job)); }),
        read_cells([figure](std::span<const Job* const> jobs, Cell* cells, std::size_t stride) {
          for (std::size_t i = 0; i < jobs.size(); ++i) Assign(cells[i * stride], std::invoke(figure, *jobs[i]));
        }) {
    if constexpr (std::is_convertible_v<decltype(figure), Number Job::*>) field = figure;
    using Value = std::remove_cvref_t<std::invoke_result_t<decltype(figure), const Job&>>;
    if constexpr (std::is_same_v<Value, Number> || std::is_same_v<Value, Real>) {
      read_numbers = [figure](std::span<const Job* const> jobs, double* numbers) {
        for (const Job* job : jobs) *numbers++ = OrNan(std::invoke(figure, *job));
      };
    }
  }

  Heading heading;
  std::string_view help;
  FieldSet needs;
  std::function<Cell(const Job&)> read;  // A stamp is in seconds since the epoch: see ReadCell for a table's.
  // The same for many jobs at once, into every `stride`th cell.
  std::function<void(std::span<const Job* const> jobs, Cell* cells, std::size_t stride)> read_cells;
  // Likewise, with NaN for unknown. Every numeric column has it.
  std::function<void(std::span<const Job* const> jobs, double* numbers)> read_numbers;
  std::optional<std::size_t> part_of_measure;  // The row of kMeasures that has its total, where it adds up to one.
  Number Job::*field = nullptr;                // If the column is just that.

  bool IsNumeric() const { return heading.unit != Unit::kText && heading.unit != Unit::kState; }
};

std::span<const JobColumn> JobColumns();

// These take any letter case, and a name without its underscores, so that reportseff's `CPUEff` is `cpu_eff`. An
// unknown name is an Error that suggests the nearest.
const JobColumn& FindJobColumn(std::string_view name);
std::vector<const JobColumn*> FindJobColumns(std::string_view comma_separated);
bool IsSameColumnName(std::string_view declared, std::string_view typed);

// The cell as a table holds it, with a stamp in wall time.
Cell ReadCell(const JobColumn& column, const Job& job, Zone& zone);

// The same, for results that may have to hide people. Each thread needs its own copy.
struct CellReader {
  Zone zone;
  std::function<std::string(Privacy, std::string_view)> pseudonym_of;  // Empty where names are shown.

  Cell Read(const JobColumn& column, const Job& job) {
    return Shown(column.heading.privacy, ReadCell(column, job, zone));
  }
  // A row for each job, one after the other. `cells` is best used again, since its texts keep their memory.
  void ReadRows(std::span<const JobColumn* const> columns, std::span<const Job* const> jobs, std::vector<Cell>& cells);
  Cell Shown(Privacy privacy, Cell cell) const {
    return pseudonym_of && privacy != Privacy::kPublic && IsKnown(cell) ? pseudonym_of(privacy, TextOf(cell))
                                                                        : std::move(cell);
  }
};

}  // namespace effarchive
