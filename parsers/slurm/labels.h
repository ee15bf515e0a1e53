// Three texts that Slurm's sources all have, and spell alike.
#pragma once

#include <string_view>

#include "base/strings.h"
#include "model/record.h"

namespace effarchive {

struct SlurmLabels {
  std::string_view reservation, wckey, reason;
};

inline void SetLabels(SlurmLabels labels, TextPool& texts, Record& job) {
  const auto intern = [&](std::string_view text) {
    return text == "None" || text == "NA" ? Text() : texts.Intern(text);
  };
  Consume(labels.wckey, "*");  // It marks the user's default.
  job.reservation = intern(labels.reservation);
  job.wckey = intern(labels.wckey);
  job.reason = intern(labels.reason);
}

}  // namespace effarchive
