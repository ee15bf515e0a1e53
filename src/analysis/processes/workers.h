// Which rows of a snapshot do a job's work, and what each is doing.
#pragma once

#include <cstdint>

#include "model/process_snapshot.h"

namespace effarchive {

struct Worker : ProcessRow {
  enum class Doing : std::uint8_t { kWorking, kWaitingForIo, kStopped, kNothing };
  Doing doing = Doing::kNothing;
};

struct Workers {
  std::vector<Worker> all;  // Threads where the snapshot shows them, else processes.
  std::int64_t processes = 0;
  Number resident_bytes;
  std::string user;  // Only if the snapshot has others too.
};

// Those of `user`, or else of the busiest. Shells, launchers and daemons are none.
Workers WorkersIn(const ProcessSnapshot& snapshot, std::string_view user);

}  // namespace effarchive
