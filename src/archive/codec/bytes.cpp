#include "archive/codec/bytes.h"

namespace effarchive {

// Out of line, so that the many checks stay small enough to inline.
void ThrowUnknownLayout(const char* what) {
  throw NewerError(std::string("a block passes its checksum, but has a layout that this one does not know (") + what +
                   ")");
}

}  // namespace effarchive
