#include "system/huge_pages.h"

#include <sys/mman.h>

#include <memory>
#include <utility>

#include "base/number.h"

namespace effarchive {

void PreferHugePages() {
  thread_local bool has_asked = false;
  if (std::exchange(has_asked, true)) return;
  // Below the sizes that main sets, the allocator keeps a freed block and serves later requests from it.
  constexpr std::size_t kBlockSize = 31 * kMiB, kHugePageSize = 2 * kMiB;
  const auto block = std::make_unique_for_overwrite<char[]>(kBlockSize);
  void* start = block.get();
  std::size_t size = kBlockSize;
  std::align(kHugePageSize, 1, start, size);
  madvise(start, size, MADV_HUGEPAGE);
}

}  // namespace effarchive
