// The columns that sacct can print.
#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace effarchive::sacct {

// The columns that are read. All others, among them SubmitLine, which may hold secrets, are kIgnored.
enum class Field : std::uint8_t {
  // clang-format off
  kJobId, kJobIdRaw, kCluster, kUser, kGroup, kAccount, kPartition, kQos, kJobName, kNodeList, kState, kExitCode,
  kSubmit, kEligible, kStart, kEnd, kElapsed, kElapsedRaw, kTimelimit, kTimelimitRaw, kCpuTime, kCpuTimeRaw,
  kNodes, kCpus, kTasks, kReqMem, kReqTres, kAllocTres, kAllocGres,
  kTotalCpu, kUserCpu, kSystemCpu, kAveCpu, kMinCpu, kMaxRss, kAveRss,
  kMaxDiskRead, kAveDiskRead, kMaxDiskWrite, kAveDiskWrite, kUsageInTot, kUsageOutTot,
  // From here on they are rare, and passed over together in a dump that has none.
  kEnergy, kEnergyRaw, kUsageInMax, kAdminComment, kComment, kReservation, kWckey, kReason,
  kMinCpuTask, kMaxRssTask, kMaxDiskReadTask, kMaxDiskWriteTask, kMaxPages, kAvePages,
  kIgnored,
  // clang-format on
};
inline constexpr std::size_t kFieldCount = static_cast<std::size_t>(Field::kIgnored);

// What a column's cells look like. sacct quotes nothing, so this is how a row with extra delimiters is told apart.
enum class Shape : std::uint8_t {
  kId,
  kNumber,
  kDuration,
  kStamp,
  kState,
  kExitCode,
  kWord,
  kWords,  // Joined by commas.
  kTres,
  kHosts,
  kFreeText,  // Anything, delimiters and line breaks too.
};

// Which rows sacct fills a column in.
enum class FilledIn : std::uint8_t { kAllRows, kJobRows, kStepRows, kSomeRows };

struct Column {
  std::string_view name;
  Field field = Field::kIgnored;
  Shape shape = Shape::kWord;
  FilledIn filled_in = FilledIn::kSomeRows;
};

// Ignores letter case, blanks and underscores. Null if sacct has no such column.
const Column* FindColumn(std::string_view name);
// The column that a shortened name stands for; null if none does, or several that are read differently.
const Column* FindColumnByPrefix(std::string_view prefix);
std::string_view FieldName(Field field);

// The columns of a `--fields` list or preset. Throws an Error for an unknown name.
std::vector<Column> ParseFieldList(std::string_view list);
// The list that a preset stood for in an earlier release; empty if there is none.
std::string_view FormerFieldList(std::string_view list);
std::vector<std::string_view> PresetNames();

// A state's full name. Its code, such as `R` or `TO`, is too common a word to tell a row by.
bool IsStateName(std::string_view cell);

// The sacct command that gives every figure.
std::string_view RecommendedCommand();
std::string_view RecommendedFields();
// Says which figures these columns cannot give, and how to get them; empty if they give all.
std::string DescribeMissingColumns(std::span<const Column> columns);

}  // namespace effarchive::sacct
