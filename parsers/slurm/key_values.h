// The `Key=value` text of Slurm's controller, which jobcomp and scontrol share.
#pragma once

#include <span>
#include <string_view>

#include "model/record.h"
#include "parsers/slurm/tres.h"
#include "parsers/text/named_values.h"

namespace effarchive {

// A key whose value may hold what looks like a key. The value runs to the key that always follows it, or to the line's
// end.
struct FreeTextKey {
  std::string_view key;
  std::string_view next;  // As it stands in the line: ` UserId=`.
};

void SplitKeyValues(std::string_view line, std::span<const FreeTextKey> free_texts, NamedValues& values);

// Reads a list of trackable resources, and keeps its text in `stored`. All is unknown if the key is not set.
Tres ReadControllerTres(NamedValues& values, std::string_view key, TextPool& texts, Text& stored);

// Reads the keys that both formats spell alike: the ids, the owner, the state, the stamps, the hosts and the exit code.
Record ReadControllerJob(NamedValues& values, StampReader& stamps, TextPool& texts);

}  // namespace effarchive
