#pragma once

#include <optional>
#include <string_view>

#include "model/job_id.h"
#include "model/source.h"

namespace effarchive {

// What a file's name says about it.
struct LogName {
  bool is_log = false;      // It is named as jobs' logs are: `train.out`.
  bool is_default = false;  // The scheduler chose it, so `job` is no guess: `slurm-123.out`, `train.o123`.
  std::optional<JobId> job;
  Scheduler scheduler = Scheduler::kSlurm;
};

//   slurm-123.out   slurm-123_4.out   train-123.out   train_123_4.err   123.log   slurm-123.cn01.out
//   train.o123      train.e123-4      train.o123.4    123.server.OU     123[4].server.ER
LogName ReadLogName(std::string_view path);

}  // namespace effarchive
