#include "housekeeping/input_map.h"

#include <optional>
#include <vector>

namespace effarchive {

Text Renumbered(Text input_set, const InputMap& numbers, TextPool& texts) {
  std::vector<InputId> inputs;
  for (const InputId id : DecodeInputSet(input_set)) {
    if (const auto found = numbers.find(id); found != numbers.end()) inputs.push_back(found->second);
  }
  return EncodeInputSet(std::move(inputs), texts);
}

void RenumberInputs(std::span<Record> records, const InputMap& numbers, TextPool& texts) {
  std::vector<std::optional<Text>> by_ordinal(texts.size());
  for (Record& record : records) {
    std::optional<Text>& renumbered = by_ordinal[record.inputs.ordinal()];
    if (!renumbered) renumbered = Renumbered(record.inputs, numbers, texts);
    record.inputs = *renumbered;
  }
}

}  // namespace effarchive
