// Makes the model's values readable in a failed assertion.
#pragma once

#include <ostream>

#include "base/number.h"
#include "base/text.h"
#include "model/state.h"

namespace effarchive {

inline void PrintTo(Number number, std::ostream* out) { *out << (number ? std::to_string(*number) : "unknown"); }
inline void PrintTo(Text text, std::ostream* out) { *out << '"' << text.view() << '"'; }
inline void PrintTo(State state, std::ostream* out) { *out << StateName(state); }

}  // namespace effarchive
