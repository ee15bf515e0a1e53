#pragma once

#include <string_view>

#include "result/document.h"

namespace effarchive {

// Replaces the people and the job names in every table and chart. Under one secret a name always gets the same
// pseudonym, so that reviews can be compared; whoever knows the secret can test a guess at a name.
void ApplyPseudonyms(std::string_view secret, Document& document);

}  // namespace effarchive
