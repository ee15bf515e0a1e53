#include "parsers/registry.h"

#include <vector>

namespace effarchive {

std::span<const Format* const> Formats() {
  // The most particular come first: a job's log can hold anything.
  static const std::vector<const Format*> formats{
      // clang-format off
      // clang-format on
  };
  return formats;
}

const Format* RecogniseFormat(const InputHead& head) {
  for (const Format* format : Formats()) {
    if (format->recognise(head)) return format;
  }
  return nullptr;
}

}  // namespace effarchive
