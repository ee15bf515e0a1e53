#pragma once

#include <memory>
#include <utility>

namespace effarchive {

// An Encoder that no one else is using, ready for a new block. Its buffers take longer to grow than to fill, so each
// thread keeps one for the next borrower.
template <class Encoder>
class Borrowed {
 public:
  Borrowed() : encoder_(Spare() ? std::move(Spare()) : std::make_unique<Encoder>()) { encoder_->Start(); }
  ~Borrowed() { Spare() = std::move(encoder_); }
  Borrowed(const Borrowed&) = delete;
  Borrowed& operator=(const Borrowed&) = delete;

  Encoder* operator->() const { return encoder_.get(); }

 private:
  static std::unique_ptr<Encoder>& Spare() {
    thread_local std::unique_ptr<Encoder> spare;
    return spare;
  }

  std::unique_ptr<Encoder> encoder_;
};

}  // namespace effarchive
