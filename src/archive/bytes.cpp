#include "archive/bytes.h"

namespace effarchive {

// Out of line, so that the many checks stay small enough to inline.
void ThrowDamage(const char* what) { throw DamageError(what); }

}  // namespace effarchive
