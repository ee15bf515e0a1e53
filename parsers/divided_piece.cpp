#include "parsers/divided_piece.h"

#include "base/error.h"
#include "base/strings.h"
#include "parsers/joblog/own_job.h"

namespace effarchive {
namespace {

// Points what is set aside in a plain copy back at the piece.
class PlainCopySink final : public ForwardingSink {
 public:
  PlainCopySink(std::string_view piece, std::string_view copy, RecordSink& sink)
      : ForwardingSink(sink), piece_(piece), copy_(copy) {}

  void Reject(std::string_view where, std::string cause) override {
    ForwardingSink::Reject(InPiece(where), std::move(cause));
  }
  void LeaveUnread(std::string_view where, std::string cause) override {
    ForwardingSink::LeaveUnread(InPiece(where), std::move(cause));
  }

 private:
  std::string_view InPiece(std::string_view where) const {
    const auto offset = reinterpret_cast<std::uintptr_t>(where.data()) - reinterpret_cast<std::uintptr_t>(copy_.data());
    return offset <= piece_.size() ? piece_.substr(offset, where.size()) : where;
  }

  std::string_view piece_, copy_;
};

class PassageParser {
 public:
  PassageParser(const DividedPiece& piece, std::string_view raw, std::string_view plain, const LogReader& log)
      : piece_(piece), raw_(raw), plain_(plain), log_(log) {}

  void ParseAll(RecordSink& sink) const {
    if (piece_.is_whole_input && log_.name().is_log) return ParseAsOneLog(sink);
    for (const Passage& passage : piece_.passages) {
      // A part that is short may be the job's own description of itself.
      if (passage.splitter && !(log_.name().is_log && passage.piece.size < kLongestEcho)) {
        Parse(passage, sink);
        continue;
      }
      OwnJobSink own_job(log_, sink);
      Parse(passage, own_job);
      own_job.Deliver({.is_all = passage.is_all, .has_output = true, .has_parts = passage.splitter != nullptr});
    }
  }

 private:
  static constexpr std::size_t kLongestEcho = InputHead::kSize;

  void ParseAsOneLog(RecordSink& sink) const {
    OwnJobSink own_job(log_, sink);
    OwnJobSink::Context context{.is_all = true};
    for (const Passage& passage : piece_.passages) {
      Parse(passage, own_job);
      context.has_parts |= passage.splitter != nullptr;
      context.has_output |= !passage.splitter && !Trim(TextOf(passage)).empty();
    }
    own_job.Deliver(context);
  }

  std::string_view TextOf(const Passage& passage) const {
    const bool is_raw = passage.splitter && passage.splitter->ReadsRawText();
    return (is_raw ? raw_ : plain_).substr(passage.start, passage.piece.size);
  }

  void Parse(const Passage& passage, RecordSink& sink) const {
    if (!passage.splitter) return log_.Read({TextOf(passage), passage.marks}, sink);
    try {
      passage.piece.parse(TextOf(passage), sink);
    } catch (const Error& error) {
      if (!piece_.has_several_parts) throw;
      sink.LeaveUnread(TextOf(passage), error.what() + (error.hint().empty() ? "" : ": " + error.hint()));
    }
  }

  const DividedPiece& piece_;
  std::string_view raw_, plain_;
  const LogReader& log_;
};

}  // namespace

void DividedPiece::Parse(std::string_view text, const LogReader& log, RecordSink& sink) const {
  if (!plain) return PassageParser(*this, text, text, log).ParseAll(sink);
  PlainCopySink copy_sink(text, *plain, sink);
  PassageParser(*this, text, *plain, log).ParseAll(copy_sink);
}

}  // namespace effarchive
