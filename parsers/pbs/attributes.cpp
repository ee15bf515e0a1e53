#include "parsers/pbs/attributes.h"

#include <algorithm>

#include "base/strings.h"

namespace effarchive {
namespace {

struct PbsSpelling {
  std::string_view name;
  PbsAttribute attribute{};
  std::optional<PbsAttribute> sign;  // Set if only one dialect spells it so.
};

// An attribute's first spelling is the one that messages use.
constexpr auto kPbsSpellings = [] {
  using enum PbsAttribute;
  return std::to_array<PbsSpelling>({
      {"Job_Name", kName},
      {"jobname", kName},
      {"Job_Owner", kOwner},
      {"owner", kOwner, kTorqueSign},
      {"euser", kUser},
      {"user", kUser},
      {"egroup", kGroup},
      {"group", kGroup},
      {"Account_Name", kAccount},
      {"account", kAccount},
      {"project", kProject},
      {"queue", kQueue},
      {"Resource_List.qos", kQos},
      {"Output_Path", kOutputPath},
      {"ctime", kSubmit},
      {"etime", kEligible},
      {"start", kStart},
      {"stime", kStart, kProSign},
      {"start_time", kStart, kTorqueSign},
      {"end", kEnd},
      {"obittime", kEnd, kProSign},
      {"comp_time", kEnd, kTorqueSign},
      {"job_state", kState},
      {"substate", kSubstate},
      {"Exit_status", kExitStatus},
      {"exit_status", kExitStatus, kTorqueSign},
      {"exec_host", kExecHost},
      {"exec_vnode", kExecVnode, kProSign},
      {"exec_gpus", kExecGpus},
      {"total_execution_slots", kSlots},
      {"Resource_List.walltime", kTimeLimit},
      {"Resource_List.select", kSelect},
      {"Resource_List.place", kPlace},
      {"Resource_List.nodes", kNodes},
      {"Resource_List.nodect", kNodeCount},
      {"Resource_List.ncpus", kCpus},
      {"Resource_List.procs", kProcs},
      {"Resource_List.ngpus", kGpus},
      {"Resource_List.gpus", kGpus},
      {"Resource_List.gpu", kGpus},
      {"Resource_List.mem", kMemory},
      {"Resource_List.pmem", kMemoryPerCpu},
      {"L_Request", kTaskRequest},
      {"Resource_Request_2.0", kTaskRequest},
      {"resources_used.walltime", kUsedTime},
      {"resources_used.cput", kUsedCpuTime},
      {"resources_used.mem", kUsedMemory},
      {"run_count", kProSign},
      {"resources_used.cpupercent", kProSign},
      {"start_count", kTorqueSign},
      {"exec_port", kTorqueSign},
      {"Resource_List.neednodes", kTorqueSign},
  });
}();

// A hash table of the spellings, built by the compiler. Names share their beginnings, so it hashes their ends.
class PbsSpellingTable {
 public:
  constexpr PbsSpellingTable() {
    for (const PbsSpelling& spelling : kPbsSpellings) slots_[SlotOf(spelling.name)] = &spelling;
  }

  const PbsSpelling* Find(std::string_view name) const { return name.size() < 3 ? nullptr : slots_[SlotOf(name)]; }

 private:
  constexpr std::size_t SlotOf(std::string_view name) const {
    const auto byte = [&](std::size_t at) -> std::size_t { return static_cast<unsigned char>(name[at]); };
    const std::size_t size = name.size();
    std::size_t slot = (size * 61 + byte(0) * 7 + byte(size - 3) * 29 + byte(size - 1)) % kSlotCount;
    while (slots_[slot] && slots_[slot]->name != name) slot = (slot + 1) % kSlotCount;
    return slot;
  }

  static constexpr std::size_t kSlotCount = 512;
  std::array<const PbsSpelling*, kSlotCount> slots_{};
};

constexpr PbsSpellingTable kPbsSpellingTable;

}  // namespace

std::string_view PbsAttributeName(PbsAttribute attribute) {
  return std::ranges::find(kPbsSpellings, attribute, &PbsSpelling::attribute)->name;
}

void PbsAttributes::Clear() {
  values_.fill({});
  request_information_.clear();
}

std::optional<PbsAttribute> PbsAttributes::Add(std::string_view name, std::string_view value) {
  const PbsSpelling* spelling = kPbsSpellingTable.Find(name);
  if (!spelling) {
    if (Consume(name, "req_information.")) AddRequestInformation(name, value);
    return std::nullopt;
  }
  Set(spelling->attribute, value);
  if (spelling->sign) Set(*spelling->sign, spelling->name);
  return spelling->attribute;
}

bool PbsAttributes::IsPro() const {
  using enum PbsAttribute;
  // Torque accepts `select` too, so it counts only where nothing surer is there.
  return Has(kProSign) || (!Has(kTorqueSign) && (Has(kSelect) || Has(kProject)));
}

std::string_view PbsAttributes::TaskRequest() const {
  return Has(PbsAttribute::kTaskRequest) ? (*this)[PbsAttribute::kTaskRequest] : request_information_;
}

// Each request is a run of attributes such as `lprocs.0`, and `task_count` comes first.
void PbsAttributes::AddRequestInformation(std::string_view name, std::string_view value) {
  name = TakeUntil(name, '.');
  if (name == "task_count") {
    request_information_.append(" -L tasks=").append(Trim(value));
  } else if (name == "lprocs" || name == "memory" || name == "gpus") {
    request_information_.append(":").append(name).append("=").append(Trim(value));
  }
}

}  // namespace effarchive
