// What the labels of summaries mean. Every site words its own, so a label is known by the set of its words, whatever
// their order, case and spacing: `Used walltime`, `WallTime Used` and `Actual wall clock time` are one.
#pragma once

#include <cstdint>
#include <string_view>
#include <vector>

#include "base/number.h"

namespace effarchive::summary {

enum class Field : std::uint8_t {
  // clang-format off
  kNone,
  kJobId, kRawId, kArrayId, kArrayTask, kTitleId,
  kName, kUser, kGroup, kAccount, kPartition, kQos, kCluster, kSession, kState, kExitCode,
  kSubmit, kStart, kEnd, kPrintedAt,
  kNodes, kHosts, kExecHost, kCpus, kAskedCpus, kCpusPerNode, kGpus,
  kTimeLimit, kAskedMemory, kAskedMemoryPerNode, kAskedMemoryPerCpu, kTres, kAskedEntry,
  // From here on they tell of use.
  kElapsed, kWalltime, kTimeShare, kCpuTime, kCpuShare, kPeak, kTaskPeak, kMemoryShare, kUsedEntry,
  kMaxRead, kMaxWrite, kSumRead, kSumWrite, kGpuPeak, kGpuMean, kGpuMemory,
  // clang-format on
};
inline constexpr std::size_t kFieldCount = static_cast<std::size_t>(Field::kGpuMemory) + 1;

constexpr bool TellsOfUse(Field field) { return field >= Field::kElapsed; }

// What a heading such as `Resources used:` says of the lines below it.
enum class Side : std::uint8_t { kUnsaid, kAsked, kUsed };

struct Label {
  Field field = Field::kNone;
  std::uint8_t rank = 0;  // Of two labels of one field, the lower is the surer.
  Number unit;            // In bytes or milliseconds, from `Memory (GB)` or `Elapsed [s]`.
};

Label FindLabel(std::string_view text, Side side = Side::kUnsaid);

// One label of each field, as a site's settings may name it.
std::vector<std::string_view> UsualLabels();
std::string_view UsualLabel(Field field);

}  // namespace effarchive::summary
