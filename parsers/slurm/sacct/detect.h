// Tells where a sacct dump starts, and its layout.
#pragma once

#include <optional>

#include "base/error.h"
#include "parsers/parser.h"
#include "parsers/slurm/sacct/layout.h"
#include "parsers/text/cells.h"

namespace effarchive::sacct {

// How the rows are laid out, if a dump starts with the head's first line: with a header, or with the rows of --fields.
// At the start of an input, the header may also have been sorted to the end.
std::optional<Layout> DetectLayout(const InputHead& head);

// Whether a row's cells can be read, if its dates are in either order.
bool ReadsInEitherDateOrder(const Layout& layout, const Cells& cells);

// For an input that is no dump as it stands but nearly one, what it lacks.
std::optional<Error> ExplainNearMiss(const InputHead& head);

}  // namespace effarchive::sacct
