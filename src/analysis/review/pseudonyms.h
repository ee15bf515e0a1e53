#pragma once

#include <string_view>

#include "model/document.h"

namespace effarchive {

// Replaces the people and the job names in every table and chart. Under one key a name always gets the same pseudonym,
// so that reviews can be compared; whoever knows the key can test a guess at a name.
void ApplyPseudonyms(std::string_view key, Document& document);

}  // namespace effarchive
