// Tells a sacct dump, and its first layout, from the ends of an input.
#pragma once

#include <optional>

#include "model/error.h"
#include "parsers/parser.h"
#include "parsers/slurm/sacct_layout.h"

namespace effarchive::sacct {

struct Header {
  std::size_t start, end;  // Of its line.
  Layout layout;
};

// The first header in whole lines of text. Needs kPiecePadding.
// A loop of `sacct -j` writes a header for every job, so one that repeats `last` is not worked out again.
std::optional<Header> FindHeader(std::string_view text, const Layout* last = nullptr);

// How the input's first rows are laid out; nothing if it is no dump.
std::optional<Layout> DetectLayout(const InputHead& head);

// For an input that is no dump as it stands but nearly one, what it lacks.
std::optional<Error> ExplainNearMiss(const InputHead& head);

}  // namespace effarchive::sacct
