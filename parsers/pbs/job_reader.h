#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "parsers/parser.h"
#include "parsers/pbs/attributes.h"

namespace effarchive {

// Makes records of PBS attributes, whichever format held them. For one piece of an input.
class PbsJobReader {
 public:
  PbsJobReader(Source source, StampReader stamps, RecordSink& sink)
      : source_(source), stamps_(std::move(stamps)), sink_(sink) {}

  // Begins a job, and returns where its attributes go. `where` is its first line, for messages.
  PbsAttributes& Begin(std::string_view id, std::string_view where);

  // The job's record. `state` is kUnknown for a finished job, whose attributes then decide it.
  // Nothing for an array's parent, which is no job, or if something cannot be read, which the sink is told.
  std::optional<Record> Finish(State state);
  // Gives the sink the record of a job whose state is its job_state attribute.
  void AcceptListed();

  // Settles whether to keep a job in whose text the input ends, without the line break that PBS always writes.
  // An editor may have dropped that, so a job that `looks_whole` is kept, with a warning.
  bool KeepUnterminated(bool looks_whole);
  // The same for a job in a listing.
  bool KeepUnterminated();

 private:
  void ReadNames(Record& record);
  void ReadRun(Record& record);
  void ReadHosts(Record& record);
  void ReadResources(Record& record);
  void ReadEnding(Record& record);

  // Unknown if the attribute is absent; if `parse` cannot read it, the job is rejected too.
  Number Read(PbsAttribute attribute, Number (*parse)(std::string_view), std::string_view expected);
  Number ReadStamp(PbsAttribute attribute);
  Number ReadCount(PbsAttribute attribute);
  Number ReadSize(PbsAttribute attribute);
  Number ReadDuration(PbsAttribute attribute);
  void NoteUnreadable(PbsAttribute attribute, std::string_view expected);

  Source source_;
  StampReader stamps_;
  RecordSink& sink_;

  std::string_view id_, where_;
  PbsAttributes attributes_;
  std::string fault_;

  // Kept from job to job for their capacity.
  std::vector<std::string_view> items_;
  std::string joined_;
};

}  // namespace effarchive
