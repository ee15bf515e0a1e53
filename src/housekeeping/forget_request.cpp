#include "housekeeping/forget_request.h"

#include "system/keyed_hash.h"

namespace effarchive {

Exclusion ForgetRequest::ToExclusion(const std::string& key) const {
  Exclusion exclusion{.key = key, .since = period.since, .until = period.until, .made_at = Window::kOpen};
  for (std::size_t kind = 0; kind < names.size(); ++kind) {
    for (const std::string& name : names[kind]) exclusion.names[kind].insert(KeyedHash(key, name));
  }
  return exclusion;
}

}  // namespace effarchive
