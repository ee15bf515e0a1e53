#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

namespace effarchive {

// The attributes of a PBS job that are read. All others are dropped unread, which keeps the job's environment
// (Variable_List) and its submit arguments, and so their secrets, out of the archive.
enum class PbsAttribute : std::uint8_t {
  // Who and what.
  kName,
  kOwner,
  kUser,
  kGroup,
  kAccount,
  kProject,
  kQueue,
  kQos,
  kOutputPath,
  // When, and how it went.
  kSubmit,
  kEligible,
  kStart,
  kEnd,
  kState,
  kSubstate,
  kExitStatus,
  // Given.
  kExecHost,
  kExecVnode,
  kExecGpus,
  kSlots,
  // Asked for.
  kTimeLimit,
  kSelect,
  kPlace,
  kNodes,
  kNodeCount,
  kCpus,
  kProcs,
  kGpus,
  kMemory,
  kMemoryPerCpu,
  kTaskRequest,
  // Used.
  kUsedTime,
  kUsedCpuTime,
  kUsedMemory,
  // Only their presence matters: they tell the dialect.
  kProSign,
  kTorqueSign,
};
inline constexpr std::size_t kPbsAttributeCount = static_cast<std::size_t>(PbsAttribute::kTorqueSign) + 1;

// The name under which qstat shows it.
std::string_view PbsAttributeName(PbsAttribute attribute);

// One job's attributes, as views of its text. Reused from job to job, it allocates nothing.
class PbsAttributes {
 public:
  void Clear();

  // Takes an attribute under any of its names in qstat or the accounting log. Says which it is, if it is one to keep.
  std::optional<PbsAttribute> Add(std::string_view name, std::string_view value);
  void Set(PbsAttribute attribute, std::string_view value) { values_[Index(attribute)] = value; }
  // Replaces the value with one that is not in the text as it stands: `write` appends it to a string.
  void Rewrite(PbsAttribute attribute, auto write) {
    std::string& room = rewritten_[Index(attribute)];
    room.clear();
    write(room);
    Set(attribute, room);
  }

  // Empty if absent.
  std::string_view operator[](PbsAttribute attribute) const { return values_[Index(attribute)]; }
  bool Has(PbsAttribute attribute) const { return !(*this)[attribute].empty(); }

  bool IsPro() const;
  // Torque's `-L` request; where the job shows none, the same made of its `req_information`.
  std::string_view TaskRequest() const;

 private:
  static constexpr std::size_t Index(PbsAttribute attribute) { return static_cast<std::size_t>(attribute); }
  void AddRequestInformation(std::string_view name, std::string_view value);

  std::array<std::string_view, kPbsAttributeCount> values_;
  std::array<std::string, kPbsAttributeCount> rewritten_;
  std::string request_information_;
};

}  // namespace effarchive
