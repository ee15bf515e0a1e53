#include "system/small_file.h"

#include <fmt/format.h>

#include "base/error.h"
#include "base/number.h"
#include "system/input_file.h"
#include "system/protection.h"

namespace effarchive {

std::string ReadSmallFile(const std::string& path, std::size_t most_mebibytes, ReadFor purpose) {
  if (purpose == ReadFor::kUse) ProtectInput(path);
  return BlamingPlace(path, [&] {
    InputFile file(path);
    std::string text, piece(64 * kKiB, '\0');
    while (const std::size_t size = file.Read(piece)) {
      text.append(piece, 0, size);
      if (text.size() > most_mebibytes * kMiB) throw Error(fmt::format("it is larger than {} MiB", most_mebibytes));
    }
    return text;
  });
}

}  // namespace effarchive
