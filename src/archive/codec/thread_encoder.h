#pragma once

#include <memory>

namespace effarchive {

// This thread's one Encoder, ready for a new block. Its buffers take longer to grow than to fill, so they are kept.
template <class Encoder>
Encoder& StartThreadEncoder() {
  thread_local const auto encoder = std::make_unique<Encoder>();
  encoder->Start();
  return *encoder;
}

}  // namespace effarchive
