#pragma once

#include <filesystem>

namespace effarchive {

// Whether a zip file as libxlsxwriter makes it is complete, and every XML part in it closes the elements that it opens.
// The library does not check its writes, so on a full disk it packs what it got and reports success.
bool IsWholeWorkbook(const std::filesystem::path& file);

}  // namespace effarchive
