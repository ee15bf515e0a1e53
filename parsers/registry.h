#pragma once

#include <span>

#include "base/error.h"
#include "parsers/parser.h"
#include "parsers/text/marks.h"

namespace effarchive {

// Of two that open with one line, the first counts.
std::span<const Format* const> Formats();

// Where the marks of each format first stand, by its place in Formats(), and then those of each of LogLayouts().
// Needs kPiecePadding.
MarkFinder::Places FindMarks(std::string_view text);
inline std::size_t MarkGroupOfLayout(std::size_t index) { return Formats().size() + index; }

// The command that exports Slurm's jobs with every column, as a hint for an Error.
std::string ExportHint();

// Why nothing can be read from an input that starts so, if its first bytes prove that.
std::optional<Error> ExplainUnreadable(const InputHead& head);
// Why nothing was found in an input, and what to do about it.
Error ExplainUnrecognised(const InputHead& head);

}  // namespace effarchive
