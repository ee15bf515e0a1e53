#include "parsers/text/screen_format.h"

#include <algorithm>

#include "parsers/text/forwarding_sink.h"
#include "parsers/text/plain_text.h"

namespace effarchive {
namespace {

// Points what is rejected in a plain copy back at the piece.
class PlainCopySink final : public ForwardingSink {
 public:
  PlainCopySink(std::string_view piece, std::string_view copy, RecordSink& sink)
      : ForwardingSink(sink), piece_(piece), copy_(copy) {}

  void Reject(std::string_view where, std::string cause) override {
    const std::size_t offset = std::min<std::size_t>(where.data() - copy_.data(), piece_.size());
    ForwardingSink::Reject(piece_.substr(offset, where.size()), std::move(cause));
  }

 private:
  std::string_view piece_, copy_;
};

class UndecoratingSplitter final : public Splitter {
 public:
  explicit UndecoratingSplitter(std::unique_ptr<Splitter> plain) : plain_(std::move(plain)) {}

  Piece Cut(std::string_view text, bool is_last) override {
    if (!IsDecorated(text)) return plain_->Cut(text, is_last);
    const auto storage = std::make_shared<std::string>();
    Piece piece = plain_->Cut(Undecorated(text, *storage), is_last);
    return {piece.size, [storage, parse = std::move(piece.parse)](std::string_view decorated, RecordSink& sink) {
              const std::string_view copy(storage->data(), decorated.size());
              PlainCopySink copy_sink(decorated, copy, sink);
              parse(copy, copy_sink);
            }};
  }

 private:
  std::unique_ptr<Splitter> plain_;
};

InputHead UndecoratedHead(InputHead head, std::string& storage) {
  head.text = Undecorated(head.text, storage);
  return head;
}

}  // namespace

bool RecogniseUndecorated(const InputHead& head, RecogniseInput recognise) {
  std::string storage;
  return recognise(UndecoratedHead(head, storage));
}

std::unique_ptr<Splitter> OpenUndecorated(const InputHead& head, OpenInput open) {
  std::string storage;
  return std::make_unique<UndecoratingSplitter>(open(UndecoratedHead(head, storage)));
}

}  // namespace effarchive
