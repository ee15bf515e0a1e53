// How the commands that change an archive see to it that what is forgotten leaves no trace.
#pragma once

#include "archive/store/archive.h"

namespace effarchive {

// Overwrites all that was ever removed from the file, commits, and shrinks the file if there is room to.
void CommitWithoutTraces(Archive& archive);

// Commits what was added since `before`, but for what is forgotten, and says how much that was.
void CommitWithoutForgotten(Archive& archive, const Manifest& before);

}  // namespace effarchive
