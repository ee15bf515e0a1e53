#include "parsers/slurm/sacct/fields.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <array>
#include <unordered_map>

#include "base/error.h"
#include "base/strings.h"
#include "model/state.h"

namespace effarchive::sacct {
namespace {

using enum FilledIn;

// A field's usual name comes before its other names.
constexpr auto kReadColumns = std::to_array<Column>({
    {"JobID", Field::kJobId, Shape::kId, kAllRows},
    {"JobIDRaw", Field::kJobIdRaw, Shape::kId, kAllRows},
    {"Cluster", Field::kCluster, Shape::kWord, kAllRows},
    {"User", Field::kUser, Shape::kWord, kJobRows},
    {"Group", Field::kGroup, Shape::kWord, kJobRows},
    {"Account", Field::kAccount, Shape::kWord, kAllRows},
    {"Partition", Field::kPartition, Shape::kWords, kJobRows},
    {"QOS", Field::kQos, Shape::kWord, kJobRows},
    {"JobName", Field::kJobName, Shape::kFreeText, kAllRows},
    {"NodeList", Field::kNodeList, Shape::kHosts, kAllRows},
    {"State", Field::kState, Shape::kState, kAllRows},
    {"ExitCode", Field::kExitCode, Shape::kExitCode, kAllRows},
    {"Submit", Field::kSubmit, Shape::kStamp, kAllRows},
    {"Eligible", Field::kEligible, Shape::kStamp, kAllRows},
    {"Start", Field::kStart, Shape::kStamp, kAllRows},
    {"End", Field::kEnd, Shape::kStamp, kAllRows},
    {"Elapsed", Field::kElapsed, Shape::kDuration, kAllRows},
    {"ElapsedRaw", Field::kElapsedRaw, Shape::kNumber, kAllRows},
    {"Timelimit", Field::kTimelimit, Shape::kDuration, kJobRows},
    {"TimelimitRaw", Field::kTimelimitRaw, Shape::kNumber, kJobRows},
    {"CPUTime", Field::kCpuTime, Shape::kDuration, kAllRows},
    {"CPUTimeRAW", Field::kCpuTimeRaw, Shape::kNumber, kAllRows},
    {"NNodes", Field::kNodes, Shape::kNumber, kAllRows},
    {"AllocNodes", Field::kNodes, Shape::kNumber, kAllRows},
    {"AllocCPUS", Field::kCpus, Shape::kNumber, kAllRows},
    {"NCPUS", Field::kCpus, Shape::kNumber, kAllRows},
    {"NTasks", Field::kTasks, Shape::kNumber, kStepRows},
    {"ReqMem", Field::kReqMem, Shape::kNumber, kJobRows},
    {"ReqTRES", Field::kReqTres, Shape::kTres, kJobRows},
    {"AllocTRES", Field::kAllocTres, Shape::kTres, kAllRows},
    {"AllocGRES", Field::kAllocGres, Shape::kWords},
    {"TotalCPU", Field::kTotalCpu, Shape::kDuration, kAllRows},
    {"UserCPU", Field::kUserCpu, Shape::kDuration, kAllRows},
    {"SystemCPU", Field::kSystemCpu, Shape::kDuration, kAllRows},
    {"AveCPU", Field::kAveCpu, Shape::kDuration, kStepRows},
    {"MinCPU", Field::kMinCpu, Shape::kDuration, kStepRows},
    {"MaxRSS", Field::kMaxRss, Shape::kNumber, kStepRows},
    {"AveRSS", Field::kAveRss, Shape::kNumber, kStepRows},
    {"MaxDiskRead", Field::kMaxDiskRead, Shape::kNumber, kStepRows},
    {"AveDiskRead", Field::kAveDiskRead, Shape::kNumber, kStepRows},
    {"MaxDiskWrite", Field::kMaxDiskWrite, Shape::kNumber, kStepRows},
    {"AveDiskWrite", Field::kAveDiskWrite, Shape::kNumber, kStepRows},
    {"ConsumedEnergy", Field::kEnergy, Shape::kNumber},
    {"ConsumedEnergyRaw", Field::kEnergyRaw, Shape::kNumber},
    {"TRESUsageInTot", Field::kUsageInTot, Shape::kTres, kStepRows},
    {"TRESUsageInMax", Field::kUsageInMax, Shape::kTres, kStepRows},
    {"TRESUsageOutTot", Field::kUsageOutTot, Shape::kTres, kStepRows},
    {"AdminComment", Field::kAdminComment, Shape::kFreeText},
    {"Comment", Field::kComment, Shape::kFreeText},
    {"Reservation", Field::kReservation, Shape::kWord},
    {"WCKey", Field::kWckey, Shape::kWord},
    {"Reason", Field::kReason, Shape::kWord},
    {"MinCPUTask", Field::kMinCpuTask, Shape::kNumber, kStepRows},
    {"MaxRSSTask", Field::kMaxRssTask, Shape::kNumber, kStepRows},
    {"MaxDiskReadTask", Field::kMaxDiskReadTask, Shape::kNumber, kStepRows},
    {"MaxDiskWriteTask", Field::kMaxDiskWriteTask, Shape::kNumber, kStepRows},
    {"MaxPages", Field::kMaxPages, Shape::kNumber, kStepRows},
    {"AvePages", Field::kAvePages, Shape::kNumber, kStepRows},
});

struct IgnoredColumns {
  Shape shape;
  FilledIn filled_in;
  std::string_view names;
};

constexpr auto kIgnoredColumns = std::to_array<IgnoredColumns>({
    {Shape::kFreeText, kSomeRows, "Constraints Container Extra StdErr StdIn StdOut SubmitLine SystemComment"},
    {Shape::kFreeText, kJobRows, "WorkDir"},
    {Shape::kNumber, kAllRows, "AssocID DBIndex ReqCPUS ReqNodes"},
    {Shape::kNumber, kJobRows, "GID PlannedCPURAW Priority QOSRAW ResvCPURAW UID WCKeyID"},
    {Shape::kNumber, kStepRows, "AveCPUFreq AveVMSize MaxPagesTask MaxVMSize MaxVMSizeTask"},
    {Shape::kNumber, kSomeRows, "ReservationId Restarts SegmentSize"},
    {Shape::kDuration, kSomeRows, "Planned PlannedCPU Reserved ResvCPU Suspended"},
    {Shape::kExitCode, kJobRows, "DerivedExitCode"},
    {Shape::kWords, kSomeRows, "Flags Licenses Pids QOSREQ ReqGRES ReqReservation"},
    {Shape::kWord, kStepRows, "MaxDiskReadNode MaxDiskWriteNode MaxPagesNode MaxRSSNode MaxVMSizeNode MinCPUNode"},
    {Shape::kWord, kSomeRows,
     "BlockID Exclusive FailedNode Layout McsLabel OriginalSLUID OverSubscribe ReqCPUFreq ReqCPUFreqGov "
     "ReqCPUFreqMax ReqCPUFreqMin SLUID"},
    {Shape::kTres, kStepRows,
     "TRESUsageInAve TRESUsageInMaxNode TRESUsageInMaxTask TRESUsageInMin TRESUsageInMinNode TRESUsageInMinTask "
     "TRESUsageOutAve TRESUsageOutMax TRESUsageOutMaxNode TRESUsageOutMaxTask TRESUsageOutMin TRESUsageOutMinNode "
     "TRESUsageOutMinTask"},
});

// Each free text stands between columns of fixed shapes, so a delimiter in one cannot be taken for another's.
constexpr std::string_view kRecommendedCommand =
    "SLURM_TIME_FORMAT=%s SLURM_BITSTR_LEN=0 sacct -a -D -P --noconvert -S now-30days -E now -o "
    "JobID,JobIDRaw,Cluster,User,Group,Account,Partition,QOS,State,ExitCode,Comment,Submit,Eligible,Start,End,"
    "ElapsedRaw,Timelimit,AdminComment,NNodes,AllocCPUS,NTasks,NodeList,ReqMem,ReqTRES,AllocTRES,TotalCPU,UserCPU,"
    "SystemCPU,AveCPU,MinCPU,MaxRSS,AveRSS,AveDiskRead,AveDiskWrite,ConsumedEnergyRaw,TRESUsageInTot,TRESUsageInMax,"
    "TRESUsageOutTot,Reservation,WCKey,Reason,JobName";

constexpr std::string_view kRecommendedFields = kRecommendedCommand.substr(kRecommendedCommand.rfind(' ') + 1);

struct Preset {
  std::string_view name;
  std::string_view fields;
  std::string_view former_fields;  // What an earlier release meant by it, of which people keep dumps.
};

constexpr auto kPresets = std::to_array<Preset>({
    {"effarchive", kRecommendedFields,
     "JobID,JobIDRaw,Cluster,User,Group,Account,Partition,QOS,State,ExitCode,Submit,Eligible,Start,End,ElapsedRaw,"
     "Timelimit,NNodes,AllocCPUS,NTasks,NodeList,ReqMem,ReqTRES,AllocTRES,TotalCPU,UserCPU,SystemCPU,AveCPU,MinCPU,"
     "MaxRSS,AveRSS,AveDiskRead,AveDiskWrite,ConsumedEnergyRaw,TRESUsageInTot,TRESUsageInMax,TRESUsageOutTot,"
     "AdminComment,JobName"},
    {"default", "JobID,JobName,Partition,Account,AllocCPUS,State,ExitCode"},
    {"brief", "JobID,State,ExitCode"},
    {"xdmod",
     "JobID,JobIDRaw,Cluster,Partition,QOS,Account,Group,GID,User,UID,Submit,Eligible,Start,End,Elapsed,ExitCode,"
     "State,NNodes,NCPUS,ReqCPUS,ReqMem,ReqTRES,AllocTRES,Timelimit,NodeList,JobName"},
    {"sonar",
     "JobID,JobIDRaw,User,Account,State,Start,End,AveCPU,AveDiskRead,AveDiskWrite,AveRSS,AveVMSize,ElapsedRaw,"
     "ExitCode,Layout,MaxRSS,MaxVMSize,MinCPU,ReqCPUS,ReqMem,ReqNodes,Reservation,Submit,Suspended,SystemCPU,"
     "TimelimitRaw,UserCPU,NodeList,Partition,AllocTRES,Priority,JobName"},
});

std::string ColumnKey(std::string_view name) {
  std::string key = Lowercase(name);
  std::erase_if(key, [](char c) { return IsBlank(c) || c == '_' || c == '"'; });
  return key;
}

const std::unordered_map<std::string, Column>& ColumnsByKey() {
  static const auto columns = [] {
    std::unordered_map<std::string, Column> all;
    for (const Column& column : kReadColumns) all[ColumnKey(column.name)] = column;
    for (const auto& [shape, filled_in, names] : kIgnoredColumns) {
      for (const std::string_view name : SplitList(names, ' ')) {
        all[ColumnKey(name)] = {name, Field::kIgnored, shape, filled_in};
      }
    }
    return all;
  }();
  return columns;
}

}  // namespace

const Column* FindColumn(std::string_view name) {
  const auto found = ColumnsByKey().find(ColumnKey(name));
  return found == ColumnsByKey().end() ? nullptr : &found->second;
}

const Column* FindColumnByPrefix(std::string_view prefix) {
  const std::string wanted = ColumnKey(prefix);
  std::vector<const Column*> matches;
  for (const auto& [key, column] : ColumnsByKey()) {
    if (!wanted.empty() && key.starts_with(wanted)) matches.push_back(&column);
  }
  if (matches.empty()) return nullptr;
  // `Elaps` is Elapsed, not ElapsedRaw: the shortest wins where the others only extend it.
  const Column* shortest = std::ranges::min(matches, {}, [](const Column* column) { return column->name.size(); });
  const auto extends_it = [&](const Column* column) { return column->name.starts_with(shortest->name); };
  return std::ranges::all_of(matches, extends_it) ? shortest : nullptr;
}

std::string_view FieldName(Field field) { return std::ranges::find(kReadColumns, field, &Column::field)->name; }

std::vector<std::string_view> PresetNames() {
  std::vector<std::string_view> names(kPresets.size());
  std::ranges::transform(kPresets, names.begin(), &Preset::name);
  return names;
}

std::vector<Column> ParseFieldList(std::string_view list) {
  for (const Preset& preset : kPresets) {
    if (EqualsIgnoringCase(preset.name, list)) list = preset.fields;
  }
  std::vector<Column> columns;
  for (std::string_view item : SplitList(list)) {
    const std::string_view name = TakeUntil(item, '%');
    if (const Column* column = FindColumnByPrefix(name)) {
      columns.push_back(*column);
      continue;
    }
    std::vector<std::string_view> known = PresetNames();
    for (const auto& [key, column] : ColumnsByKey()) known.push_back(column.name);
    std::ranges::sort(known);
    throw UnknownName("sacct field or preset", name, known);
  }
  if (std::ranges::count(columns, Shape::kId, &Column::shape) == 0) throw Error("--fields needs JobID or JobIDRaw");
  return columns;
}

std::string_view FormerFieldList(std::string_view list) {
  for (const Preset& preset : kPresets) {
    if (EqualsIgnoringCase(preset.name, list)) return preset.former_fields;
  }
  return {};
}

bool IsStateName(std::string_view cell) { return cell.size() > 3 && ParseState(cell) != State::kUnknown; }

std::string_view RecommendedFields() { return kRecommendedFields; }
std::string_view RecommendedCommand() { return kRecommendedCommand; }

std::string DescribeMissingColumns(std::span<const Column> columns) {
  const auto has = [&](auto... any_of) { return (std::ranges::count(columns, any_of, &Column::field) + ...) > 0; };
  std::vector<std::string> lacks;
  const auto need = [&](bool is_met, Field field, std::string_view figures) {
    if (!is_met) lacks.push_back(fmt::format("{} (for {})", FieldName(field), figures));
  };
  using enum Field;
  need(has(kElapsed, kElapsedRaw) || (has(kStart) && has(kEnd)), kElapsed, "hours and cpu_eff");
  need(has(kCpus, kAllocTres, kCpuTime, kCpuTimeRaw), kCpus, "core_hours and cpu_eff");
  need(has(kTotalCpu, kUsageInTot) || (has(kUserCpu) && has(kSystemCpu)) || (has(kAveCpu) && has(kTasks)), kTotalCpu,
       "cpu_eff");
  need(has(kUsageInTot, kMaxRss) || (has(kAveRss) && has(kTasks)), kMaxRss, "mem_eff");
  need(has(kUsageInTot, kTasks) || !has(kMaxRss), kTasks, "the memory of steps with several tasks");
  need(has(kAllocTres, kReqMem, kReqTres), kReqMem, "mem_eff");
  need(has(kTimelimit, kTimelimitRaw), kTimelimit, "time_eff");
  need(has(kAllocTres, kAllocGres), kAllocTres, "gpu_hours");
  need(has(kStart, kEnd), kStart, "time windows");
  need(has(kUser), kUser, "--by user");
  need(has(kAccount), kAccount, "--by account");
  if (lacks.empty()) return {};
  return fmt::format("the dump lacks {}. This gives every column:\n{}", fmt::join(lacks, ", "), kRecommendedCommand);
}

}  // namespace effarchive::sacct
