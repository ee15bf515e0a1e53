// `scontrol show job`, as scripts and epilogues print it into a job's log.

#include "parsers/joblog/layout.h"
#include "parsers/slurm/scontrol.h"

namespace effarchive {
namespace {

void TakeScontrolEcho(std::string_view& text, Log& log) {
  const std::string_view start = text;
  NamedValues values;
  Record job = TakeScontrolJob(text, values, log.stamps, log.sink);
  // That a job was running when it said so is no news, and must not leave it running for ever.
  if (IsLive(job.state)) {
    job.source = Source::kLogPath;
    job.state = State::kUnknown;
    job.elapsed_s = {};
  }
  values.Deliver(job, start, log.sink);
}

}  // namespace

extern const LogLayout kScontrolEchoLayout{LogLayout::Kind::kEcho, {" JobState="}, OpensScontrolJob, TakeScontrolEcho};

}  // namespace effarchive
