#include "housekeeping/input_map.h"

#include <optional>
#include <vector>

namespace effarchive {

void RenumberInputs(std::span<Record> records, const InputMap& numbers, TextPool& texts) {
  std::vector<std::optional<Text>> by_ordinal(texts.size());
  for (Record& record : records) {
    std::optional<Text>& renumbered = by_ordinal[record.inputs.ordinal()];
    if (!renumbered) {
      std::vector<InputId> inputs;
      for (const InputId id : DecodeInputSet(record.inputs)) {
        if (const auto found = numbers.find(id); found != numbers.end()) inputs.push_back(found->second);
      }
      renumbered = EncodeInputSet(std::move(inputs), texts);
    }
    record.inputs = *renumbered;
  }
}

}  // namespace effarchive
