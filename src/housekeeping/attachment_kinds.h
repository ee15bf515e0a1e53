// What `verify`, `merge` and `forget` do with all that an archive holds beside records, jobs, the ledger and
// the list of what is forgotten.
#pragma once

#include <string>
#include <vector>

#include "archive/store/archive.h"
#include "housekeeping/forget_request.h"
#include "housekeeping/input_map.h"

namespace effarchive {

// Each function takes the name of one attachment, and sees to the blocks that it refers to as well.
struct AttachmentKind {
  std::string_view prefix;
  // Reads it all. Throws a DamageError.
  void (*check)(const Archive& archive, const std::string& name);
  // Writes nothing if it throws a DamageError.
  void (*copy)(const Archive& source, const std::string& name, const InputMap& numbers, Archive& target);
  bool (*holds)(const Archive& archive, const std::string& name, const ForgetRequest& request);
  void (*forget)(Archive& archive, const std::string& name, const ForgetRequest& request);
};

// Throws an Error for a kind that is not listed, which would otherwise be lost or leave a trace.
const AttachmentKind& KindOfAttachment(std::string_view name);

std::vector<std::string> AttachmentsOfData(const Archive& archive);

}  // namespace effarchive
