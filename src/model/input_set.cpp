#include "model/input_set.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "base/strings.h"

namespace effarchive {

Text EncodeInputSet(std::vector<InputId> inputs, TextPool& texts) {
  std::ranges::sort(inputs);
  inputs.erase(std::unique(inputs.begin(), inputs.end()), inputs.end());
  return texts.Intern(fmt::to_string(fmt::join(inputs, ",")));
}

std::vector<InputId> DecodeInputSet(Text encoded) {
  std::vector<InputId> inputs;
  for (std::string_view rest = encoded.view(); !rest.empty();) {
    inputs.push_back(ParseInteger(TakeUntil(rest, ',')).OrZero());
  }
  return inputs;
}

Text UniteInputSets(Text a, Text b, TextPool& texts) {
  if (a == b || !a || !b) return a.Or(b);
  std::vector<InputId> inputs = DecodeInputSet(a);
  std::ranges::copy(DecodeInputSet(b), std::back_inserter(inputs));
  return EncodeInputSet(std::move(inputs), texts);
}

}  // namespace effarchive
