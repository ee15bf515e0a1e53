#include "cli/forgetting.h"

#include <fmt/format.h>

#include "base/quantity.h"
#include "cli/console.h"
#include "housekeeping/forget.h"

namespace effarchive {

void CommitWithoutTraces(Archive& archive) {
  archive.Wipe();
  archive.Commit();
  try {
    archive.Compact();
  } catch (const Error& error) {
    EndIfInterrupted();
    Tell("note", fmt::format("no trace is left, but the file keeps its size: {}", error.what()));
  }
}

void CommitWithoutForgotten(Archive& archive, const Manifest& before) {
  const std::optional<std::int64_t> jobs = ForgetAgain(archive, before);
  if (!jobs) return archive.Commit();
  CommitWithoutTraces(archive);
  if (*jobs == 0) return;
  Tell("note",
       fmt::format("left out {} that `forget` keeps out; `effarchive forget --undo` with the same choice ends that",
                   Plural(*jobs, "job")));
}

}  // namespace effarchive
